// Hosts the built page and its matches. The three hooks are where a service's accounts and records go.
import { randomUUID } from 'node:crypto';
import { createServer as createHttpServer } from 'node:http';
import { createServer } from 'sametick/server';
import sirv from 'sirv';

const { HOST = '127.0.0.1', PORT = '3000', PASSWORD } = process.env;

const rooms = await createServer({
  game: 'src/game.ts',
  maxPlayers: 8,

  // Each room may have its own params.
  onCreate: ({ room }) => ({ params: room.startsWith('quick') ? { rounds: 1, knockouts: 3 } : {} }),

  // With accounts, look the token up here, and return the player's `id` and true name.
  onJoin({ token, player }) {
    if (PASSWORD && token !== PASSWORD)
      return { refuse: 'this server needs a password: add #PASSWORD to the address' };
    return { player };
  },

  onEnd({ room, result, tapeFile }) {
    if (result) console.log(`${JSON.stringify(result.winner)} won in room ${room}. The tape is ${tapeFile}`);
  },
});

const servePage = sirv('dist');
const http = createHttpServer((request, response) => {
  // A visitor with no room gets a new one, so that the address in their bar is the link to share.
  if (request.url === '/') response.writeHead(302, { location: `?room=${randomUUID().slice(0, 8)}` }).end();
  else servePage(request, response);
});
rooms.attach(http);
http.listen(Number(PORT), HOST, () => console.log(`Tinpot is at http://${HOST}:${http.address().port}/`));

// Closing ends each match, and finishes its tape.
for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP'])
  process.once(signal, () => rooms.close().then(() => process.exit()));
