// Every file in tapes/ is a test.
import { readdirSync } from 'node:fs';
import { check, replay } from 'sametick/test';
import { describe, test } from 'vitest';

const tapes = readdirSync('tapes').filter((name) => name.endsWith('.json'));

describe.each(tapes)('tapes/%s', { timeout: 300_000 }, (name) => {
  test('replays to the same hashes, and meets its expectations', () =>
    replay(`tapes/${name}`, 'src/game.ts'));
  test('plays the same when every tick is rolled back', () => check(`tapes/${name}`, 'src/game.ts'));
});
