import { readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { request } from 'node:http';
import { join } from 'node:path';
import { createServer } from 'vite';
import { afterAll, afterEach, beforeAll, describe, expect, test } from 'vitest';
import { execute, sametick } from '../support/cli.js';
import { GAME, installedProject, MAIN, sharedBrowser } from './project.js';

const project = installedProject();
const open = sharedBrowser();
let server: Awaited<ReturnType<typeof createServer>>;
let url: string;
let page: Awaited<ReturnType<typeof open>>;

beforeAll(async () => {
  // The watcher otherwise drops a change that comes within 50 ms of the last.
  const watch = { awaitWriteFinish: { stabilityThreshold: 60, pollInterval: 20 } };
  server = await createServer({
    root: project.path,
    base: '/sub/',
    logLevel: 'silent',
    server: { host: '127.0.0.1', port: 0, watch },
  });
  url = (await server.listen()).resolvedUrls.local[0];
});
afterAll(() => server?.close());
afterEach(async () => {
  await page?.close().catch(() => {});
  rmSync(join(project.path, 'tapes'), { recursive: true, force: true });
  for (const [name, text] of [
    ['src/game.ts', GAME],
    ['src/main.js', MAIN],
  ]) {
    if (readFileSync(join(project.path, name), 'utf8') === text) continue;
    const seen = new Promise((done) => server.watcher.once('change', done));
    project.write(name, text);
    await seen;
  }
});

const poll = (read) => expect.poll(() => read().catch(() => undefined), { timeout: 90_000, interval: 25 });
const within = (host, selector) =>
  page.$eval(host, (root, inner) => root.shadowRoot.querySelector(inner).textContent, selector);
const ui = (selector) => within('sametick-devtools', selector);
const viteOverlay = () => within('vite-error-overlay', '.window');
const click = (name) => page.locator(`sametick-devtools >>> [name="${name}"]`).click();
const now = () =>
  page.evaluate(() => ({
    tick: run.latest.tick,
    length: run.length,
    paused: run.paused,
    ...run.latest.observed,
  }));
const lines = () =>
  page.evaluate(() => scene.getObjectByName('sametick colliders')?.geometry.drawRange.count ?? 0);
const enter = (name, value, type) =>
  page.$eval(
    `sametick-devtools >>> [name="${name}"]`,
    (input, value, type) => Object.assign(input, { value }).dispatchEvent(new Event(type)),
    value,
    type,
  );

const drop = (name, text) =>
  page.evaluate(
    (name, text) => {
      const dataTransfer = new DataTransfer();
      dataTransfer.items.add(new File([Array.isArray(text) ? Uint8Array.from(text) : text], name));
      document.body.dispatchEvent(new DragEvent('drop', { dataTransfer, bubbles: true, cancelable: true }));
    },
    name,
    text,
  );

/** A run of 60 ticks: 20 standing, 30 walking, a gift, and 10 standing. */
async function played(query = '') {
  page = await open(url + query);
  await page.waitForFunction('window.run');
  await page.evaluate(async () => {
    await run.step(20);
    run.input.set({ go: true });
    await run.step(30);
    run.input.set({ go: false });
    run.send('gift', { coins: 7 });
    await run.step(10);
  });
  expect(await now()).toMatchObject({ tick: 60, walked: 30, coins: 7, paces: 60 });
}

describe('an edit', () => {
  test.each(['', '?inline'])('replays the tape under the new code, to the same tick %s', async (query) => {
    await played(query);
    expect(page.workers()).toHaveLength(query ? 0 : 1);
    project.edit('src/game.ts', 'STRIDE = 1', 'STRIDE = 3');
    await poll(now).toMatchObject({ tick: 60, walked: 90, coins: 7, paused: true });
    await poll(() => ui('.note')).toBe('Replayed 60 ticks under the new code.');
    expect(page.errors).toEqual([]);
    await page.reload();
    await poll(now).toMatchObject({ tick: 0, length: 0 });
  });

  test('to the page keeps the run going, and the ticks ahead of a scrub', async () => {
    await played();
    await page.evaluate(() => run.seek(25));
    project.edit('src/main.js', 'window.run =', 'window.edits = 1; window.run =');
    await page.waitForFunction('window.edits === 1');
    await poll(now).toMatchObject({ tick: 25, length: 60, walked: 5 });
    await page.evaluate(() => run.resume());
    project.edit('src/main.js', 'edits = 1', 'edits = 2');
    await page.waitForFunction('window.edits === 2 && run.tick > 70');
    expect(await now()).toMatchObject({ walked: 30, coins: 7, paused: false });
  });

  test('to a default holds from the start, and what the game stops taking comes back with it', async () => {
    await played();
    project.write(
      'src/game.ts',
      GAME.replace('pace: 1', 'pace: 2').replace('go:', 'og:').replaceAll('gift', 'present'),
    );
    await poll(now).toMatchObject({ tick: 60, walked: 0, coins: 0, paces: 120 });
    await poll(() => ui('.note')).toMatch(/new default of pace.*no longer takes input "go", command "gift"/);
    await page.evaluate(() => run.step(5));
    project.write('src/game.ts', GAME);
    await poll(now).toMatchObject({ tick: 65, walked: 30, coins: 7, paces: 65 });
  });

  test('to what start is given is named, and New run takes it', async () => {
    await played();
    project.edit('src/main.js', 'paused: true', 'seed: 5, params: { pace: 3 }, paused: true');
    await poll(() => ui('.note')).toMatch(/Replayed 60.*keeps its seed and params: press New run/);
    expect(await now()).toMatchObject({ tick: 60, paces: 60 });
    await click('open');
    await click('restart');
    await poll(() => page.evaluate(() => run.script())).toMatchObject({ seed: 5, params: { pace: 3 } });
  });

  test('runs load again, keeps what was picked, and shows a collider that changes shape', async () => {
    const armed = GAME.replace('button,', 'button, choice, integer,')
      .replace('go: button()', "$&, gear: integer(0, 3), stance: choice(['stand', 'crouch'])")
      .replace('charts:', 'load: async ({ seed }) => ({ bonus: seed * 10 }), charts:')
      .replace(
        '// tick',
        'if (world.tick === 64) world.body(2).collider(0).setShape(new world.rapier.Cuboid(1, 2, 3));',
      )
      .replace('...world.state', '$&, ...world.input(0), ...world.resources');
    await played();
    project.write('src/game.ts', armed);
    await poll(now).toMatchObject({ tick: 60, bonus: 10, gear: 0 });
    await page.keyboard.press('Digit3');
    await page.evaluate(() => {
      run.input.set({ stance: 'crouch' });
      return run.step(2);
    });
    project.edit('src/game.ts', 'seed * 10', 'seed * 20');
    await poll(() => ui('.note')).toBe('Replayed 62 ticks under the new code.');
    await click('open');
    await click('colliders');
    await poll(lines).toBeGreaterThan(48);
    await page.evaluate(() => run.step(5));
    expect(await now()).toMatchObject({ tick: 67, bonus: 20, gear: 2, stance: 'crouch' });
    await poll(() => ui('#details')).toMatch(/gear:? 2.*stance:? crouch/s);
    // Two boxes of twelve edges.
    await poll(lines).toBe(48);

    project.edit('src/game.ts', 'integer(0, 3)', 'integer(0, 1)');
    await poll(() => ui('.note')).toMatch(/no longer takes input "gear"/);
    expect(await now()).toMatchObject({ tick: 67, gear: 0, stance: 'crouch' });
  });

  test('that breaks the build is shown while the old game plays on, and a new file can fix it', async () => {
    await played();
    project.edit('src/game.ts', 'export const STRIDE = 1;', "import { STRIDE } from './stride.js';");
    await poll(viteOverlay).toMatch(/cannot build.*stride\.js/s);
    await page.evaluate(() => run.step(2));
    project.write('src/stride.js', 'export const STRIDE = 2;');
    await poll(now).toMatchObject({ tick: 62, walked: 60 });
    expect(await page.$('vite-error-overlay')).toBeNull();
  });

  test('that throws in the replay or in setup shows where, and loses nothing', async () => {
    await played();
    project.edit('src/game.ts', '// tick', "if (world.tick === 33) throw new Error('tripped');");
    await poll(viteOverlay).toMatch(/tick 33: tripped.*src\/game\.ts:21:\d+.*if \(world\.tick === 33\)/s);
    await poll(() => ui('.note')).toMatch(/throws at tick 33.*return to tick 60/);
    expect(await now()).toMatchObject({ tick: 33, length: 60, walked: 13 });
    project.edit('src/game.ts', 'setup(world) {', "setup(world) { throw new Error('unready');");
    await poll(viteOverlay).toMatch(/setup: unready/);
    project.write('src/game.ts', GAME);
    await poll(now).toMatchObject({ tick: 60, walked: 30, coins: 7, paused: true });
  });

  test('that loops for ever can be fixed too, and a reload by hand leaves a tape that cannot start', async () => {
    await played();
    project.edit('src/game.ts', '// tick', 'while (world.tick === 33);');
    await poll(now).toMatchObject({ tick: 0, length: 60 });
    project.write('src/game.ts', GAME);
    await poll(now).toMatchObject({ tick: 60, walked: 30 });
    await page.evaluate(() => run.restart({ params: { label: 'old' } }));
    project.edit(
      'src/game.ts',
      'setup(world) {',
      "$& if (world.params.label === 'old') throw new Error('no such level');",
    );
    await poll(viteOverlay).toMatch(/no such level/);
    await page.reload();
    await poll(now).toMatchObject({ tick: 0, paused: true });
  });

  test('saves the tape into the project when the tab has no room for it', async () => {
    await played();
    await page.evaluate(async () => {
      for (let gift = 0; gift < 300; gift++) run.send('gift', { coins: (gift * 2654435761) % 1e9 });
      await run.step();
      let filler = '';
      for (let size = 2 ** 22; size >= 64; size /= 2)
        try {
          sessionStorage.setItem('filler', filler + 'x'.repeat(size));
          filler += 'x'.repeat(size);
        } catch {}
      sessionStorage.setItem('filler', filler.slice(500));
    });
    project.edit('src/game.ts', 'STRIDE = 1', 'STRIDE = 3');
    await poll(() => ui('.note')).toMatch(/Its tape is tapes\/walk-1\.json/);
    expect(JSON.parse(readFileSync(join(project.path, 'tapes/walk-1.json'), 'utf8')).ticks).toBe(61);
  });

  test('that fixes a throw in live play sets the game going again', async () => {
    await played();
    project.edit('src/game.ts', '// tick', "if (world.tick === 64) throw new Error('tripped');");
    await poll(() => ui('.note')).toMatch(/Replayed 60/);
    await page.evaluate(() => run.resume());
    await poll(viteOverlay).toMatch(/tick 64: tripped/);
    project.write('src/game.ts', GAME);
    await page.waitForFunction('window.run?.tick > 70');
    expect(await now()).toMatchObject({ walked: 30, coins: 7 });
  });
});

describe('the overlay', () => {
  test('scrubs, steps, inspects, draws colliders and graphs, and hides', async () => {
    await played();
    await page.keyboard.press('Backquote');
    await enter('timeline', 28, 'input');
    await poll(now).toMatchObject({ tick: 28, length: 60, walked: 8 });
    await click('back');
    await poll(now).toMatchObject({ tick: 27, walked: 7 });
    await poll(() => ui('#details')).toMatch(/walked: 7\b/);

    await page.locator('sametick-devtools >>> [name^=ball]').click();
    await poll(() => ui('#details')).toMatch(/chart lamp.*state: off.*linvel/s);
    for (let steps = 0; steps < 5; steps++) await click('step');
    await poll(() => ui('#details')).toMatch(/state: on.*tick 30: off → on/s);

    const ballLines = await lines();
    expect(ballLines).toBeGreaterThan(0);
    await click('colliders');
    // The floor is a box of twelve edges.
    await poll(lines).toBe(ballLines + 24);
    const [top, ball] = await page.evaluate(() => [
      Math.max(
        ...scene
          .getObjectByName('sametick colliders')
          .geometry.attributes.position.array.filter((_, at) => at % 3 === 1),
      ),
      run.entities('ball')[0].position().y,
    ]);
    expect(top).toBeCloseTo(ball + 0.5, 4);

    await click('Graphs');
    await poll(() => ui('.pane:not([hidden])')).toMatch(
      /Tick[\d.]+ ms.*Wasm memory[1-9][\d.]* MB.*Entities2,/,
    );
    await page.evaluate(() => __GAME_TEST_HOOKS__.hideDebugUi());
    await poll(lines).toBe(0);
    expect(
      await page.$eval('sametick-devtools', (root) =>
        root.shadowRoot.querySelector('.bar').checkVisibility(),
      ),
    ).toBe(false);
    expect(page.errors).toEqual([]);
  });

  test('takes over from the past, pauses, and begins a new run', async () => {
    await played();
    await click('open');
    await enter('timeline', 25, 'input');
    await poll(now).toMatchObject({ tick: 25 });
    await click('take-over');
    await page.waitForFunction('run.tick > 60');
    await click('play');
    expect(await now()).toMatchObject({ paused: true, walked: 5, coins: 0 });
    await click('restart');
    await poll(now).toMatchObject({ paused: false, walked: 0 });
  });

  test('puts tuned params on the tape, now and in the past, and saves tapes that replay', async () => {
    await played();
    await click('open');
    await click('Params');
    await enter('param pace', 10, 'change');
    await page.evaluate(() => run.step(10));
    expect(await now()).toMatchObject({ tick: 70, paces: 160 });
    await page.evaluate(() => run.seek(40));
    await enter('param pace', 2, 'change');
    await poll(() =>
      page.evaluate(async () => (await run.script()).inputs.filter((entry) => entry.params).length),
    ).toBe(2);
    await page.evaluate(() => run.seek(70));
    expect(await now()).toMatchObject({ paces: 40 + 20 * 2 + 100, walked: 30 });

    const mine = project.write('tapes/walk-1.json', 'mine');
    await click('save');
    await poll(() => ui('.note')).toBe('Saved tapes/walk-2.json, 70 ticks.');
    expect(readFileSync(mine, 'utf8')).toBe('mine');
    const { json } = await sametick(['replay', 'tapes/walk-2.json', '--game', 'src/game.ts', '--json'], {
      cwd: project.path,
    });
    expect(json).toMatchObject({ ok: true, compared: 70 });
  });

  test('keeps a param that was set in a pause through a step back, a save and an edit', async () => {
    const tuned = () => page.evaluate(async () => (await run.script()).inputs.filter(({ params }) => params));
    const change = (tick, pace) => ({ tick, params: { pace } });
    await played();
    await click('open');
    await enter('param pace', 10, 'change');
    await click('back');
    await poll(now).toMatchObject({ tick: 59, length: 61 });
    expect(await tuned()).toEqual([change(60, 10)]);

    await page.evaluate(() => run.seek(61));
    await enter('param pace', 20, 'change');
    await click('save');
    await poll(() => ui('.note')).toBe('Saved tapes/walk-1.json, 62 ticks.');
    expect(JSON.parse(readFileSync(join(project.path, 'tapes/walk-1.json'), 'utf8')).inputs.at(-1)).toEqual(
      change(61, 20),
    );

    await enter('param pace', 30, 'change');
    project.edit('src/game.ts', 'STRIDE = 1', 'STRIDE = 3');
    await poll(now).toMatchObject({ tick: 62, length: 63, walked: 90, paused: true });
    expect((await tuned()).at(-1)).toEqual(change(62, 30));
  });

  test('shows the transitions from before an entity was chosen, and timers in seconds', async () => {
    await played();
    await click('open');
    await poll(() => ui('.list')).toContain('ball');
    await page.locator('sametick-devtools >>> [name^=ball]').click();
    await poll(() => ui('#details')).toMatch(/state: on.*tick 30: off → on/s);
    await page.evaluate(() => run.seek(15));
    await poll(() => ui('#details')).toMatch(/after\.500\S* in 0\.25 s, at tick 30.*none in the ticks/s);
    await page.evaluate(() => run.seek(40));
    await poll(() => ui('#details')).toMatch(/ticks 15 to 40, skipped: off → on/);
  });

  test('warns of a dropped tape that has gone stale, plays on from its end, and forgets its start', async () => {
    await played();
    const own = await page.evaluate(() => run.tape());
    await drop('same.json', JSON.stringify(own));
    await poll(() => ui('.note')).toMatch(/^Playing same/);
    await poll(now).toMatchObject({ tick: 60, paused: true });
    await page.keyboard.press('Backquote');
    await poll(() => page.$eval('sametick-devtools >>> .note', (note) => note.hidden)).toBe(true);

    await drop('stale.json', JSON.stringify({ ...own, seed: 99, params: { pace: 5 } }));
    await poll(() => ui('.note')).toMatch(/^From tick 0, this is not the run that stale\.json recorded/);
    await poll(now).toMatchObject({ tick: 60, paces: 300, paused: true });
    await page.evaluate(() => {
      const again = document.body.appendChild(document.createElement('button'));
      again.onclick = () => run.send('gift', { coins: 1 });
      again.click();
    });
    await poll(now).toMatchObject({ coins: 8, paused: false });

    project.edit('src/game.ts', 'STRIDE = 1', 'STRIDE = 3');
    await poll(() => ui('.note')).toMatch(/^Replayed/);
    await click('restart');
    await poll(() => page.evaluate(() => run.script())).toMatchObject({ seed: 1, params: { pace: 1 } });
  });

  test('plays a dropped tape, and keeps the run when the file is none', async () => {
    await played();
    await drop('<b>notes</b>', '{ "sametick": 1, ');
    await poll(() => ui('.note')).toMatch(/^Cannot play <b>notes<\/b>: this is not valid JSON/);
    expect(await now()).toMatchObject({ tick: 60, walked: 30 });
    await drop(
      'short.json',
      `\uFEFF${JSON.stringify({ sametick: 1, game: 'walk', ticks: 12, inputs: [{ tick: 4, set: { go: true } }] })}`,
    );
    await poll(now).toMatchObject({ tick: 12, walked: 8, coins: 0, paused: true });

    writeFileSync(
      join(project.path, 'long.json'),
      JSON.stringify({ sametick: 1, game: 'walk', ticks: 20, inputs: [{ tick: 5, set: { go: true } }] }),
    );
    await sametick(['convert', 'long.json', 'long.tape'], { cwd: project.path });
    await drop('long.tape', [...readFileSync(join(project.path, 'long.tape'))]);
    await poll(now).toMatchObject({ tick: 20, walked: 15, paused: true });
  });
});

test('only the page itself may save a tape, and saves made at once get their own names', async () => {
  await played();
  const { origin, port } = new URL(url);
  const tape = { sametick: 1, game: 'walk', ticks: 1 };
  const post = (headers, body = tape) =>
    new Promise((done) =>
      request(`${url}@sametick/tape`, { method: 'POST', headers }, (answer) =>
        done(answer.resume().statusCode),
      ).end(JSON.stringify(body)),
    );
  expect(await post({})).toBe(400);
  expect(await post({ origin: 'http://other.test' })).toBe(400);
  expect(
    await post({ origin: `http://other.test:${port}`, host: `other.test:${port}` }),
  ).toBeGreaterThanOrEqual(400);
  expect(await post({ origin }, { ...tape, game: 'another' })).toBe(400);
  expect(await Promise.all([post({ origin }), post({ origin }), post({ origin })])).toEqual([200, 200, 200]);
  expect(readdirSync(join(project.path, 'tapes'))).toHaveLength(3);
});

test('an edit to an asset reaches the worker', async () => {
  project.write('src/level.json', { coins: 100 });
  await played();
  const withAsset = GAME.replace('defineGame }', 'defineGame, json }').replace(
    'charts:',
    "assets: { level: json('./level.json') }, charts:",
  );
  project.write(
    'src/game.ts',
    withAsset.replace('setup(world) {', '$& world.state.coins = world.assets.level.coins;'),
  );
  await poll(now).toMatchObject({ tick: 60, coins: 107 });
  project.write('src/level.json', { coins: 200 });
  await poll(now).toMatchObject({ tick: 60, coins: 207 });
});

test('under Vitest, the game file is the bundle that ships', async () => {
  project.write(
    'game.test.js',
    `import { createSim } from 'sametick';
import { expect, test } from 'vitest';
import game, { STRIDE } from './src/game.ts';
test('walks', async () => {
  const sim = await createSim(game);
  sim.step([{ go: true }]);
  expect(sim.observe().walked).toBe(STRIDE);
  expect(sim.tape().build.game).toBeTypeOf('string');
});`,
  );
  const { status, stdout, stderr } = await execute(
    process.execPath,
    ['node_modules/vitest/vitest.mjs', 'run'],
    { cwd: project.path },
  );
  expect(status, stdout + stderr).toBe(0);
});

test('a run outlives a restart of the server', async () => {
  await played();
  await server.restart();
  await poll(() => ui('.note')).toMatch(/Replayed 60/);
  expect(await now()).toMatchObject({ tick: 60, walked: 30 });
});
