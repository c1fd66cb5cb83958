import { requireInteger, requireKnownKeys } from '../../data/errors.js';
import { MAX_PLAYERS } from '../../data/limits.js';

export interface MatchSettings {
  /** How many players the match waits for before its first tick. Default 1. */
  readonly players: number;
  /** Up to 32. Default 8, or `players` if that is more. */
  readonly maxPlayers: number;
  /** Default 16. */
  readonly maxSpectators: number;
  /** How long a player who has lost their connection stays in the game, with neutral input. Default 10. */
  readonly graceSeconds: number;
  /** A match's tape grows with its length, so it has an end. Default 240. */
  readonly maxMinutes: number;
  /** How long a player's own input waits before it shows. */
  readonly delayTicks: number;
  /** How far a client may run past the last confirmed tick. 0 is lockstep. */
  readonly predictTicks: number;
}

export type MatchOptions = { readonly [Name in keyof MatchSettings]?: MatchSettings[Name] | undefined };

export function readSettings(tickRate: number, options: MatchOptions): MatchSettings {
  const read = (name: keyof MatchSettings, usual: number, min: number, max: number) =>
    requireInteger(name, options[name] ?? usual, min, max);
  const usualSeats = Math.max(8, read('players', 1, 1, MAX_PLAYERS));
  const maxPlayers = read('maxPlayers', usualSeats, 1, MAX_PLAYERS);
  const settings = {
    maxPlayers,
    players: read('players', 1, 1, maxPlayers),
    maxSpectators: read('maxSpectators', 16, 0, 1000),
    graceSeconds: read('graceSeconds', 10, 1, 3600),
    maxMinutes: read('maxMinutes', 240, 1, 1440),
    delayTicks: read('delayTicks', Math.round(tickRate / 60), 0, tickRate),
    predictTicks: read('predictTicks', Math.ceil(tickRate / 4), 0, tickRate),
  };
  requireKnownKeys('match setting', options, Object.keys(settings));
  return settings;
}
