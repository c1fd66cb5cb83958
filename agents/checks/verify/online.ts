// `verify` with a network: each of a tape's players is a client, and a spectator joins halfway from a checkpoint.
import type { GameFile } from '../../../bindings/node/game-file.js';
import { requireInteger, show, UsageError } from '../../../kernel/data/errors.js';
import { MAX_PLAYERS } from '../../../kernel/data/limits.js';
import { countPlayers } from '../../../kernel/game/start.js';
import type { InputChange } from '../../../kernel/input/input-queue.js';
import { isTestCommand } from '../../../kernel/net/protocol/wire.js';
import type { OpenTape } from '../../../kernel/tape/read.js';
import type { Progress } from '../../project/progress.js';
import type { PeerPlan } from '../online/peer.js';
import { simulateMatch } from '../online/simulate.js';
import type { Outcome } from '../result.js';
import { timedChanges } from './schedule.js';

export interface NetworkOptions {
  /** The round trip, in milliseconds. With this or `loss`, the tape is also played as an online match. */
  latency?: number | undefined;
  /** The percentage of packets that are lost. */
  loss?: number | undefined;
}

export interface OnlineResult extends Outcome {
  readonly latency: number;
  readonly loss: number;
  readonly clients: number;
  readonly rollbacks: number;
  readonly cancelledEvents: number;
}

/** Time for the last inputs to be confirmed, and for the spectator of a short tape to arrive. */
const TAIL_SECONDS = 3;

/** A tape's changes by tick, with a client's plan for each stretch of a player's presence. The rest is the server's to do. */
function castTape(file: GameFile, tape: OpenTape) {
  const { codec, tickRate } = file.game;
  const { players } = tape.start;
  const stays = Array.from({ length: countPlayers(tape.start) }, (_, seat) => ({
    seat,
    player: typeof players === 'number' ? undefined : players[seat],
    joinTick: 0,
    leaveTick: Infinity,
  }));
  const changes: InputChange[][] = [];
  for (const { timeMs, ...change } of timedChanges(tape, codec, tickRate)) {
    const tick = Math.floor((timeMs * tickRate) / 1000);
    const action = 'action' in change ? change.action : undefined;
    // This match has its own drops and spectators.
    if (action && ('away' in action || 'spectators' in action)) continue;
    const stayOf = (seat: number) => stays.find((stay) => stay.seat === seat && stay.leaveTick === Infinity);
    if (action && 'join' in action) {
      if (!stayOf(action.join))
        stays.push({ seat: action.join, player: action.data, joinTick: tick, leaveTick: Infinity });
    } else if (action && 'leave' in action) {
      const stay = stayOf(action.leave);
      if (stay) stay.leaveTick = Math.max(1, tick);
    } else changes[tick] = [...(changes[tick] ?? []), change];
  }
  /** Who sends a change. Undefined is the server. */
  function sender(change: InputChange): number | undefined {
    if ('set' in change) return change.player;
    const { action } = change;
    return 'command' in action && !isTestCommand(action.command) ? action.player : undefined;
  }
  return {
    stays,
    changesAt: (tick: number, seat?: number) =>
      changes[tick]?.filter((change) => sender(change) === seat) ?? [],
  };
}

export async function verifyOnline(
  file: GameFile,
  tape: OpenTape,
  { latency = 0, loss = 0 }: NetworkOptions,
  progress?: Progress,
): Promise<OnlineResult> {
  requireInteger('latency', latency, 0, 1000);
  if (!(loss >= 0 && loss <= 50))
    throw new UsageError(`loss is a percentage from 0 to 50, got ${show(loss)}`);
  const { tickRate } = file.game;
  const { stays, changesAt } = castTape(file, tape);
  let players = 0;
  while (stays.some(({ seat, joinTick }) => seat === players && joinTick === 0)) players++;
  if (players === 0) throw new UsageError('a match starts with player 0; this tape does not fit');
  const faults = {
    roundTripMs: latency,
    jitterMs: latency / 10,
    loss: loss / 100,
    duplication: 0.01,
    reordering: 0.01,
  };
  const peers = stays.map((stay): PeerPlan => {
    let fed = 0;
    // Changes are queued ahead with their own ticks, so that those which can be on time are.
    const play: PeerPlan['play'] = ({ queue }, tick) => {
      for (; fed < Math.min(tape.ticks, tick + 3 * tickRate); fed++)
        if (fed >= stay.joinTick)
          queue.push(changesAt(fed, stay.seat).map((change) => ({ ...change, player: 0, tick: fed })));
    };
    return { ...stay, faults, play };
  });
  peers.push({ faults, spectate: true, joinTick: Math.ceil(tape.ticks / 2) });
  const { seed, params, saved } = tape.start;
  const ticks = tape.ticks + TAIL_SECONDS * tickRate + Math.ceil((8 * latency * tickRate) / 1000);
  let acted = 0;
  const simulated = await simulateMatch(file, {
    seed: 1,
    ticks,
    peers,
    setup: { seed, params, saved, settings: { players, maxPlayers: MAX_PLAYERS, maxMinutes: 1440 } },
    visit(match) {
      for (; acted <= match.tick; acted++) {
        for (const change of changesAt(acted)) if ('action' in change) match.act(change.action);
        if (acted % 16 === 0) progress?.('playing online', acted, ticks);
      }
    },
  });
  const { tape: _tape, peers: _peers, report: _report, bytes: _bytes, problems, ...outcome } = simulated;
  return {
    ...outcome,
    latency,
    loss,
    clients: peers.length,
    warnings:
      outcome.rollbacks > 0
        ? []
        : ['Online, nothing was mispredicted. Give a tape in which two players change their inputs.'],
    problems: problems.slice(0, 3).map((problem) => `online: ${problem}`),
  };
}
