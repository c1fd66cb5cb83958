// Rapier as its packages publish it: the stock stack, the stack tuned by hand, and bare steps.
import { createRequire } from 'node:module';
import type { Rapier } from 'sametick';
import type { Contestant } from '../measure.js';
import { hop, type Point, ROLLBACK_TICKS, type Scene, SETTLE_TICKS } from '../scenes.js';
import { poseHash } from './pose-hash.js';

export interface Entrant extends Contestant {
  awake(): number;
  dispose(): void;
}

const require = createRequire(import.meta.url);

/** A fresh copy of the package for each entrant, so that none inherits another's heap. */
export async function freshRapier(name: string): Promise<typeof Rapier> {
  delete require.cache[require.resolve(name)];
  const rapier = require(name) as typeof Rapier;
  await rapier.init();
  return rapier;
}

interface Saved {
  readonly bytes: Uint8Array;
  readonly tick: number;
  readonly cubes: readonly number[];
}

class PlainGame {
  world: Rapier.World;
  tick = 0;
  cubes: number[];
  readonly #position = { x: 0, y: 0, z: 0 };
  readonly #rotation = { x: 0, y: 0, z: 0, w: 1 };

  constructor(
    readonly rapier: typeof Rapier,
    readonly scene: Scene,
    /** `World.step` ends with a sweep over every body, which a careful author skips. */
    readonly sweep: boolean,
  ) {
    const { RigidBodyDesc: Body, ColliderDesc: Shape } = rapier;
    const world = new rapier.World({ x: 0, y: -9.81, z: 0 });
    this.world = world;
    for (const { at, half } of scene.fixed)
      world.createCollider(Shape.cuboid(...half), world.createRigidBody(Body.fixed().setTranslation(...at)));
    if (scene.mesh) world.createCollider(Shape.trimesh(...scene.mesh), world.createRigidBody(Body.fixed()));
    for (const at of scene.sleeping ?? [])
      world.createCollider(
        Shape.cuboid(0.5, 0.5, 0.5),
        world.createRigidBody(Body.dynamic().setTranslation(...at)),
      );
    this.cubes = scene.cubes.map((at) => this.#addCube(at));
    for (let tick = 0; tick < SETTLE_TICKS; tick++) this.step(false);
  }

  #addCube(at: Point): number {
    const { RigidBodyDesc: Body, ColliderDesc: Shape } = this.rapier;
    const body = this.world.createRigidBody(
      Body.dynamic()
        .setTranslation(...at)
        .setCanSleep(false),
    );
    this.world.createCollider(Shape.cuboid(0.5, 0.5, 0.5), body);
    return body.handle;
  }

  step(pressed: boolean): void {
    const { world, cubes, scene } = this;
    for (let count = 0; count < (scene.churn ?? 0); count++) {
      const index = (this.tick * (scene.churn ?? 0) + count) % cubes.length;
      world.removeRigidBody(world.getRigidBody(cubes[index] as number));
      cubes[index] = this.#addCube(scene.cubes[index] as Point);
    }
    const { cube, impulse } = hop(this.tick++, pressed, cubes.length);
    world.getRigidBody(cubes[cube] as number).applyImpulse({ x: 0, y: impulse, z: 0 }, true);
    if (this.sweep) world.step();
    else
      world.physicsPipeline.step(
        world.gravity,
        world.integrationParameters,
        world.islands,
        world.broadPhase,
        world.narrowPhase,
        world.bodies,
        world.colliders,
        world.softBodies,
        world.impulseJoints,
        world.multibodyJoints,
        world.ccdSolver,
      );
  }

  hash(): number {
    let hash = 0;
    for (const handle of this.cubes) {
      const body = this.world.getRigidBody(handle);
      const at = body.translation(this.#position);
      const turn = body.rotation(this.#rotation);
      hash = poseHash(hash, at.x, at.y, at.z, turn.x, turn.y, turn.z, turn.w);
    }
    return hash;
  }

  save(): Saved {
    return { bytes: this.world.takeSnapshot(), tick: this.tick, cubes: this.cubes.slice() };
  }

  restore({ bytes, tick, cubes }: Saved): void {
    this.world.free();
    this.world = this.rapier.World.restoreSnapshot(bytes);
    this.tick = tick;
    this.cubes = cubes.slice();
  }

  entrant(name: string, run: () => void): Entrant {
    const awake = () =>
      this.world.bodies.getAll().filter((body) => body.isDynamic() && !body.isSleeping()).length;
    return { name, run, awake, dispose: () => this.world.free() };
  }
}

/** rollback-netcode's engine, whose remote player is always late and always mispredicted. */
export async function stock(scene: Scene): Promise<Entrant> {
  const { RollbackEngine, asPlayerId, asTick } = await import('rollback-netcode');
  const game = new PlainGame(await freshRapier('@dimforge/rapier3d-compat'), scene, true);
  const local = asPlayerId('local');
  const remote = asPlayerId('remote');
  // The engine would copy each snapshot, so it is given a small token that stands for one.
  const saves = new Map<number, Saved>();
  let steps = 0;
  const engine = new RollbackEngine({
    localPlayerId: local,
    game: {
      serialize() {
        saves.set(game.tick, game.save()).delete(game.tick - ROLLBACK_TICKS - 1);
        return new Uint8Array(Uint32Array.of(game.tick).buffer);
      },
      deserialize: (token) =>
        game.restore(saves.get(new DataView(token.buffer, token.byteOffset).getUint32(0, true)) as Saved),
      step(inputs) {
        steps++;
        game.step(inputs.get(remote)?.[0] === 1);
      },
      hash: () => game.hash(),
    },
  });
  engine.addPlayer(remote, asTick(0));
  const frame = () => {
    const late = engine.currentTick - (ROLLBACK_TICKS - 1);
    if (late >= 0) engine.receiveRemoteInput(remote, asTick(late), Uint8Array.of(late % 2));
    engine.setLocalInput(engine.currentTick, Uint8Array.of(0));
    steps = 0;
    engine.tick();
    if (late > 0 && steps !== ROLLBACK_TICKS)
      throw new Error(`the stock stack ran ${steps} ticks in a frame, not ${ROLLBACK_TICKS}`);
  };
  for (let warm = 0; warm < ROLLBACK_TICKS - 1; warm++) frame();
  return game.entrant('stock', frame);
}

export const simdGame = async (scene: Scene) =>
  new PlainGame(await freshRapier('@dimforge/rapier3d-simd-compat'), scene, false);

export async function tunedByHand(scene: Scene): Promise<Entrant> {
  const game = await simdGame(scene);
  let saved = game.save();
  return game.entrant('tuned by hand', () => {
    game.restore(saved);
    for (let tick = 0; tick < ROLLBACK_TICKS; tick++) {
      game.step(saved.tick % 2 === 0);
      game.hash();
      if (tick === 0) saved = game.save();
    }
  });
}

/** Steps and nothing else: no hash, no events, no snapshot. A frame of rollback gains one tick, so a run is one step. */
export async function bareSteps(scene: Scene, ticks: number, name = 'limit'): Promise<Entrant> {
  const game = await simdGame(scene);
  return { ...game.entrant(name, () => game.step(game.tick % 2 === 0)), times: ticks };
}
