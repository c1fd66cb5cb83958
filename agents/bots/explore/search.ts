// Goes back to a promising state, plays on from it for a few seconds, and keeps whatever is new.

import { distance, type Point } from '../../../bindings/test-hooks/status.js';
import { messageOf } from '../../../kernel/data/errors.js';
import { readAction } from '../../../kernel/input/read-action.js';
import { isClear } from '../level.js';
import { askPolicy } from '../orders/orders.js';
import { gameOf, type Move } from '../playing.js';
import { Archive } from './archive.js';
import type { Judge, Sighting } from './judge.js';
import { type Moves, pick } from './moves.js';
import { lengthOf, planOf, type Stretch } from './shrink.js';
import { probeStuck } from './stuck.js';

export interface Lead {
  readonly sighting: Sighting;
  readonly plan: Stretch[];
}

const MAX_LEADS = 12;
const ROLLOUT_SECONDS = 3;
/** Each of the game's policies first gets this long from the start. */
const POLICY_SECONDS = 600;
const OFFERS_PER_SECOND = 6;
/** Of the rollouts, in a game that declares floors: walk to a point on one, and stand there. */
const FLOOR_SHARE = 0.3;
const PLUNGE_SPEED = 3;
const PLUNGE_DEPTH = 200;
/** How long a random input is held. Short holds find rare inputs, and long ones cover distance. */
const HOLD_SECONDS = [0, 0.1, 0.25, 0.25, 0.5, 0.5, 1];

const gridKey = ({ x, z }: Point, size: number) => `${Math.round(x / size)} ${Math.round(z / size)}`;

export class Search {
  /** The shortest way found to each finding. */
  readonly leads = new Map<string, Lead>();
  /** Places where the player has been, by a grid finer than the archive's. */
  readonly visited = new Map<string, { at: Point; count: number }>();
  /** Policies that failed with no arguments, and how. */
  readonly dropped = new Map<string, string>();
  readonly archive: Archive;
  best: { score: number; progress: number; plan: Stretch[] } = {
    score: -Infinity,
    progress: -Infinity,
    plan: [],
  };
  readonly #probed = new Set<string>();
  readonly #untried: string[];
  readonly #tickRate: number;

  /** `toStart` goes back to tick 0. */
  constructor(
    readonly judge: Judge,
    readonly moves: Moves,
    readonly toStart: () => void,
  ) {
    this.#tickRate = gameOf(judge.sim).tickRate;
    this.#untried = Object.keys(judge.playing.policies ?? {});
    this.archive = new Archive(judge.sim, moves.level.cellSize, moves.random);
    this.#note(judge.inspect());
    this.#keep();
  }

  #note(sighting: Sighting | undefined): void {
    if (!sighting) return;
    const known = this.leads.get(sighting.id);
    const isWanted = known
      ? this.judge.sim.tick < lengthOf(known.plan) - 1
      : this.leads.size < MAX_LEADS || ['win', 'invariant'].includes(sighting.kind);
    if (isWanted) this.leads.set(sighting.id, { sighting, plan: planOf(this.judge.sim) });
    if (sighting.kind === 'invariant') this.judge.watchInvariants((id) => !this.leads.has(id));
  }

  #keep(): void {
    const { status, sim } = this.judge;
    const { score, progress, player } = status;
    this.archive.offer(status);
    if (score > this.best.score) this.best = { score, progress, plan: planOf(sim) };
    if (!player) return;
    const key = gridKey(player, this.moves.level.cellSize / 3);
    const place = this.visited.get(key) ?? { at: player, count: 0 };
    place.count++;
    this.visited.set(key, place);
  }

  /** Chooses each tick's move for one rollout. */
  #randomMoves(): (tick: number) => Move {
    const { moves, judge } = this;
    const { random } = moves;
    const target = random() < 0.4 ? moves.place() : undefined;
    const holdTicks = pick(HOLD_SECONDS, random) * this.#tickRate;
    let held: Move = {};
    let untilTick = 0;
    return (tick) => {
      const isNew = tick >= untilTick;
      if (isNew) {
        held = moves.any();
        untilTick = tick + Math.ceil(holdTicks * (0.5 + random()));
      }
      const { player } = judge.status;
      if (target && player && (isNew || tick % 8 === 0))
        held = { ...held, input: moves.toward(held.input, player, target) };
      return isNew ? held : { input: held.input };
    };
  }

  /** Undefined ends the rollout. */
  #policyMoves(policy: string): () => Move | undefined {
    const { sim, playing } = this.judge;
    return () => {
      try {
        const decision = askPolicy(sim, playing, policy);
        gameOf(sim).codec.pack(decision.input ?? {});
        for (const command of decision.commands ?? []) readAction(gameOf(sim), command);
        return decision.done || decision.failed ? undefined : decision;
      } catch (error) {
        this.dropped.set(policy, messageOf(error));
        return undefined;
      }
    };
  }

  /** Goes back to a state, and says how to play on from it and for how long. */
  #planRollout(): { next: (tick: number) => Move | undefined; seconds: number } {
    const { judge, moves, archive } = this;
    const { random } = moves;
    const untried = this.#untried.shift();
    if (untried !== undefined) {
      this.toStart();
      return { next: this.#policyMoves(untried), seconds: POLICY_SECONDS };
    }
    const spot = this.visited.size > 0 && random() < FLOOR_SHARE ? moves.floorPoint() : undefined;
    if (spot) {
      // The archive evicts the states near the start first, so some walks begin at the start itself.
      const fromStart = random() < 0.2;
      if (fromStart) this.toStart();
      else archive.revisitNear(spot);
      const next = () => ({ input: moves.toward({}, judge.status.player ?? spot, spot) });
      return { next, seconds: ROLLOUT_SECONDS * (fromStart ? 0.9 : 0.5) };
    }
    // Once the win is in hand, a fault is as likely at a low score as at a high one.
    if (this.visited.size > 0 && random() < (this.leads.has('win') ? 0.7 : 0.1)) {
      const places = [...this.visited.values()];
      archive.revisitNear(pick(places, random).at);
    } else archive.revisit();
    const policies = Object.keys(judge.playing.policies ?? {}).filter((name) => !this.dropped.has(name));
    const next =
      policies.length > 0 && random() < 0.15
        ? this.#policyMoves(pick(policies, random))
        : this.#randomMoves();
    return { next, seconds: ROLLOUT_SECONDS };
  }

  rollout(): void {
    const { judge } = this;
    const { next, seconds } = this.#planRollout();
    judge.inspect();
    const stride = Math.ceil(this.#tickRate / OFFERS_PER_SECOND);
    const ticks = seconds * this.#tickRate;
    const from = judge.status.player;
    let reach = 0;
    let height = from?.y ?? 0;
    let plunging = false;
    // A rollout runs on until a fall has ended, and no state is archived in mid-fall.
    for (
      let tick = 0;
      tick < ticks || (plunging && tick < ticks + ROLLOUT_SECONDS * this.#tickRate);
      tick++
    ) {
      const move = next(tick);
      if (!move) return;
      const sighting = judge.step(move);
      this.#note(sighting);
      if ((sighting && sighting.kind !== 'invariant') || judge.hasEnded) return;
      if ((tick + 1) % stride > 0) continue;
      const { player } = judge.status;
      plunging =
        player !== undefined &&
        (height - player.y) * OFFERS_PER_SECOND > PLUNGE_SPEED &&
        isClear(judge.sim, player, -PLUNGE_DEPTH);
      height = player?.y ?? 0;
      if (!plunging) this.#keep();
      if (from && player) reach = Math.max(reach, distance(from, player));
    }
    const { score, progress, player, playing } = judge.status;
    if (score === this.best.score && progress > this.best.progress)
      this.best = { score, progress, plan: planOf(judge.sim) };
    if (player && playing && seconds >= ROLLOUT_SECONDS && reach < this.moves.level.escapeDistance)
      this.#suspect(player);
  }

  #suspect(at: Point): void {
    const key = `${gridKey(at, 1)} ${Math.round(at.y)}`;
    const spots = [...this.leads.values()].filter(({ sighting }) => sighting.kind === 'stuck');
    if (
      this.#probed.has(key) ||
      spots.some(({ sighting }) => distance(sighting.at as Point, at) < this.moves.level.escapeDistance * 2)
    )
      return;
    // A spot may get another probe, since this one may be cut short by the game's clock.
    if (this.moves.random() < 0.5) this.#probed.add(key);
    const sighting = probeStuck(this.judge, this.moves);
    this.#note(sighting && { ...sighting, id: `stuck ${key}` });
  }
}
