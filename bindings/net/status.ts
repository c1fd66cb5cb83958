import type { Client, Phase } from '../../kernel/net/client/client.js';
import type { Ending, SentCommand } from '../../kernel/net/protocol/wire.js';

/** `cause`, `reason` and `result` are there once it has ended. */
export interface OnlineStatus extends Partial<Ending> {
  readonly phase: Phase;
  /** The player that this client controls. Null for a spectator, and until the server has answered. */
  readonly player: number | null;
  /** Whether it asked only to watch. */
  readonly spectating: boolean;
  readonly roundTripMs: number;
  /** The input delay in use. */
  readonly delayTicks: number;
  /** How many ticks it has run past the last confirmed one. */
  readonly predictedTicks: number;
  readonly rollbacks: number;
  readonly desyncs: number;
  readonly reconnections: number;
  /** The commands that the server had not confirmed when the seat was lost or the match ended, oldest first. */
  readonly lostCommands: readonly SentCommand[];
}

export function statusOf(client: Client): OnlineStatus {
  const { phase, player, ended, predictedTicks } = client;
  return {
    phase,
    player,
    spectating: client.setup.spectate ?? false,
    predictedTicks,
    ...client.counts,
    lostCommands: client.commands.lost,
    ...(ended && { cause: ended.cause, reason: ended.reason }),
    ...(ended?.result && { result: ended.result }),
    roundTripMs: Math.round(client.roundTripMs),
    delayTicks: Math.round(client.pacing.delayTicks),
  };
}
