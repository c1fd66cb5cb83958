// Online play: agreement under faults, bytes beside rollback-netcode, and rooms on one core. It exits with 1 on a miss.
import { parseArgs } from 'node:util';
import { GameFile } from '#dist/bindings/node/game-file.js';
import { compareBytes } from './bytes.js';
import { measureLongMatch } from './long-match.js';
import { playMatches } from './matches.js';
import { measureRooms } from './rooms.js';

const { quick, seed } = parseArgs({
  options: { quick: { type: 'boolean' }, seed: { type: 'string' } },
}).values;
const tag = await GameFile.open('test/net/games/tag.ts');
const bump = await GameFile.open('test/net/games/bump.ts');

const held =
  seed !== undefined
    ? { matches: await playMatches(tag, bump, Number(seed), 1) }
    : {
        // First, while the heap is small: collecting the other parts' garbage would count as the server's time.
        'small rooms': await measureRooms(bump, quick ? 2 : 64, quick ? 1 : 5),
        'racer rooms': await measureRooms(
          await GameFile.open('scaffold/racer/src/game.ts'),
          quick ? 1 : 16,
          quick ? 1 : 5,
        ),
        bytes: await compareBytes(bump, quick ? 5 : 30),
        'long match': await measureLongMatch(await GameFile.open('test/net/games/duel.ts'), quick ? 2 : 240),
        matches: await playMatches(tag, bump, 1, quick ? 20 : 1000),
      };
const missed = Object.entries(held).filter(([, ok]) => !ok);
if (missed.length > 0) console.log(`Missed: ${missed.map(([name]) => name).join(', ')}`);
process.exitCode = missed.length > 0 ? 1 : 0;
