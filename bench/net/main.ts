// Online play: agreement under faults, bytes beside rollback-netcode, rooms on one core, late joins and the referee.
// It exits with 1 on a miss.
import { parseArgs } from 'node:util';
import { GameFile } from '#dist/bindings/node/game-file.js';
import { compareBytes } from './bytes.js';
import { measureLateJoin } from './late-join.js';
import { measureLongMatch } from './long-match.js';
import { playMatches } from './matches.js';
import { measureReferee } from './referee.js';
import { measureRooms } from './rooms.js';

const { quick, seed } = parseArgs({
  options: { quick: { type: 'boolean' }, seed: { type: 'string' } },
}).values;
const tag = await GameFile.open('test/net/games/tag.ts');
const bump = await GameFile.open('test/net/games/bump.ts');
const yard = await GameFile.open('test/net/games/yard.ts');

/** Matches with physics cost several times as much, so they are one in this many. */
const PHYSICS_EVERY = 10;
const playBoth = async (firstSeed: number, count: number) => ({
  matches: await playMatches(
    'matches',
    (each) => (each % PHYSICS_EVERY === 0 ? bump : tag),
    firstSeed,
    count,
  ),
  'culled matches': await playMatches('culled matches', () => yard, firstSeed, count),
});

const held =
  seed !== undefined
    ? await playBoth(Number(seed), 1)
    : {
        // First, while the heap is small: collecting the other parts' garbage would count as the server's time.
        'small rooms': await measureRooms(bump, quick ? 2 : 64, quick ? 1 : 5),
        'racer rooms': await measureRooms(
          await GameFile.open('scaffold/racer/src/game.ts'),
          quick ? 1 : 16,
          quick ? 1 : 5,
        ),
        // Early too: on Linux, a child process's peak memory counts its parent's.
        'long match': await measureLongMatch(await GameFile.open('test/net/games/duel.ts'), quick ? 2 : 240),
        'late join': await measureLateJoin(quick ? 20 : 500),
        referee: await measureReferee(bump, quick ? [] : [10, 60]),
        bytes: await compareBytes(bump, quick ? 5 : 30),
        ...(await playBoth(1, quick ? 20 : 1000)),
      };
const missed = Object.entries(held).filter(([, ok]) => !ok);
if (missed.length > 0) console.log(`Missed: ${missed.map(([name]) => name).join(', ')}`);
process.exitCode = missed.length > 0 ? 1 : 0;
