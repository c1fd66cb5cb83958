// A slow caller gives one order, and a fast policy carries it out tick by tick.
import { distance, type Point, RETRY } from '../../../bindings/test-hooks/status.js';
import { GameError, requireObject, show, UsageError, unknownName } from '../../../kernel/data/errors.js';
import type { InputValues } from '../../../kernel/input/input.js';
import type { Sim } from '../../../kernel/sim.js';
import { readExpectation, unmet } from '../../../kernel/tape/expect.js';
import type { Entity } from '../../../kernel/world/world.js';
import { readAs } from '../../project/files.js';
import { positionIn } from '../level.js';
import { type Decision, gameOf, makeMove, type Playing, playCommands, statusIn } from '../playing.js';
import { COMMIT_SECONDS, lookAhead } from './look-ahead.js';
import { type Order, orderSchema } from './schema.js';

export interface OrderReport {
  readonly outcome: 'done' | 'failed' | 'timeout';
  readonly reason: string;
  /** How many ticks the order took. */
  readonly ticks: number;
  readonly observed: unknown;
}

const TIMEOUT_SECONDS = 20;
/** An order to move fails after this long with no gain. */
const PATIENCE_SECONDS = 6;
const CONTACT = 0.3;

type Decider = () => Decision;
type Moving = Exclude<Order, { order: 'policy' }>;

const toPoint = ([x = 0, y = 0, z = 0]: readonly number[]): Point => ({ x, y, z });

const isAlive = (sim: Sim, entity: Entity) => sim.timeline.engine.alive(entity);

function nearest(
  sim: Sim,
  { kind, entity }: { kind?: string | undefined; entity?: Entity | undefined },
  player: Point,
): Entity | undefined {
  const named = entity !== undefined && isAlive(sim, entity) ? [entity] : [];
  const entities = kind === undefined ? named : sim.read((world) => world.ofKind(kind));
  const gap = (each: Entity) => distance(positionIn(sim, each), player);
  return entities.reduce<Entity | undefined>(
    (best, each) => (best !== undefined && gap(best) <= gap(each) ? best : each),
    undefined,
  );
}

/** Whether the entity at the player's place has just met this one, or is all but on it. */
function touches(sim: Sim, quarry: Entity, player: Point): boolean {
  const isAt = (entity: Entity) =>
    isAlive(sim, entity) && distance(positionIn(sim, entity), player) < CONTACT;
  const collisions = gameOf(sim).physics ? sim.read((world) => world.collisions) : [];
  return (
    isAt(quarry) ||
    collisions.some(({ a, b, started }) => started && (a === quarry ? isAt(b) : b === quarry && isAt(a)))
  );
}

function mover(sim: Sim, playing: Playing, order: Moving): Decider {
  const { tickRate, input } = gameOf(sim);
  const began = sim.tick;
  const { player: home, score: firstScore } = statusIn(sim);
  const holdsUntil =
    order.order === 'hold' && !(order.until && !order.ticks) ? began + (order.ticks ?? tickRate) : Infinity;
  if (!home) {
    if (order.order === 'hold') return () => ({ done: sim.tick >= holdsUntil });
    throw new UsageError(
      `${order.order} needs observe() to return player: { x, y, z }; for a game with no hero, declare a policy`,
    );
  }
  if (
    (order.order === 'chase' || order.order === 'flee') &&
    (order.kind === undefined) === (order.entity === undefined)
  )
    throw new UsageError(`${order.order} needs either a kind or an entity`);
  const moves = playCommands(sim).map(([name]) => name);
  const byCommands =
    moves.length > 0 &&
    `no input moves the player, and ${order.order} sends no command; declare a policy that sends ${moves.join(' or ')}, and order that`;
  if (byCommands && order.order !== 'hold' && Object.keys(input).every((name) => name === RETRY))
    throw new UsageError(byCommands);
  const flees = order.order === 'flee';
  const sign = flees ? -1 : 1;
  /** A chase with no distance of its own goes on until contact. */
  const catches = order.order === 'chase' && order.within === undefined;
  const within = order.order === 'hold' || catches ? 0 : (order.within ?? (flees ? 8 : 1));
  let chosen: { input: InputValues; untilTick: number } = { input: {}, untilTick: 0 };
  let best = { gap: Infinity, tick: began };
  let quarry: Entity | undefined;
  let touched = false;
  let hasMoved = false;

  return () => {
    const { player = home, playing: active, score } = statusIn(sim);
    hasMoved ||= Math.abs(player.x - home.x) + Math.abs(player.z - home.z) > CONTACT;
    const isGone = quarry !== undefined && !isAlive(sim, quarry);
    if (isGone) best = { gap: Infinity, tick: sim.tick };
    if (catches && !order.until && quarry !== undefined) {
      if (touched || isGone || score > firstScore) return { done: true };
      // The rules see a touch in the tick after it.
      touched = touches(sim, quarry, player);
    }
    if (order.order === 'chase' || order.order === 'flee') {
      quarry = nearest(sim, order, player);
      if (quarry === undefined)
        return flees || isGone ? { done: true } : { failed: 'there is no such entity' };
    }
    const targetFrom = (point: Point): Point => {
      if (order.order === 'goto')
        return toPoint(order.to.length === 2 ? order.to.toSpliced(1, 0, point.y) : order.to);
      return quarry === undefined ? { ...home, y: point.y } : positionIn(sim, quarry);
    };
    const gapAt = (point: Point) =>
      quarry === undefined || isAlive(sim, quarry) ? (distance(point, targetFrom(point)) - within) * sign : 0;
    const target = targetFrom(player);
    const gap = gapAt(player);
    if (order.order === 'hold' ? sim.tick >= holdsUntil : gap <= 0 && !order.until) return { done: true };
    if (gap < best.gap - 0.1 || gap <= 0 || !active) best = { gap, tick: sim.tick };
    if (order.order !== 'hold' && sim.tick - best.tick > PATIENCE_SECONDS * tickRate)
      return {
        failed: `no headway for ${PATIENCE_SECONDS} s, with ${gap.toFixed(1)} to go; ${(!hasMoved && byCommands) || 'give a point on the way'}`,
      };
    if (!active) return {};
    const x = (target.x - player.x) * sign;
    const z = (target.z - player.z) * sign;
    const { steer } = playing;
    if (steer && order.order !== 'hold')
      return { input: sim.read((world) => steer(world, { x: player.x + x, y: target.y, z: player.z + z })) };
    if (sim.tick >= chosen.untilTick)
      chosen = {
        input: lookAhead(sim, [x, z], gapAt),
        untilTick: sim.tick + Math.ceil(COMMIT_SECONDS * tickRate),
      };
    return chosen;
  };
}

/** Asks one of the game's own policies. */
export function askPolicy(
  sim: Sim,
  { policies = {} }: Playing,
  name: string,
  args: Record<string, unknown> = {},
): Decision {
  const policy = Object.hasOwn(policies, name) ? policies[name] : undefined;
  if (!policy) throw new UsageError(unknownName('policy', name, Object.keys(policies)));
  return requireObject(
    `what the policy ${show(name)} returns`,
    sim.read((world) => policy(world, args)),
  );
}

/** Yields moves until the order is done, fails or times out. The caller makes each, and so steps the simulation. */
export function* decisionsFor(sim: Sim, playing: Playing, given: Order): Generator<Decision, OrderReport> {
  const order = readAs(orderSchema, given, 'the order');
  const until = order.until?.map((expectation) => readExpectation(expectation));
  const began = sim.tick;
  const holdTicks = order.order === 'hold' ? (order.ticks ?? 0) : 0;
  const timeoutTicks = order.timeoutTicks ?? Math.max(holdTicks, TIMEOUT_SECONDS * gameOf(sim).tickRate);
  const decide: Decider =
    order.order === 'policy'
      ? () => askPolicy(sim, playing, order.name, order.args)
      : mover(sim, playing, order);
  let observed: unknown;
  const report = (outcome: OrderReport['outcome'], reason: string) => ({
    outcome,
    reason,
    ticks: sim.tick - began,
    observed,
  });
  try {
    for (;;) {
      observed = sim.observe();
      const { won, lost } = statusIn(sim);
      const missing = until?.map((expectation) => unmet(observed, expectation)).find(Boolean);
      if (until && !missing) return report('done', 'its condition holds');
      if (lost) return report('failed', 'the game is lost');
      if (won && missing) return report('failed', `the game is won, and ${missing}`);
      if (won) return report('done', 'the game is won');
      const decision = decide();
      if (decision.failed) return report('failed', decision.failed);
      if (decision.done)
        return missing ? report('failed', `it ended, and ${missing}`) : report('done', 'carried out');
      if (sim.ending) return report('failed', `the game called world.end at tick ${sim.ending.tick}`);
      if (sim.tick - began >= timeoutTicks)
        return report('timeout', `not done after ${timeoutTicks} ticks${missing ? `: ${missing}` : ''}`);
      yield decision;
    }
  } catch (error) {
    if (error instanceof GameError) return report('failed', error.message);
    throw error;
  }
}

/** Steps the simulation to the order's end. Its tape then holds every move. */
export function carryOut(sim: Sim, playing: Playing, order: Order): OrderReport {
  const decisions = decisionsFor(sim, playing, order);
  let next = decisions.next();
  while (!next.done) {
    const { gestures, commands, input } = next.value;
    if (gestures?.length && !commands && !input)
      throw new UsageError(
        'the policy returns only gestures, which need a page; have it also return the commands or input that they cause',
      );
    try {
      makeMove(sim, next.value);
    } catch (error) {
      return decisions.throw(error).value as OrderReport;
    }
    next = decisions.next();
  }
  return next.value;
}
