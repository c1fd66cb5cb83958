// The processor time of a real client that predicts a tenth of the world, beside Rapier rolling all of it back as deep.
import { button, defineGame, type Game, stick } from 'sametick';
import { FrameFeed } from '#dist/kernel/net/client/feed.js';
import { simdGame } from '../contestants/rapier.js';
import { gameOf } from '../contestants/sametick.js';
import { summarise } from '../measure.js';
import { recordMatch, replayingClient, UPDATES_PER_TICK } from '../net/recording.js';
import { type Script, writeScript } from '../net/script.js';
import { atLeast, type Result, type Suite } from '../result.js';
import { apart, hop, pile, piles, type Scene, SETTLE_TICKS } from '../scenes.js';

const PLAYERS = 4;
const FAULTS = { roundTripMs: 150, jitterMs: 10 };
const NEAR_SHARE = 0.1;
/** The cubes move, so the radius starts with a few more. */
const SPARE_CUBES = 5;
/** Long enough for each contestant to have the caches to itself, as it would in a game. */
const TURN_TICKS = 10;
const WARM_UP_TICKS = 60;

const push = (x: number, z: number) => ({ x: x * 0.12, y: 0, z: z * 0.12 });

/** Each player steers one cube. The first has the one that is nearest to the scene's middle. */
function heroesOf({ cubes }: Scene): number[] {
  const distances = cubes.map(([x, y, z]) => Math.hypot(x, y - 5, z));
  const middle = distances.indexOf(Math.min(...distances));
  return Array.from({ length: PLAYERS }, (_, player) => (middle + player * 251) % cubes.length);
}

function culledGame(scene: Scene, radius: number): Game {
  const heroes = heroesOf(scene);
  const { setup } = gameOf(scene).rules;
  return defineGame({
    name: scene.name,
    input: { move: stick(), jump: button() },
    state: () => ({ cubes: new Int32Array(scene.cubes.length) }),
    predict: { around: ({ state }, player) => state.cubes[heroes[player] as number], radius },
    setup: (world) => setup?.(world as never),
    tick(world) {
      const bodyOf = (cube: number) => world.body(world.state.cubes[cube] as number);
      for (const player of world.players)
        bodyOf(heroes[player] as number).applyImpulse(push(...world.input(player).move), true);
      const { cube, impulse } = hop(world.tick, false, scene.cubes.length);
      bodyOf(cube).applyImpulse({ x: 0, y: impulse, z: 0 }, true);
    },
  }) as Game;
}

/** Hand-tuned Rapier. It restores once for each batch of confirmed ticks, and saves and hashes only those. */
async function rollingBack(scene: Scene, script: Script) {
  const game = await simdGame(scene);
  const heroes = heroesOf(scene);
  let saved = game.save();
  const bodyOf = (cube: number) => game.world.getRigidBody(game.cubes[cube] as number);
  function step(confirmed: number): void {
    for (const [player, inputs] of script.entries()) {
      const [x = 0, z = 0] = inputs[player === 0 ? game.tick : Math.min(game.tick, confirmed - 1)] ?? [];
      bodyOf(heroes[player] as number).applyImpulse(push(x / 1000, z / 1000), true);
    }
    game.step(false);
  }
  return {
    advance(confirmed: number, present: number): void {
      if (confirmed > saved.tick) {
        game.restore(saved);
        while (game.tick < confirmed) {
          step(confirmed);
          game.hash();
        }
        saved = game.save();
      }
      while (game.tick < present) step(confirmed);
    },
    /** The distance from the first player within which this many cubes lie. */
    radiusHolding(count: number): number {
      const hero = bodyOf(heroes[0] as number).translation();
      const distances = game.cubes.map((_, cube) => {
        const { x, y, z } = bodyOf(cube).translation();
        return Math.hypot(x - hero.x, y - hero.y, z - hero.z);
      });
      return distances.sort((a, b) => a - b)[count] as number;
    },
    dispose: () => game.world.free(),
  };
}

function timeOf(work: () => void): number {
  const began = performance.now();
  work();
  return performance.now() - began;
}

const mean = (values: readonly number[]) => values.reduce((sum, value) => sum + value) / values.length;

async function measure(scene: Scene, timedTicks: number): Promise<Result> {
  const firstTimed = SETTLE_TICKS + WARM_UP_TICKS;
  const ticks = firstTimed + timedTicks;
  const script = writeScript({ players: PLAYERS, device: 'stick' }, ticks + 60);
  const peer = await rollingBack(scene, script);
  const game = culledGame(scene, peer.radiusHolding(scene.cubes.length * NEAR_SHARE + SPARE_CUBES));
  const updates = await recordMatch(game, script, FAULTS, ticks);
  const feed = new FrameFeed([]);
  const { client, play } = await replayingClient(game, script[0] ?? [], feed);
  const samples = { own: [] as number[], peer: [] as number[], depth: [] as number[], near: [] as number[] };
  let spares: ArrayBuffer[] = [];
  for (let first = 0; first < updates.length; first += TURN_TICKS * UPDATES_PER_TICK) {
    const turn = updates.slice(first, first + TURN_TICKS * UPDATES_PER_TICK);
    const isTimed = (turn[0]?.tick ?? 0) >= firstTimed;
    const reached: [confirmed: number, present: number][] = [];
    const ownMs: number[] = [];
    for (const update of turn) {
      const began = performance.now();
      await play(update);
      spares = feed.take(spares).poses.map(({ buffer }) => buffer);
      ownMs.push(performance.now() - began);
      const { finalTick = 0, tick = 0, culler } = client.timeline ?? {};
      reached.push([finalTick, tick]);
      if (!isTimed) continue;
      samples.depth.push(tick - finalTick);
      samples.near.push(scene.cubes.length - (culler?.far.length ?? 0));
    }
    const peerMs = reached.map(([confirmed, present]) => timeOf(() => peer.advance(confirmed, present)));
    if (!isTimed) continue;
    samples.own.push(mean(ownMs) * UPDATES_PER_TICK);
    samples.peer.push(mean(peerMs) * UPDATES_PER_TICK);
  }
  const failure = client.ended?.reason ?? client.predictionFailure?.message;
  const behind = ticks - (client.timeline?.finalTick ?? 0);
  if (failure || client.counts.desyncs > 0 || behind > 15)
    throw new Error(
      `the client failed, ${behind} ticks behind: ${failure ?? `${client.counts.desyncs} desyncs`}`,
    );
  client.dispose();
  peer.dispose();
  if (mean(samples.near) < scene.cubes.length * NEAR_SHARE)
    throw new Error(`only ${mean(samples.near)} bodies were predicted in ${scene.name}`);
  return {
    work: `a culling client's tick, ${PLAYERS} players, ${FAULTS.roundTripMs} ms: ${scene.name}`,
    timings: [summarise('sametick', samples.own), summarise('tuned by hand', samples.peer)],
    figures: [
      {
        what: 'faster than tuned by hand',
        value: mean(samples.peer) / mean(samples.own),
        unit: 'x',
        ...atLeast(3),
      },
      { what: 'mean time', value: mean(samples.own), unit: ' ms' },
      { what: 'bodies predicted', value: mean(samples.near), unit: '' },
      { what: 'mean depth', value: mean(samples.depth), unit: ' ticks' },
    ],
  };
}

export const culling: Suite = async function* ({ quick }) {
  for (const scene of quick ? [pile(1000)] : [pile(1000), piles(10, 100), apart(1000)])
    yield await measure(scene, quick ? 120 : 300);
};
