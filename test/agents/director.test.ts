import { appendFileSync, existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { sametick, scratchFolder } from '../support/cli.js';
import { BRIEF, direct, edit, skipTo, starterProject } from './project.js';

const scratch = scratchFolder();
let made = 0;

/** A starter project, put straight into a phase. */
async function projectIn(phase) {
  const project = await starterProject(join(scratch.path, String(++made)));
  const state = async () => JSON.parse(await director('next', '--json')).state;
  await skipTo(project, phase);
  const director = (...args) => direct(project, ...args);
  return { project, state, director, path: (name) => join(project, name) };
}

describe('a build or a patch', () => {
  test('a request that names no file is a build, whose gate prints its verdict first', async () => {
    const { project, director, path } = await projectIn('idle');
    expect(await director('start', 'a marble game, e.g. with three.js')).toMatch(/^Phase: brief/);
    await expect(director('start', 'tint src/main.ts')).rejects.toThrow('a build is under way');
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
    expect(await director('start', 'make the sweeper slower')).toMatch(
      /^Phase: patch.*checks: replay, playtest\./s,
    );
    await expect(director('start', 'tidy', '--file', '../other.ts')).rejects.toThrow(
      'not a file in the project',
    );
    expect(await director('start', 'Warm the light in src/main.ts.')).toMatch(
      /^Phase: patch. Owner: art.*checks: playtest\./s,
    );
    expect(await director('start', 'tidy', '--file', 'src/game.ts')).toMatch(
      /Owner: gameplay.*checks: replay\./s,
    );
    const fix = edit(path('src/game.ts'), 'state.score >= EMBERS', 'state.score > EMBERS');
    expect(await director('gate')).toMatch(/^\[PATCH\]: REJECT/);
    fix();
    const editing = setInterval(() => appendFileSync(path('src/game.ts'), '\n'), 10);
    expect(await director('gate').finally(() => clearInterval(editing))).toMatch(
      /^\[PATCH\]: REJECT.*src\/game.ts changed while the checks ran/s,
    );
    expect(await director('gate')).toMatch(/^\[PATCH\]: APPROVE\nreplay: APPROVE\nNow/);
    expect(await state()).toBe('patched');
    const owners = { 'src/net/room.ts': 'netcode', 'tapes/a.json': 'playtest', 'package.json': 'art' };
    for (const [file, owner] of Object.entries(owners))
      expect(await director('start', 'tidy', '--file', file)).toContain(`Owner: ${owner}`);
    writeFileSync(path('src/clouds.ts'), '');
    expect(await director('start', `${'a'.repeat(300)}/b.ts: fluff src/clouds.ts`)).toMatch(/Owner: art/);
  });

  test('a gate replays compact tapes too', async () => {
    const { project, director, path } = await projectIn('released');
    const expectation = { tick: 1, path: 'won', op: '==', value: true };
    writeFileSync(
      path('bug.json'),
      JSON.stringify({ sametick: 1, game: 'emberroll', ticks: 1, expect: [expectation] }),
    );
    await sametick(['convert', 'bug.json', 'tapes/bug.tape'], { cwd: project });
    await director('start', 'tidy src/game.ts');
    expect(await director('gate')).toMatch(/^\[PATCH\]: REJECT.*bug\.tape: tick 1: expected won/s);
  });

  test('a game that was never played is built, even if a file is named', async () => {
    const { director, path } = await projectIn('idle');
    rmSync(path('tapes'), { recursive: true });
    expect(await director('start', 'write src/game.ts')).toMatch(/^Phase: brief/);
  });
});

describe('gates', () => {
  test('the strictest verdict wins, and one about older files is only a concern', async () => {
    const { director, path, state } = await projectIn('brief');
    writeFileSync(path('director/brief.md'), BRIEF);
    await director('report', 'art', 'fine');
    await director('report', 'playtest', 'the ball sinks', '--verdict', 'REJECT');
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
    await director('test', 'walls hold', '--tape', 'tapes/walls.json');
    await director('test', 'walls hold');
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

  test("a release needs a README that is not the template's", async () => {
    const { director } = await projectIn('release');
    expect(await director('gate')).toMatch(/^\[RELEASE\]: REJECT.*still describes the starter template/s);
  });
});
