import { spawn } from 'node:child_process';
import { once } from 'node:events';
import {
  appendFileSync,
  existsSync,
  readFileSync,
  rmSync,
  statSync,
  truncateSync,
  writeFileSync,
} from 'node:fs';
import { join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { describe, expect, test } from 'vitest';
import { runGate } from '#dist/agents/director/gate.js';
import { readProgress, send } from '#dist/agents/director/progress.js';
import { readResults } from '#dist/agents/director/results.js';
import { shortfalls } from '#dist/agents/director/scorecard.js';
import { ownerOf } from '#dist/agents/director/specialists.js';
import { execute, sametick, scratchFolder } from '../support/cli.js';
import { direct, edit, scores, skipTo, starterProject } from './project.js';

const scratch = scratchFolder();
const BRIEF = ['Goal', 'Controls', 'Win', 'Lose', 'Look']
  .map((heading) => `## ${heading}\r\n\r\nSome words.\r\n`)
  .join('')
  .concat('## Features\r\n\r\n- Rolling: D rolls.\r\n');
let made = 0;

/** A starter project, put straight into a phase. */
async function projectIn(phase) {
  const project = await starterProject(join(scratch.path, String(++made)));
  const state = async () => (await readProgress(project)).state;
  await skipTo(project, phase);
  const director = (name, args, progress) => direct(project, name, args, progress);
  return { project, state, director, path: (name) => join(project, name) };
}

describe('a build or a patch', () => {
  test('a request that names no file is a build, whose gate prints its verdict first', async () => {
    const { project, director, path } = await projectIn('idle');
    expect(await director('start', { request: 'a marble game, e.g. with three.js' })).toMatch(
      /^Phase: brief/,
    );
    await expect(director('start', { request: 'tint src/main.ts' })).rejects.toThrow('a build is under way');
    writeFileSync(path('director/brief.md'), BRIEF.replace('## Lose\r\n\r\nSome words.', '## Lose'));
    const rejected = await sametick(['director', 'gate'], { cwd: project });
    expect(rejected).toMatchObject({
      status: 1,
      stdout: expect.stringMatching(/^\[BRIEF\]: REJECT\n.*"Lose"/s),
    });
    expect(await director('next')).toMatch(/last gate found:\n.*"Lose"/);
    writeFileSync(path('director/brief.md'), `\uFEFF${BRIEF}`);
    expect(await sametick(['director', 'gate'], { cwd: project })).toMatchObject({
      status: 0,
      stdout: expect.stringMatching(/^\[BRIEF\]: APPROVE\n/),
    });
    const next = await director('next');
    expect(existsSync(next.match(/^.*sametick-gameplay.SKILL\.md$/m)[0])).toBe(true);
    expect(next.length).toBeLessThan(800);
    expect(next).not.toContain('last gate found');
  });

  test('a request about a file of a working game gets its owner and one smoke test', async () => {
    const { director, path, state } = await projectIn('released');
    expect(await director('start', { request: 'make the sweeper slower' })).toMatch(
      /^Phase: patch.*checks: replay, playtest\./s,
    );
    await expect(director('start', { request: 'tidy', file: '../other.ts' })).rejects.toThrow(
      'not a file in the project',
    );
    expect(await director('start', { request: 'Warm the light in src/main.ts.' })).toMatch(
      /^Phase: patch. Owner: art.*checks: playtest\./s,
    );
    expect(await director('start', { request: 'tidy', file: 'src/game.ts' })).toMatch(
      /Owner: gameplay.*checks: replay\./s,
    );
    const fix = edit(path('src/game.ts'), 'state.score >= EMBERS', 'state.score > EMBERS');
    expect(await director('gate')).toMatch(/^\[PATCH\]: REJECT/);
    fix();
    const editMeanwhile = () => appendFileSync(path('src/game.ts'), '\n');
    expect(await director('gate', {}, editMeanwhile)).toMatch(
      /^\[PATCH\]: REJECT.*src\/game.ts changed while the checks ran/s,
    );
    expect(await director('gate')).toMatch(/^\[PATCH\]: APPROVE\nreplay: APPROVE\nNow/);
    expect(await state()).toBe('patched');
    expect(['src/net/room.ts', 'tapes/a.json', 'package.json'].map(ownerOf)).toEqual([
      'netcode',
      'playtest',
      'art',
    ]);
    writeFileSync(path('src/clouds.ts'), '');
    expect(await director('start', { request: `${'a'.repeat(300)}/b.ts: fluff src/clouds.ts` })).toMatch(
      /Owner: art/,
    );
  });

  test('a game that was never played is built, even if a file is named', async () => {
    const { director, path } = await projectIn('idle');
    rmSync(path('tapes'), { recursive: true });
    expect(await director('start', { request: 'write src/game.ts' })).toMatch(/^Phase: brief/);
  });
});

describe('gates', () => {
  test('the strictest verdict wins, and one about older files is only a concern', async () => {
    const { director, path, state } = await projectIn('brief');
    writeFileSync(path('director/brief.md'), BRIEF);
    await director('report', { specialist: 'art', note: 'fine' });
    await director('report', { specialist: 'playtest', note: 'the ball sinks', verdict: 'REJECT' });
    expect(await director('gate')).toMatch(/^\[BRIEF\]: REJECT.*the ball sinks/s);
    appendFileSync(path('src/game.ts'), '// fixed\n');
    expect(await director('gate')).toMatch(/^\[BRIEF\]: CONCERNS.*before the last change/s);
    expect(await state()).toBe('prototype');
  });

  test('the core loop is rejected for a win by set-up, a missing planned tape, and state outside the world', async () => {
    const { director, path, state } = await projectIn('core-loop');
    scratch.write(`${made}/director/brief.md`, '');
    const win = readFileSync(path('tapes/win.json'));
    writeFileSync(
      path('tapes/win.json'),
      JSON.stringify({
        sametick: 1,
        game: 'emberroll',
        ticks: 90,
        inputs: [{ tick: 70, command: 'test:complete' }],
      }),
    );
    expect(await director('gate')).toMatch(/^\[CORE-LOOP\]: REJECT.*by play alone/s);
    writeFileSync(path('tapes/win.json'), win);
    await director('test', { claim: 'walls hold', tape: 'tapes/walls.json' });
    await director('test', { claim: 'walls hold' });
    expect(await director('gate')).toMatch(/REJECT.*tapes\/walls.json is missing/s);
    writeFileSync(path('tapes/walls.json'), win);
    edit(
      path('src/game.ts'),
      '  tick(world) {',
      '  tick(world) {\nif (world.tick < latest) world.state.playedTicks++;\nlatest = world.tick;',
    );
    appendFileSync(path('src/game.ts'), 'var latest = 0;\n');
    expect(await director('gate')).toMatch(/replay: APPROVE\ncheck: REJECT/);
    expect(await state()).toBe('core-loop');
  });

  test('a feature needs a check that the template fails, and cannot leave the brief unrecorded', async () => {
    const { project, director, path } = await projectIn('brief');
    writeFileSync(path('director/brief.md'), BRIEF.replace('- Rolling: D rolls.', 'It has many.'));
    expect(await director('gate')).toContain('list each feature');
    writeFileSync(
      path('director/brief.md'),
      `${BRIEF}- Win (shows: ember)\n- Roll: again\n- Lava: it burns\n`,
    );
    await director('gate');
    await skipTo(project, 'core-loop');
    edit(path('director/brief.md'), '- Lava: it burns', '');
    const { findings } = await runGate(project, { progress() {}, say() {} });
    expect(findings.at(-1).notes).toEqual([
      expect.stringMatching(/"lava" has left the brief.*director drop lava/),
      expect.stringContaining('"rolling" has no check'),
      expect.stringContaining('"win" has only checks that the untouched starter template passes too'),
      expect.stringContaining('"roll" has only checks that the untouched starter template passes too'),
    ]);
    await expect(director('drop', { feature: 'larva', reason: 'no time' })).rejects.toThrow('lava');
  });

  test("a release needs a README that is not the template's", async () => {
    const { director } = await projectIn('release');
    expect(await director('gate')).toMatch(/^\[RELEASE\]: REJECT.*still describes the starter template/s);
  });

  test('the pass mark is 2 in each part and a mean of 2.3', () => {
    expect([scores(3, 3, 3, 2), scores(3, 3, 2), scores(1, 3)].map(shortfalls)).toEqual([
      [],
      ['the mean is 2.2, below 2.3'],
      ['direction is 1, below 2'],
    ]);
  });
});

describe('concurrent and killed writers', () => {
  const module = (name) => JSON.stringify(pathToFileURL(resolve(`dist/agents/director/${name}.js`)));

  test('twenty processes lose no result, and move the phase once', async () => {
    const { project, state } = await projectIn('prototype');
    const seen = await readProgress(project);
    const script = `import { appendResult } from ${module('results')}; import { send } from ${module('progress')};
      const [project, writer] = process.argv.slice(1);
      for (let n = 0; n < 10; n++) await appendResult(project, 'art', { verdict: 'APPROVE', entered: n, digest: writer, note: 'é'.repeat(4000) });
      console.log(Boolean(await send(project, ${JSON.stringify(seen)}, 'PASS', {})));`;
    const writers = await Promise.all(
      Array.from({ length: 20 }, (_, n) =>
        execute(process.execPath, ['--input-type=module', '-e', script, project, `${n}`]),
      ),
    );
    expect(writers.map(({ stdout }) => stdout.trim()).sort()).toEqual([...Array(19).fill('false'), 'true']);
    expect(
      new Set((await readResults(project, 'art')).map(({ digest, entered }) => `${digest} ${entered}`)).size,
    ).toBe(200);
    expect(await send(project, seen, 'FAIL', {})).toBeUndefined();
    expect(await state()).toBe('core-loop');
  });

  test('a killed writer loses nothing that it was told is written', async () => {
    const { project } = await projectIn('brief');
    const script = `import { appendResult } from ${module('results')};
      for (let n = 0; ; n++) { await appendResult(process.argv[1], 'art', { verdict: 'APPROVE', entered: n, digest: '', note: 'é'.repeat(1e5) }); console.log(n); }`;
    const writer = spawn(process.execPath, ['--input-type=module', '-e', script, project]);
    let told = '';
    writer.stdout.on('data', (text) => {
      told += text;
      if (told.includes('5')) writer.kill('SIGKILL');
    });
    await once(writer, 'close');
    const written = (await readResults(project, 'art')).map(({ entered }) => entered);
    expect(written).toEqual(expect.arrayContaining(told.trim().split('\n').map(Number)));
  });

  test('a write cut at any byte keeps the phase, and the next write counts', async () => {
    const { project, path, state } = await projectIn('art');
    const file = path('director/progress.jsonl');
    const [before, kept] = [await readProgress(project), statSync(file).size];
    await send(project, before, 'PASS', { request: 'é😀' });
    const whole = readFileSync(file);
    for (let size = kept; size < whole.length; size++) {
      writeFileSync(file, whole);
      truncateSync(file, size);
      expect(await state()).toBe('art');
      await send(project, before, 'PASS', {});
      expect(await state()).toBe('polish');
    }
  });

  test('a progress file opens with CRLF and a BOM; a lost line or a later version is named', async () => {
    const { path, state } = await projectIn('art');
    const file = path('director/progress.jsonl');
    const text = readFileSync(file, 'utf8');
    writeFileSync(file, `\uFEFF${text.trim().replaceAll('\n', '\r\n')}\r\n`);
    expect(await state()).toBe('art');
    edit(file, '"revision":2,', '"revision":2,,');
    await expect(state()).rejects.toThrow('has lost revision 2');
    writeFileSync(file, `${text}\n{"v":2}`);
    await expect(state()).rejects.toThrow('a later sametick');
  });
});
