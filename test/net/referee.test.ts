import { readFileSync } from 'node:fs';
import { referee } from 'sametick/server';
import { expect, test } from 'vitest';
import { scratchFolder } from '../support/cli.ts';
import { DUEL } from './support.ts';

const scratch = scratchFolder();
const taps = [0, 1, 2, 3, 4, 5].map((tick) => ({ tick, set: { fire: tick % 2 === 0 } }));
const tape = (more = {}) => ({ sametick: 1, game: 'duel', ticks: 10, inputs: taps, ...more });
const duelWith = (name, tick) =>
  scratch.write(name, readFileSync(DUEL, 'utf8').replace('  tick(world) {', `  tick(world) {\n${tick}`));

test("an honest tape is played under the server's start, up to the game's end", async () => {
  const options = { seed: 9, params: { goal: 4 }, players: [{ name: 'Ada', power: 1 }] };
  expect(await referee(JSON.stringify(tape({ seed: 9 })), DUEL, options)).toEqual({
    ok: true,
    ticks: 3,
    observed: expect.objectContaining({ scores: { 0: 4 } }),
    result: { winner: 0, name: 'Ada' },
  });
});

test.each([
  [
    'sets the score',
    tape({ inputs: [{ tick: 1, state: { scores: { 0: 9999 } } }] }),
    'tick 1: a player may send only',
  ],
  ['sends a test command', tape({ inputs: [{ tick: 2, command: 'test:win' }] }), 'test:win'],
  ['brings a friend', tape({ inputs: [{ tick: 2, join: 1 }] }), '{"join":1}'],
  ['has its own params', tape({ params: { goal: 1 } }), '"params" is {"goal":1'],
  ['has its own seed', tape({ seed: 2 }), '"seed" is 2'],
  ['begins from a save', tape({ saved: 'c2FtZXRpY2s=' }), '"saved" is "c2FtZXRpY2s="'],
  ['is too long', tape({ ticks: 101 }), 'ticks must be a whole number from 0 to 100'],
  ['is too large', tape({ note: 'x'.repeat(2000) }), 'larger than the limit of 1000 bytes'],
  ['is a path', 'package.json', 'not valid JSON'],
])('a tape that %s is refused', async (_, given, reason) => {
  expect(await referee(given, DUEL, { maxTicks: 100, maxBytes: 1000 })).toEqual({
    ok: false,
    reason: expect.stringContaining(reason),
  });
});

test('a game has its resources there too', async () => {
  const source = readFileSync(DUEL, 'utf8').replace(
    '  tick(world) {',
    '  load: async ({ seed }) => ({ seed }),\n  tick(world) {\nworld.end(world.resources);',
  );
  expect((await referee(tape(), scratch.write('loads.ts', source), { seed: 9 })).result).toEqual({ seed: 9 });
});

test('a tape that makes the game loop is stopped, and this thread goes on meanwhile', async () => {
  let turns = 0;
  const timer = setInterval(() => turns++, 1);
  const verdict = await referee(tape(), duelWith('loop.ts', 'for (;;);'), { maxSeconds: 1 });
  clearInterval(timer);
  expect([verdict.reason, turns > 3]).toEqual(['the tape was stopped: it took more than 1 seconds', true]);
});

test.each([
  ['objects', '((globalThis as any).kept ??= []).push(new Array(300_000).fill(0.5));'],
  ['typed arrays', '((globalThis as any).kept ??= []).push(new Uint8Array(3_000_000));'],
])('a tape that fills the memory with %s is stopped', async (name, tick) => {
  const verdict = await referee(tape({ ticks: 200 }), duelWith(`${name}.ts`, tick), {
    maxMemoryMb: 64,
    params: { goal: 100 },
  });
  expect(verdict.reason).toBe('the tape was stopped: it took more than 64 MB of memory');
});

test("one tape leaves nothing to the next: no module's variable, and no memory that counts against it", async () => {
  const game = scratch.write(
    'leaves.ts',
    readFileSync(
      duelWith(
        'leaves.ts',
        'if (world.tick === 0) { (globalThis as any).kept = [(globalThis as any).kept, new Uint8Array(25_000_000)]; world.end({ runs: ++runs }); }',
      ),
      'utf8',
    ).replace('export default', 'let runs = 0;\nexport default'),
  );
  const verdicts = await Promise.all([1, 2, 3, 4].map(() => referee(tape(), game, { maxMemoryMb: 64 })));
  expect(verdicts.map(({ result, reason }) => result ?? reason)).toEqual(Array(4).fill({ runs: 1 }));
});

test("a throw in the game is a verdict, and the server's own mistake is an error", async () => {
  const throwing = duelWith('throws.ts', "if (world.tick === 1) throw new Error('broken');");
  expect(await referee(tape(), throwing)).toEqual({ ok: false, reason: 'tick 1: broken' });
  await expect(referee(tape(), DUEL, { params: { gaol: 1 } })).rejects.toThrow('unknown param "gaol"');
});
