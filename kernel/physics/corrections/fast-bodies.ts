// Rapier sweeps a body with CCD against all but other such bodies. This sweeps those, and stops them where they meet,
// so that the next step resolves the contact with its true normal and speed.
import { Table } from '../../data/table.js';
import type { Rapier } from '../../world/world.js';
import type { Aabb } from '../rapier/hooks.js';
import { AXES, dot, lengthOf, minus, plus, rotate, ZERO } from '../rapier/vectors.js';
import type { CorrectedWorld } from './corrections.js';
import { collidersOf } from './wrap.js';

/** A collider, and the box that it sweeps in the coming step. */
interface Sweep extends Aabb {
  readonly body: Rapier.RigidBody;
  readonly collider: Rapier.Collider;
  readonly start: Rapier.Vector;
  readonly travel: Rapier.Vector;
}

interface Impact {
  readonly shot: Sweep;
  /** The slower of the two. */
  readonly target: Sweep;
  /** The share of the step that passes before they touch. */
  readonly time: number;
  /** From the shot to the target. */
  readonly normal: Rapier.Vector;
}

type Filter = (first: number, second: number) => boolean;

const groupsMeet = (a: number, b: number) => ((a >>> 16) & b) !== 0 && ((b >>> 16) & a) !== 0;

export class FastBodies {
  /** At 0: the handles of the bodies with CCD, and of some that have lost it since the last step. */
  readonly listed = new Table<readonly number[]>();
  readonly #added: number[] = [];
  #impacts: Impact[] = [];

  constructor(readonly physics: CorrectedWorld) {}

  add(body: Rapier.RigidBody): void {
    if (body.isCcdEnabled()) this.#added.push(body.handle);
  }

  forget(): void {
    this.#added.length = 0;
    this.#impacts.length = 0;
  }

  #bodies(): Rapier.RigidBody[] {
    const listed = this.listed.get(0) ?? [];
    const handles = this.#added.length > 0 ? [...new Set([...listed, ...this.#added])] : listed;
    const bodies = handles
      .map((handle) => this.physics.world.bodies.get(handle))
      .filter((body): body is Rapier.RigidBody => body?.isCcdEnabled() === true);
    if (handles !== listed || bodies.length < listed.length)
      this.listed.set(0, bodies.length > 0 ? bodies.map(({ handle }) => handle) : undefined);
    this.#added.length = 0;
    return bodies;
  }

  beforeStep(filter: Filter): void {
    if (this.#added.length === 0 && !this.listed.get(0)) return;
    const { world, corrections } = this.physics;
    const dt = world.timestep;
    const bodies = this.#bodies().filter((body) => body.isDynamic());
    // Rapier's own contacts reach this far.
    const slack = world.integrationParameters.normalizedPredictionDistance * world.lengthUnit;
    const isFast = (body: Rapier.RigidBody) => lengthOf(body.linvel()) * dt * 2 > slack;
    if (bodies.length < 2 || world.maxCcdSubsteps === 0 || !bodies.some(isFast)) return;
    corrections.searchTree.updatePoses();
    const sweeps = bodies.flatMap((body) => this.#sweepsOf(body, dt));
    const axis = widestAxis(sweeps);
    sweeps.sort((a, b) => a.min[axis] - b.min[axis]);
    for (const [index, one] of sweeps.entries())
      for (let next = index + 1; next < sweeps.length; next++) {
        const other = sweeps[next] as Sweep;
        if (other.min[axis] > one.max[axis]) break;
        if (overlap(one, other) && lengthOf(minus(one.travel, other.travel)) > slack)
          this.#sweep(one, other, filter);
      }
    this.#impacts.sort((a, b) => a.time - b.time);
  }

  #sweepsOf(body: Rapier.RigidBody, dt: number): Sweep[] {
    const { instance, world, corrections } = this.physics;
    const start = body.translation();
    const travel = plus(ZERO, body.linvel(), dt);
    const back = { x: Math.min(travel.x, 0), y: Math.min(travel.y, 0), z: Math.min(travel.z, 0) };
    return collidersOf(body)
      .filter((collider) => !collider.isSensor() && corrections.searchTree.isEnabled(collider))
      .map((collider) => {
        const { min, max } = instance.hooks.aabbOf(world, collider.handle);
        return { body, collider, start, travel, min: plus(min, back), max: plus(max, minus(travel, back)) };
      });
  }

  #sweep(one: Sweep, other: Sweep, filter: Filter): void {
    const [shot, target] = lengthOf(one.travel) >= lengthOf(other.travel) ? [one, other] : [other, one];
    const hit = shot.collider.castCollider(shot.travel, target.collider, target.travel, 0, 1, true);
    if (!hit || hit.time_of_impact === 0 || !this.#collide(shot.collider, target.collider, filter)) return;
    const normal = rotate(hit.normal1, shot.collider.rotation());
    this.#impacts.push({ shot, target, time: hit.time_of_impact, normal });
  }

  #collide(one: Rapier.Collider, other: Rapier.Collider, filter: Filter): boolean {
    const { rapier, world } = this.physics;
    if (!groupsMeet(one.collisionGroups(), other.collisionGroups())) return false;
    if (!groupsMeet(one.solverGroups(), other.solverGroups())) return false;
    const types = one.activeCollisionTypes() | other.activeCollisionTypes();
    if ((types & rapier.ActiveCollisionTypes.DYNAMIC_DYNAMIC) === 0) return false;
    const joints: number[] = [];
    const { handle } = one.parent() as Rapier.RigidBody;
    world.impulseJoints.forEachJointHandleAttachedToRigidBody(handle, (joint) => joints.push(joint));
    const jointed = joints
      .map((joint) => world.getImpulseJoint(joint))
      .some(
        (joint) =>
          !joint.contactsEnabled() && (joint.body1() === other.parent() || joint.body2() === other.parent()),
      );
    const filtered = (one.activeHooks() | other.activeHooks()) & rapier.ActiveHooks.FILTER_CONTACT_PAIRS;
    return !jointed && (!filtered || filter(one.handle, other.handle));
  }

  afterStep(): void {
    if (this.#impacts.length === 0) return;
    const { world, corrections } = this.physics;
    const allowed = world.integrationParameters.normalizedAllowedLinearError * world.lengthUnit;
    const stopped = new Set<Rapier.RigidBody>();
    for (const { shot, target, time, normal } of this.#impacts) {
      const overshootOf = ({ body, start, travel }: Sweep) =>
        minus(body.translation(), plus(start, travel, time));
      // Something else may have stopped or turned one of them first.
      if (stopped.has(shot.body) || dot(minus(overshootOf(shot), overshootOf(target)), normal) <= allowed)
        continue;
      if (!stopped.has(target.body) && lengthOf(target.travel) * 2 > lengthOf(shot.travel)) {
        target.body.setTranslation(plus(target.start, target.travel, time), false);
        stopped.add(target.body);
      }
      // A slow target is not held up, so the shot goes along with it.
      shot.body.setTranslation(plus(plus(shot.start, shot.travel, time), overshootOf(target)), false);
      stopped.add(shot.body);
    }
    this.#impacts.length = 0;
    corrections.searchTree.update();
  }
}

const overlap = (a: Aabb, b: Aabb) =>
  AXES.every((axis) => a.min[axis] <= b.max[axis] && b.min[axis] <= a.max[axis]);

/** The axis along which the fewest sweeps overlap, so that a volley does not compare every pair. */
function widestAxis(sweeps: readonly Sweep[]): (typeof AXES)[number] {
  const room = AXES.map((axis) => {
    let [low, high, taken] = [Infinity, -Infinity, 0];
    for (const { min, max } of sweeps) {
      low = Math.min(low, min[axis]);
      high = Math.max(high, max[axis]);
      taken += max[axis] - min[axis];
    }
    return (high - low) / taken;
  });
  return AXES[room.indexOf(Math.max(...room))] ?? 'x';
}
