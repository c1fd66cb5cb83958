// Rapier sweeps a body with CCD against all but other such bodies. This sweeps those, and stops them where they meet,
// so that the next step resolves the contact with its true normal and speed.
import { Table } from '../../data/table.js';
import type { Rapier } from '../../world/world.js';
import { type Bounds, NOWHERE } from '../geometry/bounds.js';
import { dot, length, minus, plus, rotate, scale, ZERO } from '../geometry/vector.js';
import { indexOfHandle } from '../rapier/internals.js';
import { collidersOf } from '../rapier/wrap.js';
import type { CorrectedWorld } from './corrections.js';
import { collide, type PairFilter } from './pair-filter.js';

/** A collider, and the box that it sweeps in the coming step. */
interface Flight {
  readonly bounds: Bounds;
  readonly body: Rapier.RigidBody;
  readonly collider: Rapier.Collider;
  readonly start: Rapier.Vector;
  readonly travel: Rapier.Vector;
}

interface Meeting {
  readonly shot: Flight;
  /** The slower of the two. */
  readonly target: Flight;
  /** The share of the step that passes before they touch. */
  readonly time: number;
  /** From the shot to the target. */
  readonly normal: Rapier.Vector;
}

export class FastBodies {
  /** A table, so that snapshots hold it. Its only entry lists the handles of the bodies with CCD, and of some that have lost it since the last step. */
  readonly listed = new Table<readonly number[]>();
  readonly #added: number[] = [];
  #meetings: Meeting[] = [];

  constructor(readonly physics: CorrectedWorld) {}

  add(body: Rapier.RigidBody): void {
    if (body.isCcdEnabled()) this.#added.push(body.handle);
  }

  forget(): void {
    this.#added.length = 0;
    this.#meetings.length = 0;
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

  beforeStep(filter: PairFilter): void {
    if (this.#added.length === 0 && !this.listed.get(0)) return;
    const { world, corrections } = this.physics;
    const dt = world.timestep;
    const bodies = this.#bodies().filter((body) => body.isDynamic());
    // Rapier's own contacts reach this far.
    const slack = world.integrationParameters.normalizedPredictionDistance * world.lengthUnit;
    const isFast = (body: Rapier.RigidBody) => length(body.linvel()) * dt * 2 > slack;
    if (bodies.length < 2 || world.maxCcdSubsteps === 0 || !bodies.some(isFast)) return;
    corrections.searchTree.updatePoses();
    const flights = bodies.flatMap((body) => this.#flightsOf(body, dt));
    const [min, max] = widestAxis(flights);
    flights.sort((a, b) => a.bounds[min] - b.bounds[min]);
    for (const [index, one] of flights.entries())
      for (let next = index + 1; next < flights.length; next++) {
        const other = flights[next] as Flight;
        if (other.bounds[min] > one.bounds[max]) break;
        if (one.bounds.intersects(other.bounds) && length(minus(one.travel, other.travel)) > slack)
          this.#sweep(one, other, filter);
      }
    this.#meetings.sort((a, b) => a.time - b.time);
  }

  #flightsOf(body: Rapier.RigidBody, dt: number): Flight[] {
    const { instance, reader, corrections } = this.physics;
    const start = body.translation();
    const travel = scale(body.linvel(), dt);
    return collidersOf(body)
      .filter((collider) => !collider.isSensor() && corrections.searchTree.isEnabled(collider))
      .map((collider) => {
        const bounds = instance.hooks.boundsOf(reader.collider(indexOfHandle(collider.handle)));
        return { body, collider, start, travel, bounds: bounds.swept(ZERO, travel, 0) };
      });
  }

  #sweep(one: Flight, other: Flight, filter: PairFilter): void {
    const [shot, target] = length(one.travel) >= length(other.travel) ? [one, other] : [other, one];
    const hit = shot.collider.castCollider(shot.travel, target.collider, target.travel, 0, 1, true);
    if (!hit || hit.time_of_impact === 0 || !collide(this.physics, shot.collider, target.collider, filter))
      return;
    const normal = rotate(hit.normal1, shot.collider.rotation());
    this.#meetings.push({ shot, target, time: hit.time_of_impact, normal });
  }

  afterStep(): void {
    if (this.#meetings.length === 0) return;
    const { world, corrections } = this.physics;
    const allowed = world.integrationParameters.normalizedAllowedLinearError * world.lengthUnit;
    const stopped = new Set<Rapier.RigidBody>();
    for (const { shot, target, time, normal } of this.#meetings) {
      const overshootOf = ({ body, start, travel }: Flight) =>
        minus(body.translation(), plus(start, travel, time));
      // Something else may have stopped or turned one of them first.
      if (stopped.has(shot.body) || dot(minus(overshootOf(shot), overshootOf(target)), normal) <= allowed)
        continue;
      if (!stopped.has(target.body) && length(target.travel) * 2 > length(shot.travel)) {
        target.body.setTranslation(plus(target.start, target.travel, time), false);
        stopped.add(target.body);
      }
      // A slow target is not held up, so the shot goes along with it.
      shot.body.setTranslation(plus(plus(shot.start, shot.travel, time), overshootOf(target)), false);
      stopped.add(shot.body);
    }
    this.#meetings.length = 0;
    corrections.searchTree.update();
  }
}

const AXIS_ENDS = [
  ['minX', 'maxX'],
  ['minY', 'maxY'],
  ['minZ', 'maxZ'],
] as const;

/** The axis along which the fewest flights overlap, so that a volley does not compare every pair. */
function widestAxis(flights: readonly Flight[]) {
  const all = flights.reduce((sum, { bounds }) => sum.union(bounds), NOWHERE);
  const room = AXIS_ENDS.map(
    ([min, max]) =>
      (all[max] - all[min]) / flights.reduce((sum, { bounds }) => sum + bounds[max] - bounds[min], 0),
  );
  return AXIS_ENDS[room.indexOf(Math.max(...room))] ?? AXIS_ENDS[0];
}
