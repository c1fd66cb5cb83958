import { show, UsageError } from '../../kernel/data/errors.js';

/** `/sametick/match/ROOM` carries a match, and `/sametick/signal/ROOM` the offers and answers of WebRTC. */
export const SOCKET_PATH = /^\/sametick\/(match|signal)\/([\w-]{1,64})(\?guest)?$/;

export function socketUrl(server: string, kind: 'match' | 'signal', room: string): string {
  if (!/^[\w-]{1,64}$/.test(room))
    throw new UsageError(`a room's name is 1 to 64 letters, digits, "-" or "_", got ${show(room)}`);
  if (!/^(http|ws)s?:\/\//i.test(server))
    throw new UsageError(`server must be an address such as 'http://127.0.0.1:3000', got ${show(server)}`);
  return new URL(`/sametick/${kind}/${room}`, server).href.replace(/^http/, 'ws');
}

/** Hex that cannot be guessed. Unlike `randomUUID`, this works on a plain http page. */
export function randomName(bytes: number): string {
  return Array.from(crypto.getRandomValues(new Uint8Array(bytes)), (byte) =>
    byte.toString(16).padStart(2, '0'),
  ).join('');
}
