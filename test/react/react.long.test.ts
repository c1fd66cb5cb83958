import { createServer as createHttpServer } from 'node:http';
import { createServer } from 'sametick/server';
import { afterAll, afterEach, beforeAll, beforeEach, expect, onTestFinished, test, vi } from 'vitest';
import { serveFolder, startBrowser } from '../support/browser.js';
import { scratchFolder } from '../support/cli.js';
import { buildSite } from '../support/pages.js';

const folder = scratchFolder();
let site;
let launched;
let page;
let errors;

beforeAll(async () => {
  // React runs effects twice only in its development build.
  vi.stubEnv('NODE_ENV', 'development');
  const built = buildSite(folder, 'react', 'test/page/lab-game.ts', 'test/react/page.tsx');
  site = await serveFolder(await built.finally(vi.unstubAllEnvs));
  launched = await startBrowser({ clock: 'injected' });
});
beforeEach(async () => {
  errors = [];
  page = await launched.newPage();
  page.on('pageerror', (error) => errors.push(error.message));
  await page.setViewport({ width: 200, height: 200 });
  await page.goto(site.url);
});
afterEach(() => page.close());
afterAll(() => Promise.all([launched?.browser.close(), site?.close()]));

const until = (expression) => page.waitForFunction(expression, { polling: 20 });
const text = () => page.evaluate('document.querySelector("p").textContent');

async function showGame() {
  await page.evaluate('show("game")');
  await until('window.scene?.getObjectByName("puck model")');
}

test('under StrictMode one run starts, ticks render nothing, and unmounting ends it', async () => {
  await showGame();
  const before = await page.evaluate('seen.renders');
  await page.evaluate('refresh(60)');
  expect(await page.evaluate('seen.renders')).toEqual(before);
  const [drawn, simulated] = await page.evaluate(
    '[scene.getObjectByName("puck model").parent.position.x, run.entity(1).position().x]',
  );
  expect(drawn).toBe(simulated);
  expect(drawn).toBeGreaterThan(5);

  for (const jump of [true, false, true]) await page.evaluate(`run.input.set({ jump: ${jump} }); refresh(6)`);
  expect(await text()).toBe('2 jumps, local');
  expect(await page.evaluate('seen.events')).toEqual(['ready after 0', 'jump after 0', 'jump after 1']);
  expect(await page.evaluate('seen.workers')).toBe(1);

  await page.evaluate('show("nothing")');
  await until('run.signal.aborted');
  await until('refresh(2).then(() => waiting.size === 0)');
  expect(errors).toEqual([]);
});

test('entities come and go alone, and instances share one mesh that can be clicked', async () => {
  await showGame();
  const crates = () =>
    page.evaluate('scene.getObjectsByProperty("name", "crate").map((group) => group.position.y)');
  const make = (kind) => page.evaluate(`run.send('make', { kind: '${kind}' }); refresh(6)`);
  await make('barrel');
  await make('barrel');
  await make('crate');
  const rendersOfOne = await page.evaluate('seen.renders.crate');
  await make('crate');
  expect(await crates()).toEqual([2, 3]);
  expect(await page.evaluate('seen.renders.crate')).toBe(2 * rendersOfOne);

  const barrels = await page.evaluate(() => {
    scene.updateMatrixWorld();
    return scene
      .getObjectsByProperty('isInstancedMesh', true)
      .map(({ count, geometry, material }) => [count, geometry.type, material.color.getHexString()]);
  });
  expect(barrels).toEqual([[2, 'SphereGeometry', 'ff0000']]);
  await page.mouse.click(100, 100);
  expect(await page.evaluate('seen.clicked')).toEqual([
    await page.evaluate('run.entities("barrel")[0].entity'),
  ]);

  // Only the child renders.
  await page.evaluate(() => setLit(true));
  const paint = () =>
    page.evaluate(() => refresh(1).then(() => scene.getObjectByName('barrel')?.material.type));
  await expect.poll(paint, { timeout: 30_000 }).toBe('MeshLambertMaterial');

  // Each jump despawns the oldest.
  for (const jump of [true, false, true, false, true])
    await page.evaluate(`run.input.set({ jump: ${jump} }); refresh(6)`);
  expect(await crates()).toEqual([3]);
  await page.evaluate('run.restart().then(() => refresh(2))');
  expect(await crates()).toEqual([]);
  expect(errors).toEqual([]);
});

test('a canvas that is older than the run still draws the present frame', async () => {
  await page.evaluate('show("emptyCanvas")');
  await until('window.drawing');
  await page.evaluate(async () => {
    await refresh(2);
    window.run = await start();
    const frame = run.frame.bind(run);
    run.frame = (nowMs) => {
      window.framedAt = nowMs;
      frame(nowMs);
    };
    show('runInCanvas', run);
  });
  await until('refresh(1).then(() => seen.lags.at(-1) === 0)');
  const frames = await page.evaluate('run.frames');
  await page.evaluate('seen.lags.length = 0; refresh(10)');
  expect(await page.evaluate('seen.lags')).toEqual(Array(10).fill(0));
  expect(await page.evaluate('run.frames')).toBe(frames + 10);
});

test('under StrictMode an online run takes one seat, and its status and ticks reach the hooks', async () => {
  const joins = [];
  const onJoin = ({ room }) => void joins.push(room);
  const matches = await createServer({
    game: 'test/page/lab-game.ts',
    out: folder.path,
    origins: [new URL(site.url).origin],
    onJoin,
  });
  const http = createHttpServer();
  matches.attach(http);
  await new Promise((resolve) => http.listen(0, '127.0.0.1', resolve));
  onTestFinished(() => matches.close().then(() => void http.close()));

  const server = `http://127.0.0.1:${http.address().port}`;
  await page.evaluate(
    `window.realTime = true; show('game', { online: online({ server: '${server}', room: 'one' }) })`,
  );
  const shows = (words) =>
    until(`refresh(1).then(() => document.querySelector('p')?.textContent === '${words}')`);
  await shows('0 jumps, playing');
  await page.keyboard.press('Space');
  await shows('1 jumps, playing');
  expect(joins).toEqual(['one']);
  expect(errors).toEqual([]);
});

test('a failure to start reaches the fallback', async () => {
  await page.evaluate('show("game", { params: { levle: 2 } })');
  await expect.poll(text, { timeout: 20_000 }).toMatch(/levle/);
});

test('first-person look spans the whole pitch, follows mouse, finger and stick, and reaches the rules', async () => {
  await showGame();
  await page.evaluate(() => {
    const inputs = { yaw: 'aim', move: 'move' };
    window.look = mouseLook(document.documentElement, {
      firstPerson: true,
      pointerLock: false,
      run,
      inputs,
    });
  });
  const look = () => page.evaluate('[look.yaw, look.pitch].map((radians) => +radians.toFixed(2))');
  await page.mouse.move(100, 190);
  await page.mouse.down();
  await page.mouse.move(150, 90);
  await page.mouse.up();
  expect(await look()).toEqual([-0.3, 0.6]);
  await page.touchscreen.touchStart(150, 190);
  await page.touchscreen.touchMove(100, 10);
  await page.touchscreen.touchEnd();
  await expect.poll(look).toEqual([0, 1.56]);

  const holdStick = (x, y) =>
    `navigator.getGamepads = () => [{ connected: true, mapping: 'standard', buttons: [], axes: [0, 0, ${x}, ${y}] }];`;
  await page.evaluate(`refresh(1).then(() => { ${holdStick(0, 1)} return refresh(60); })`);
  expect(await look()).toEqual([0, -1.56]);
  await page.evaluate(`${holdStick(-1, 0)} refresh(27)`);
  await page.evaluate(`${holdStick(0, 0)} run.input.set({ move: [0, -1] }); refresh(6)`);
  const { aim, move } = await page.evaluate('run.observed');
  expect(aim).toBeCloseTo((3.5 * 27) / 60, 3);
  expect(move[0]).toBeCloseTo(-1, 1);

  const before = await look();
  await page.evaluate(`run.input.muted = true; ${holdStick(1, 0)} refresh(5)`);
  expect(await look()).toEqual(before);
});
