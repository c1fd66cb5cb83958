import { seededRandom } from '#dist/agents/checks/mispredict.js';
import type { PeerPlan } from '#dist/agents/checks/online/peer.js';
import type { MatchPlan } from '#dist/agents/checks/online/simulate.js';
import type { GameDescription } from '#dist/kernel/game/game.js';
import { InputCodec } from '#dist/kernel/input/input.js';

/** A player who changes their input on this share of ticks, and now and then sends `command`. */
export function randomPlayer(
  game: GameDescription,
  seed: number,
  share = 0.12,
  command?: string,
): NonNullable<PeerPlan['play']> {
  const random = seededRandom(seed);
  const codec = new InputCodec(game.input);
  return ({ queue }) => {
    if (random() < share) queue.push([{ tick: 0, player: 0, set: codec.unpack(codec.sample(random)) }]);
    if (command && random() < 0.01) queue.push([{ tick: 0, action: { command, args: {}, player: 0 } }]);
  };
}

/** 2 to 8 players and perhaps a spectator, with up to 300 ms round trip, 20% loss, 1% drift, partitions, drops, joins and leaves. */
export function randomMatch(game: GameDescription, seed: number, ticks: number, command?: string): MatchPlan {
  const random = seededRandom(seed * 7919);
  const below = (limit: number) => Math.floor(random() * limit);
  /** The worst is drawn often. */
  const upTo = (most: number) => Math.min(most, random() * most * 1.25);
  const players = random() < 0.8 ? 2 + below(3) : 5 + below(4);
  const first = 1 + below(players);
  const peers = Array.from({ length: players + below(2) }, (_, index): PeerPlan => {
    const partition = below(ticks / 2);
    const joinTick = index < first ? 0 : 1 + below(ticks / 3);
    return {
      faults: {
        roundTripMs: upTo(300),
        jitterMs: upTo(40),
        loss: upTo(0.2),
        duplication: upTo(0.05),
        reordering: upTo(0.05),
        reliable: random() < 0.2,
      },
      drift: upTo(0.02) - 0.01,
      spectate: index >= players,
      joinTick,
      play: randomPlayer(game, seed * 16 + index, 0.12, command),
      ...(random() < 0.2 && { partitions: [[1 + partition, 1 + partition + below(ticks / 4)]] }),
      ...(random() < 0.2 && { drops: [joinTick + 1 + below(ticks / 3)] }),
      ...(index > 0 && random() < 0.15 && { leaveTick: ticks - below(ticks / 5) }),
    };
  });
  const settings = { players: first, delayTicks: below(4), predictTicks: random() < 0.1 ? 0 : 4 + below(17) };
  return { seed, ticks, peers, setup: { seed, settings } };
}
