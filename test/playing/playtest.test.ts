import { readFileSync } from 'node:fs';
import { playtest, replay } from 'sametick/test';
import { afterAll, expect, test } from 'vitest';

import { serveFolder } from '../support/browser.js';
import { sametick } from '../support/cli.js';
import { yardProject } from './support.js';

const { project, path, out, write } = await yardProject();
const yard = await serveFolder(await project.build('test'));
const plain = await serveFolder('test/faults/playing');
afterAll(() => Promise.all([yard.close(), plain.close()]));

const script = write(
  'short.json',
  ['KeyD', 'KeyW', 'KeyA'].map((key, index) => ({ keys: [key], ms: index === 0 ? 1400 : 200 })),
);
const playUrl = (url, ...flags) => sametick(['playtest', '--url', url, '--out', out, '--json', ...flags]);
const play = async (fault, ...flags) =>
  (await playUrl(`${yard.url}?fault=${fault}`, '--script', script, ...flags)).json;

test('several touches at once play on a phone, and the tape replays', async () => {
  const result = await playtest(path, { out, profile: 'phone' });
  expect(result).toMatchObject({ problems: [], loss: 'works', retry: 'works', longestStuckRun: 0 });
  const { inputs, ticks } = JSON.parse(readFileSync(result.tape, 'utf8'));
  const last = Object.assign({}, ...inputs.map(({ set }) => set));
  expect([last.jump, last.move[1] < -0.9]).toEqual([true, true]);
  expect(await replay(result.tape, project.file.bundle.file)).toMatchObject({ compared: ticks });
});

test.each(['dead input', 'walled in'])('%s does not play', async (fault) => {
  const { ok, problems } = await play(
    fault,
    '--script',
    write('long.json', Array(4).fill({ keys: ['KeyD'], ms: 450 })),
  );
  expect(ok).toBe(false);
  expect(problems.join('\n')).toMatch(/moved at most 0\.\d.*stuck for [34] steps/s);
});

test('a hero that moves by itself is not taken for one that is steered', async () => {
  const { peakDisplacement, problems } = await play('conveyor');
  expect(peakDisplacement).toBeGreaterThan(5);
  expect(problems).toEqual([expect.stringContaining('the input changes nothing')]);
});

test('a game behind a loading screen that never goes does not play', async () => {
  expect((await play('covered')).problems).toEqual([
    'the game cannot be seen: div#loading covers its canvas throughout',
  ]);
});

test('a retry that does nothing fails, with a tape that shows it', async () => {
  const { loss, retry, tape } = await play('no retry');
  expect([loss, retry]).toEqual(['works', 'fails']);
  await expect(replay(tape, project.file.bundle.file)).rejects.toThrow(/expected lost == false/);
});

test('console errors and failed requests fail, as does no progress when it is expected', async () => {
  expect((await play('noisy', '--expect-progress')).problems).toEqual([
    'the score never rose',
    'the music is missing',
    expect.stringMatching(/music\.ogg answered 404/),
  ]);
});

test('a crash comes with its tape, and a page that breaks on load does not play', async () => {
  const { problems, tape } = await play('early crash');
  expect(problems.join()).toContain('left is not written yet');
  await expect(replay(tape, project.file.bundle.file)).rejects.toThrow('left is not written yet');
  expect(await play('broken page')).toMatchObject({
    ok: false,
    pageErrors: [expect.stringContaining('the menu is undefined')],
  });
});

test('--url drives a page with no sametick in it, and exits 0, 1 or 2', async () => {
  const pointer = write(
    'pointer.json',
    `\uFEFF${JSON.stringify([{ pointer: { x: 0.9, y: 0.5, down: true }, ms: 2000, expectMotion: true }])}\r\n`,
  );
  const run = (page) => playUrl(plain.url + page, '--script', pointer);
  const { status, json } = await run('plain-page.html');
  expect(json).toMatchObject({
    problems: [],
    framesAdvanced: 120,
    stepOfFirstScore: 0,
    loss: 'untested',
    retry: 'works',
    tape: null,
  });
  expect([status, Math.round(json.peakDisplacement), json.renderer]).toEqual([
    0,
    20,
    expect.stringContaining('SwiftShader'),
  ]);
  expect(await run('plain-page.html?frozen')).toMatchObject({
    status: 1,
    stdout: expect.stringContaining('only 0 frames ran'),
  });
  expect(await run('missing.html')).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('answered 404'),
  });
});

test('a bare game file plays on the real clock', async () => {
  const short = write('tap.json', [{ keys: ['KeyD'], ms: 100 }]);
  const result = await playtest(project.file.bundle.file, { script: short, realtime: true, throws: false });
  expect(result).toMatchObject({
    clock: 'real',
    pageErrors: [],
    failedRequests: [],
    tape: expect.any(String),
  });
});

test('a bad script is refused by its place', async () => {
  await expect(
    playtest(path, { script: write('bad.json', [{ ms: 1 }, { pointer: { x: 2, y: 0 }, ms: 1 }]) }),
  ).rejects.toThrow(/at \[1\]\.pointer\.x/);
});
