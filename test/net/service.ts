import { once } from 'node:events';
import { createServer as createHttpServer } from 'node:http';
import { createServer, joinMatch } from 'sametick/server';
import { afterAll } from 'vitest';
import { DUEL } from './support.ts';

/** Starts servers of the duel in this process, which go after the file's tests. Call it at the top level. */
export function services(out) {
  const stops = [];
  afterAll(() => Promise.allSettled(stops.map((stop) => stop())));

  return async (options = {}) => {
    const log = [];
    const ends = [];
    const rooms = await createServer({
      game: DUEL,
      out,
      log: (line) => log.push(line),
      onEnd: (end) => ends.push(end),
      ...options,
    });
    const http = createHttpServer().listen(0, '127.0.0.1');
    rooms.attach(http);
    await once(http, 'listening');
    stops.push(() => rooms.close().finally(() => http.close()));
    const url = `http://127.0.0.1:${http.address().port}`;
    const join = (room, more) => joinMatch({ game: DUEL, server: url, room, ...more });
    return { rooms, url, log, ends, join };
  };
}
