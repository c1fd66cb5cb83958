import { cpSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { afterAll, beforeAll } from 'vitest';
import { startBrowser } from '../support/browser.js';
import { scratchFolder } from '../support/cli.js';

export const GAME = `import { button, command, defineGame } from 'sametick';
import { createMachine } from 'xstate';

export const STRIDE = 1;
const lamp = createMachine({ initial: 'off', states: { off: { after: { 500: 'on' } }, on: {} } });

export default defineGame({
  name: 'walk',
  input: { go: button() },
  commands: { gift: command({ coins: 'i32' }) },
  params: { pace: 1, label: 'plain' },
  state: () => ({ walked: 0, coins: 0, paces: 0 }),
  charts: { lamp },
  setup(world) {
    const { RigidBodyDesc: Body, ColliderDesc: Shape } = world.rapier;
    world.spawn({ kind: 'floor', colliders: [Shape.cuboid(4, 0.5, 4)] });
    world.spawn({ kind: 'ball', chart: 'lamp', body: Body.dynamic().setTranslation(0, 9, 0), colliders: [Shape.ball(0.5)] });
  },
  onCommand: { gift: (world, { coins }) => void (world.state.coins += coins) },
  tick(world) {
    // tick
    if (Object.values(world.input(0))[0]) world.state.walked += STRIDE;
    world.state.paces += world.params.pace;
  },
  observe: (world) => ({ ...world.state }),
});
`;

export const MAIN = `import { start } from 'sametick/page';
import { bindScene } from 'sametick/three';
import { Scene } from 'three';

window.progress = [];
const run = await start({ paused: true, worker: !location.search.includes('inline'), onProgress: (part) => progress.push(part) });
window.scene = new Scene();
bindScene(run, scene);
requestAnimationFrame(function loop(now) {
  requestAnimationFrame(loop);
  run.frame(now);
});
window.run = run;
`;

/** A project with a copy of the package in its node_modules, where Vite treats it as it treats an installed one. */
export function installedProject() {
  const { path, write } = scratchFolder();
  for (const part of ['dist', 'generated', 'package.json'])
    cpSync(part, join(path, 'node_modules/sametick', part), { recursive: true });
  for (const name of readdirSync('node_modules'))
    if (!name.startsWith('.') && name !== 'sametick')
      symlinkSync(resolve('node_modules', name), join(path, 'node_modules', name), 'junction');
  write('package.json', { type: 'module' });
  write(
    'index.html',
    '<!doctype html><link rel="icon" href="data:,"><script type="module" src="./src/main.js"></script>',
  );
  write('src/game.ts', GAME);
  write('src/main.js', MAIN);
  write(
    'vite.config.js',
    `import { sametick } from 'sametick/vite';
export default { plugins: [sametick({ game: 'src/game.ts', conventions: process.env.CONVENTIONS === 'on' })] };`,
  );
  function edit(name, from, to) {
    const text = readFileSync(join(path, name), 'utf8');
    if (text.replace(from, to) === text) throw new Error(`${name} does not hold ${from}`);
    writeFileSync(join(path, name), text.replace(from, to));
  }
  return { path, write, edit };
}

/** One browser for a file's tests. Its pages run freely. */
export function sharedBrowser(args = []) {
  let launched: Awaited<ReturnType<typeof startBrowser>>;
  beforeAll(async () => {
    launched = await startBrowser({ clock: 'injected', args });
  });
  afterAll(() => launched?.browser.close());
  return async function open(url) {
    const page = await launched.newPage();
    const errors = [];
    page.on('pageerror', (error) => errors.push(error.message));
    page.setDefaultTimeout(90_000);
    await page.setViewport({ width: 800, height: 500 });
    await page.goto(url);
    return Object.assign(page, { errors });
  };
}
