// Just before the step, when the game has said where everything goes: platforms carry characters, and walls push them.

import type { Bounds } from '../../geometry/bounds.js';
import { dot, equalRotations, length, minus, plus, type Vector, ZERO } from '../../geometry/vector.js';
import { BODY_TYPE } from '../../rapier/heap-reader.js';
import type { Actor } from './actor.js';
import { Mover } from './mover.js';
import { MovingBody } from './platform.js';
import { bears, pressOn } from './push.js';
import { recover } from './recover.js';
import type { Scene } from './scene.js';
import type { Obstacle, Solid } from './solid.js';

const MAX_SUBSTEPS = 64;

/** A character that something moves in this step. */
interface Passenger {
  readonly actor: Actor;
  readonly own: Solid;
  readonly mover: Mover;
  /** The kinematic bodies near it, by index. */
  readonly platforms: Map<number, MovingBody>;
  /** The fraction of the step at which it sees them. */
  time: number;
}

export class Displacement {
  readonly #platforms: { platform: MovingBody; bounds: Bounds }[] = [];
  /** Characters that have had their turn to push others. */
  readonly #settled = new Set<number>();

  constructor(
    readonly scene: Scene,
    /** By entity. */
    readonly actors: ReadonlyMap<number, Actor>,
    readonly dt: number,
  ) {
    const { reader, physics } = scene;
    const bodies = new Set<number>();
    physics.motion.forEachMoving((body) => {
      const type = reader.bodyType(body);
      if (type !== BODY_TYPE.byPosition && type !== BODY_TYPE.byVelocity) return;
      const entity = physics.registry.bodyOwners.get(body);
      if (entity && !(type === BODY_TYPE.byPosition && actors.has(entity))) bodies.add(body);
    });
    for (const body of bodies) {
      const platform = reader.isBodyEnabled(body) ? MovingBody.of(scene, body, dt) : undefined;
      const bounds = platform?.sweptBounds(scene);
      if (platform && bounds) this.#platforms.push({ platform, bounds });
    }
  }

  run(): void {
    const carried: Passenger[] = [];
    const pushed: Passenger[] = [];
    for (const actor of this.actors.values()) {
      const ground = this.#groundOf(actor);
      const isDisturbed = ground?.kind === 'dynamic' || actor.state.crushed || this.#turnsLate(actor);
      const passenger = (isDisturbed || this.#platforms.length > 0) && this.#board(actor);
      if (!passenger || (!isDisturbed && passenger.platforms.size === 0)) continue;
      (this.#ride(passenger, ground) ? pushed : carried).push(passenger);
    }
    // Those that were pushed have the right of way, and pass it on to those that they push.
    const pending = [...carried, ...pushed];
    for (let next = pending.pop(); next && this.actors.size > 1; next = pending.pop())
      if (!this.#settled.has(next.actor.entity)) pending.push(...this.#shoveNeighbours(next));
  }

  #groundOf({ state: { ground } }: Actor): Solid | undefined {
    const { scene } = this;
    return ground && scene.physics.world.colliders.contains(ground.collider)
      ? scene.solid(ground.collider)
      : undefined;
  }

  /** The game has turned it, and no move has made room for that. */
  #turnsLate(actor: Actor): boolean {
    const { rotation } = this.scene.reader.nextBodyPose(actor.body);
    return !equalRotations(rotation, actor.movedAs ?? this.scene.reader.bodyPose(actor.body).rotation);
  }

  #board(actor: Actor): Passenger | undefined {
    const { scene } = this;
    const own = !actor.state.manual && scene.reader.isBodyEnabled(actor.body) && actor.solid();
    if (!own) return undefined;
    scene.physics.corrections.searchTree.update();
    const { position, rotation } = scene.reader.nextBodyPose(actor.body);
    const figure = actor.figure(own, rotation);
    const platforms = new Map<number, MovingBody>();
    // One platform may take it to where another is.
    for (let pass = 0, reach = 0; pass < 2 && (pass === 0 || reach > 0); pass++) {
      const around = figure.bounds.swept(position, ZERO, 2 * actor.settings.gap + reach);
      for (const { platform, bounds } of this.#platforms) {
        if (!bounds.intersects(around)) continue;
        platforms.set(platform.body, platform);
        reach = Math.max(reach, 2 * length(platform.travelOf(position)));
      }
    }
    const mover = new Mover(figure, actor.settings, position, (bounds) => this.#obstacles(passenger, bounds));
    const passenger = { actor, own, mover, platforms, time: 1 };
    return passenger;
  }

  /** Dynamic bodies are left to the step, and characters count once they are settled. */
  #obstacles({ own, platforms, time }: Passenger, bounds: Bounds): Obstacle[] {
    const obstacles: Obstacle[] = [];
    const moving = [...platforms.values()].flatMap(({ colliders }) => colliders);
    for (const solid of this.scene.near(own, bounds, moving))
      if (solid.kind === 'character' ? this.#settled.has(solid.entity) : solid.kind !== 'dynamic')
        this.scene.collect(own, solid, bounds, obstacles, platforms.get(solid.body)?.at(time));
    return obstacles;
  }

  /** Goes in substeps, so that no wall passes through it. Returns whether it was pushed as well as carried. */
  #ride(passenger: Passenger, ground: Solid | undefined): boolean {
    const { actor, mover, platforms } = passenger;
    const { feet, radius } = mover.figure;
    const carrier = ground && platforms.get(ground.body);
    let farthest = 0;
    for (const platform of platforms.values())
      for (const point of [mover.at, plus(mover.at, feet)])
        farthest = Math.max(farthest, length(platform.travelOf(point)));
    const substeps = Math.min(MAX_SUBSTEPS, Math.floor((2 * farthest) / radius) + 1);
    if (ground?.kind === 'dynamic') this.#rideDynamic(passenger, ground);
    let pushed = 0;
    let crushed = false;
    for (let substep = 1; substep <= substeps; substep++) {
      passenger.time = substep / substeps;
      mover.forget();
      if (carrier) {
        mover.ignores = ({ body }) => body === carrier.body;
        mover.slide(carrier.travelOf(plus(mover.at, feet), (substep - 1) / substeps, passenger.time));
        mover.ignores = undefined;
      }
      const before = mover.at;
      crushed = recover(mover, () => true, true) !== undefined;
      pushed += length(minus(mover.at, before));
    }
    this.#arrive(actor, mover.at, crushed);
    return pushed > mover.settings.gap / 10;
  }

  #rideDynamic({ actor, own, mover }: Passenger, ground: Solid): void {
    if (!bears(this.scene, ground, actor, mover.figure.radius)) return;
    const { up } = actor.settings;
    const foothold = plus(mover.at, actor.state.foothold);
    const travel = MovingBody.of(this.scene, ground.body, this.dt)?.travelOf(foothold) ?? ZERO;
    // A body that sinks may be stopped in the step, so the character follows it down only afterwards.
    const way = plus(travel, up, -Math.min(0, dot(travel, up)));
    // No prop has the strength to drive a character into another.
    const rider = new Mover(mover.figure, actor.settings, mover.at, (bounds) =>
      this.scene.obstacles(own, bounds),
    );
    rider.ignores = ({ body, kind }) => body === ground.body || kind === 'character';
    rider.slide(way);
    mover.at = rider.at;
    if (actor.movedAs) pressOn(this.scene, actor, ground, foothold, this.dt);
  }

  #arrive(actor: Actor, position: Vector, crushed: boolean): void {
    actor.sendTo(position);
    // If this tick's move found it crushed, it stays so until the next tick.
    if (crushed !== actor.state.crushed && (crushed || !actor.movedAs))
      actor.state = { ...actor.state, crushed };
  }

  /** Returns the characters that it has pushed aside. */
  #shoveNeighbours({ actor, own, mover }: Passenger): Passenger[] {
    this.#settled.add(actor.entity);
    const { position } = this.scene.reader.nextBodyPose(actor.body);
    const shoved: Passenger[] = [];
    for (const { kind, entity } of this.scene.near(
      own,
      mover.figure.bounds.swept(position, ZERO, mover.settings.gap),
    )) {
      const other =
        kind === 'character' && !this.#settled.has(entity) && this.#board(this.actors.get(entity) as Actor);
      if (!other) continue;
      const before = other.mover.at;
      const crushed = recover(other.mover, () => true, true) !== undefined;
      this.#arrive(other.actor, other.mover.at, crushed);
      if (other.mover.at !== before) shoved.push(other);
    }
    return shoved;
  }
}
