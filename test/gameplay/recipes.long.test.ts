// Runs the files of docs/recipes.md: the rules in Node, and the pages in a browser.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { loadGame } from 'sametick/test';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { serveFolder, startBrowser } from '../support/browser.js';
import { run, simOf } from '../support/games.js';
import { buildSite } from '../support/pages.js';
import { examplesOf } from './examples.js';

const { scratch, examples, runExample, checkTypes } = examplesOf('docs/recipes.md');
const pathOf = (name) => join(scratch.path, name);
const simulate = async (name, options) => simOf(await loadGame(pathOf(name)), options);
scratch.write('tsconfig.json', { compilerOptions: { jsx: 'react-jsx' } });

let launched;
beforeAll(async () => {
  launched = await startBrowser({ clock: 'injected' });
});
afterAll(() => launched?.browser.close());

/** On the page, `runs` lists the runs that tools were shown, and `refresh` stands in for the display. */
function instrument() {
  let waiting = [];
  let now = 1e9;
  window.runs = [];
  window.__SAMETICK_HARNESS__ = { attach: (run) => runs.push(run) };
  window.requestAnimationFrame = (callback) => waiting.push(callback);
  window.cancelAnimationFrame = () => {};
  window.refresh = async (count, ms = 50) => {
    for (let frame = 0; frame < count; frame++) {
      now += ms;
      const due = waiting;
      waiting = [];
      for (const callback of due) callback(now);
      await runs[0]?.idle();
      await new Promise((resolve) => setTimeout(resolve));
    }
  };
}

async function open(game, script) {
  const folder = await buildSite(scratch, `site-of-${game}`, pathOf(game), pathOf(script));
  const site = await serveFolder(folder);
  const page = await launched.newPage();
  const errors = [];
  page.on('pageerror', (error) => errors.push(error.message));
  onTestFinished(async () => {
    await Promise.all([page.close(), site.close()]);
    expect(errors).toEqual([]);
  });
  await page.setViewport({ width: 320, height: 200 });
  await page.evaluateOnNewDocument(instrument);
  await page.goto(site.url);
  const until = (expression) => page.waitForFunction(expression, { polling: 20 });
  await until('runs.length > 0');
  return { page, until, folder };
}

test('the recipes pass the type checker', async () => {
  expect(await checkTypes({ jsx: 'react-jsx', types: ['node'] })).toMatchObject({ status: 0, stdout: '' });
});

test('the courier walks round the bend', () =>
  runExample(examples.find(({ path }) => path === 'courier.ts')));

test('only its owner can sell a goat, once', async () => {
  const sim = await simulate('herd.ts', { players: 2 });
  const [first, second] = sim.observe().goats;
  for (const goat of [first, second, second, 0]) sim.send('sell', { goat }, 1);
  sim.step();
  expect(sim.observe()).toEqual({ coins: [0, 5], goats: [first] });
});

test('in the React Three Fiber page, a shot hits the target under the view and misses otherwise', async () => {
  const { page, until } = await open('range.ts', 'range-page.tsx');
  await until('refresh(1).then(() => document.querySelector("canvas")?.style.touchAction === "none")');
  const fire = async () => {
    await page.keyboard.press('KeyF');
    await page.evaluate('refresh(3)');
    return page.$eval('output', (output) => output.textContent);
  };
  expect(await fire()).toBe('0 of 3');
  // The right target is 0.46 radians to the right and 0.32 up, and a finger turns 0.006 for each pixel.
  await page.touchscreen.touchStart(100, 150);
  await page.touchscreen.touchMove(177, 96);
  await page.touchscreen.touchEnd();
  await page.evaluate('refresh(3)');
  expect(await fire()).toBe('1 of 3');
  expect(await page.evaluate('runs[0].entities("target").map((target) => target.position().x)')).toEqual([
    -4, 0,
  ]);
});

test('the 2D page loads neither three.js nor Rapier, and shows the best run as a ghost', async () => {
  const { page, until, folder } = await open('drizzle.ts', 'drizzle-page.ts');
  const assets = readdirSync(join(folder, 'assets'));
  const sources = assets
    .filter((name) => name.endsWith('.map'))
    .flatMap((name) => JSON.parse(readFileSync(join(folder, 'assets', name), 'utf8')).sources);
  expect(
    [...assets, ...sources].filter((name) => /\.wasm$|(node_modules|bindings)\/(three|react)\//.test(name)),
  ).toEqual([]);

  await page.evaluate('runs[0].input.set({ steer: -1 }); runs[0].step(610)');
  await until('localStorage.best');
  await page.reload();
  const colorAt = (x) =>
    `document.querySelector('canvas').getContext('2d').getImageData(${x}, 176, 1, 1).data.join()`;
  await until(`refresh(1).then(() => ${colorAt(5)} === '192,192,192,255')`);
  expect(await page.evaluate(colorAt(160))).toBe('210,105,30,255');
  expect(await page.evaluate('runs.length')).toBe(1);
});

test('the leaderboard takes a score from the inputs alone', async () => {
  const { server } = await import(pathOf('leaderboard.ts'));
  await new Promise((resolve) => server.listen(0, '127.0.0.1', resolve));
  onTestFinished(() => void server.close());
  const url = `http://127.0.0.1:${server.address().port}/scores`;
  const submit = async (name, seed, ticks, prepare = () => {}) => {
    const sim = await simulate('drizzle.ts', { seed });
    prepare(sim);
    run(sim, ticks, (tick) => ({ steer: tick % 120 < 60 ? 1 : -1 }));
    const { status } = await fetch(`${url}?name=${name}`, {
      method: 'POST',
      body: JSON.stringify(sim.tape()),
    });
    return { status, score: sim.observe().score };
  };
  const honest = await submit('honest', 7, 610);
  expect(honest.score).toBeGreaterThan(0);
  expect((await submit('forged', 7, 610, (sim) => sim.setState({ score: 9999 }))).status).toBe(422);
  expect((await submit('lucky', 8, 610)).status).toBe(422);
  expect((await submit('early', 7, 300)).status).toBe(422);
  expect(await (await fetch(url)).json()).toEqual([['honest', honest.score]]);
});

test('a dig drops the ball and redraws one chunk, and a seek puts the cell back', async () => {
  scratch.write(
    'quarry-page.ts',
    `import { start } from 'sametick/page';
    import { Scene } from 'three';
    import { drawCells } from './quarry-view.js';
    const scene = new Scene();
    drawCells(await start({ buffers: ['cells'], paused: true }), scene);
    window.scene = scene;`,
  );
  const { page, until } = await open('quarry.ts', 'quarry-page.ts');
  await until('window.scene');
  const after = async (script) => {
    await page.evaluate(script);
    return page.evaluate(() => ({
      height: runs[0].observed.height,
      boxes: scene.children.reduce((sum, mesh) => sum + mesh.count, 0),
      meshes: scene.children.map(({ id }) => id),
    }));
  };
  const resting = await after('runs[0].step(120)');
  const dug = await after(
    `runs[0].send('dig', { x: 20, y: ${Math.floor(resting.height) - 1}, z: 20 }); runs[0].step(90)`,
  );
  expect(dug.height).toBeCloseTo(resting.height - 1, 1);
  expect(dug.boxes).toBe(resting.boxes - 1);
  expect(dug.meshes.filter((id) => !resting.meshes.includes(id))).toHaveLength(1);
  expect((await after('runs[0].seek(100)')).boxes).toBe(resting.boxes);
});
