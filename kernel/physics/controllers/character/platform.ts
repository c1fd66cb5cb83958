import { sharedCore } from '../../../data/core.js';
import type { Bounds } from '../../geometry/bounds.js';
import {
  apply,
  compose,
  equalTransforms,
  invert,
  length,
  minus,
  multiply,
  plus,
  rotate,
  scale,
  type Transform,
  unitRotation,
  type Vector,
} from '../../geometry/vector.js';
import { BODY_TYPE, type HeapReader } from '../../rapier/heap-reader.js';
import type { Scene } from './scene.js';

/** Where a body's velocities take it. */
function integrate(reader: HeapReader, body: number, from: Transform, dt: number): Transform {
  const { sin, cos } = sharedCore();
  const spin = reader.bodyVector(body, 'angvel');
  const speed = length(spin);
  const { x, y, z } = scale(spin, speed > 0 ? sin((speed * dt) / 2) / speed : 0);
  const turn = { x, y, z, w: cos((speed * dt) / 2) };
  const center = reader.bodyVector(body, 'center');
  const travel = scale(reader.bodyVector(body, 'linvel'), dt);
  return {
    position: plus(plus(center, travel), rotate(minus(from.position, center), turn)),
    rotation: unitRotation(multiply(turn, from.rotation)),
  };
}

/** A body that moves in the coming step, and carries or pushes characters. */
export class MovingBody {
  private constructor(
    readonly body: number,
    /** Handles. */
    readonly colliders: readonly number[],
    readonly from: Transform,
    readonly to: Transform,
  ) {}

  /** Undefined for a body that stays where it is. */
  static of(scene: Scene, body: number, dt: number): MovingBody | undefined {
    const { reader, physics } = scene;
    const from = reader.bodyPose(body);
    const byPosition = reader.bodyType(body) === BODY_TYPE.byPosition;
    const isDriven =
      length(reader.bodyVector(body, 'linvel')) + length(reader.bodyVector(body, 'angvel')) > 0;
    const to = byPosition ? reader.nextBodyPose(body) : isDriven ? integrate(reader, body, from, dt) : from;
    if (equalTransforms(from, to)) return undefined;
    return new MovingBody(
      body,
      physics.registry.colliderHandles(physics.registry.bodyOwners.get(body) ?? 0),
      from,
      to,
    );
  }

  /** Its pose at a fraction of the step. */
  at(time: number): Transform {
    const { from, to } = this;
    if (time === 0 || time === 1) return time === 0 ? from : to;
    const a = from.rotation;
    const b = to.rotation;
    const rest = 1 - time;
    const share = a.x * b.x + a.y * b.y + a.z * b.z + a.w * b.w < 0 ? -time : time;
    const { x, y, z } = plus(scale(a, rest), b, share);
    return {
      position: plus(from.position, minus(to.position, from.position), time),
      rotation: unitRotation({ x, y, z, w: a.w * rest + b.w * share }),
    };
  }

  /** How far a point that is fixed to it goes between two fractions of the step. */
  travelOf(point: Vector, start = 0, end = 1): Vector {
    return minus(apply(this.at(end), apply(invert(this.at(start)), point)), point);
  }

  /** All that its solid colliders pass through. Undefined if it has none. */
  sweptBounds(scene: Scene): Bounds | undefined {
    const { from, to } = this;
    const turn = unitRotation(multiply(to.rotation, invert(from).rotation));
    let all: Bounds | undefined;
    for (const handle of this.colliders) {
      const { index, pieces } = scene.solid(handle);
      if (scene.reader.isSensor(index)) continue;
      const local = scene.reader.poseOnBody(index);
      const ends = pieces.bounds
        .transformed(compose(from, local))
        .union(pieces.bounds.transformed(compose(to, local)));
      // Between its ends, a turning corner bulges out along its arc.
      const arm = length(apply(local, pieces.bounds.center)) + length(pieces.bounds.half);
      const bounds = ends.grown(arm * (1 - Math.abs(turn.w)));
      all = all?.union(bounds) ?? bounds;
    }
    return all;
  }
}
