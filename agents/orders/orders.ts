// Commander and soldier: a slow caller gives one order, and a fast policy carries it out tick by tick.
import { distance, type Point } from '../../bindings/conventions/status.js';
import { GameError, requireObject, show, UsageError, unknownName } from '../../kernel/errors.js';
import type { InputValues } from '../../kernel/input.js';
import type { Sim } from '../../kernel/sim.js';
import { readExpectation, unmet } from '../../kernel/tape/expect.js';
import { readAs } from '../playing/files.js';
import { type Decision, gameOf, makeMove, type Playing, statusIn } from '../playing/playing.js';
import { COMMIT_SECONDS, lookAhead } from './look-ahead.js';
import { type Order, orderSchema } from './schema.js';

export { type Order, orderSchema };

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

type Soldier = () => Decision;
type Moving = Exclude<Order, { order: 'policy' }>;

const toPoint = ([x = 0, y = 0, z = 0]: readonly number[]): Point => ({ x, y, z });

/** Where an order's target is now, or undefined if there is none. */
function locate(sim: Sim, order: Moving, player: Point, home: Point): Point | undefined {
  if (order.order === 'hold') return { ...home, y: player.y };
  if (order.order === 'goto') return toPoint(order.to.length === 2 ? order.to.toSpliced(1, 0, player.y) : order.to);
  return sim.read((world) => {
    const entities = order.kind === undefined ? [order.entity as number].filter((entity) => world.alive(entity)) : world.ofKind(order.kind);
    const points = entities.map((entity) => toPoint(world.pose(entity).position));
    return points.reduce<Point | undefined>(
      (best, point) => (best && distance(best, player) <= distance(point, player) ? best : point),
      undefined,
    );
  });
}

function mover(sim: Sim, playing: Playing, order: Moving): Soldier {
  const { tickRate } = gameOf(sim);
  const [began, home] = [sim.tick, statusIn(sim).player];
  const holdsUntil = order.order === 'hold' && !(order.until && !order.ticks) ? began + (order.ticks ?? tickRate) : Infinity;
  if (!home) {
    if (order.order === 'hold') return () => ({ done: sim.tick >= holdsUntil });
    throw new UsageError(`${order.order} needs observe() to return player: { x, y, z }; for a game with no hero, declare a policy`);
  }
  if ((order.order === 'chase' || order.order === 'flee') && (order.kind === undefined) === (order.entity === undefined))
    throw new UsageError(`${order.order} needs either a kind or an entity`);
  const flees = order.order === 'flee';
  const within = order.order === 'hold' ? -0.01 : (order.within ?? (flees ? 8 : 1));
  let chosen: { input: InputValues; untilTick: number } = { input: {}, untilTick: 0 };
  let best = { gap: Infinity, tick: began, score: 0 };

  return () => {
    const { player = home, playing: active, score } = statusIn(sim);
    const gapAt = (point: Point) => {
      const target = locate(sim, order, point, home);
      return target ? (distance(point, target) - within) * (flees ? -1 : 1) : 0;
    };
    const target = locate(sim, order, player, home);
    if (!target) return flees || (sim.tick > began && !order.until) ? { done: true } : { failed: 'there is no such entity' };
    const gap = gapAt(player);
    if (sim.tick >= holdsUntil || (gap <= 0 && !order.until)) return { done: true };
    if (gap < best.gap - 0.1 || gap <= 0 || !active || score !== best.score)
      best = { gap: score === best.score ? gap : Infinity, tick: sim.tick, score };
    if (order.order !== 'hold' && sim.tick - best.tick > PATIENCE_SECONDS * tickRate)
      return { failed: `no headway for ${PATIENCE_SECONDS} s, with ${gap.toFixed(1)} to go; give a point on the way` };
    if (!active) return {};
    const toward = [(target.x - player.x) * (flees ? -1 : 1), (target.z - player.z) * (flees ? -1 : 1)] as const;
    const { steer } = playing;
    if (steer && order.order !== 'hold')
      return {
        input: sim.read((world) => steer(world, flees ? { x: player.x + toward[0], y: player.y, z: player.z + toward[1] } : target)),
      };
    // Whatever scores has been caught, though the next of its kind is far away.
    const cost = (point: Point) =>
      order.order === 'chase' && statusIn(sim).score > score ? 0 : gapAt(point) + (order.until ? Math.max(0, within) : 0);
    if (sim.tick >= chosen.untilTick)
      chosen = { input: lookAhead(sim, toward, cost), untilTick: sim.tick + Math.ceil(COMMIT_SECONDS * tickRate) };
    return chosen;
  };
}

/** Asks one of the game's own policies. */
export function askPolicy(sim: Sim, { policies = {} }: Playing, name: string, args: Record<string, unknown> = {}): Decision {
  const policy = Object.hasOwn(policies, name) ? policies[name] : undefined;
  if (!policy) throw new UsageError(unknownName('policy', name, Object.keys(policies)));
  return requireObject(
    `what the policy ${show(name)} returns`,
    sim.read((world) => policy(world, args)),
  );
}

/** Steps the simulation until the order is done, fails or times out. Its tape then holds every move. */
export function carryOut(sim: Sim, playing: Playing, given: Order): OrderReport {
  const order = readAs(orderSchema, given, 'the order');
  const until = order.until?.map((expectation) => readExpectation(expectation));
  const began = sim.tick;
  const holdTicks = order.order === 'hold' ? (order.ticks ?? 0) : 0;
  const timeoutTicks = order.timeoutTicks ?? Math.max(holdTicks, TIMEOUT_SECONDS * gameOf(sim).tickRate);
  const soldier: Soldier = order.order === 'policy' ? () => askPolicy(sim, playing, order.name, order.args) : mover(sim, playing, order);
  let observed: unknown;
  const report = (outcome: OrderReport['outcome'], reason: string) => ({ outcome, reason, ticks: sim.tick - began, observed });
  try {
    for (;;) {
      observed = sim.observe();
      const { won, lost } = statusIn(sim);
      const missing = until?.map((expectation) => unmet(observed, expectation)).find(Boolean);
      if (until && !missing) return report('done', 'its condition holds');
      if (lost) return report('failed', 'the game is lost');
      if (won) return report(missing ? 'failed' : 'done', missing ? `the game is won, and ${missing}` : 'the game is won');
      const decision = soldier();
      if (decision.failed) return report('failed', decision.failed);
      if (decision.done) return missing ? report('failed', `it ended, and ${missing}`) : report('done', 'carried out');
      if (sim.tick - began >= timeoutTicks)
        return report('timeout', `not done after ${timeoutTicks} ticks${missing ? `: ${missing}` : ''}`);
      makeMove(sim, decision);
    }
  } catch (error) {
    if (error instanceof GameError) return report('failed', error.message);
    throw error;
  }
}
