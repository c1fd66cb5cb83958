// The game file follows its project's Vite configuration, and is the same game in every host.
import { readdirSync, readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { createSim } from 'sametick';
import { loadGame } from 'sametick/test';
import { createLogger, createServer } from 'vite';
import { expect, onTestFinished, test } from 'vitest';
import { bundleGame } from '#dist/bindings/node/bundle.js';
import { isPlainConfig } from '#dist/bindings/node/vite-config/plain.js';
import { linkPackages } from '../agents/project.js';
import { buildPage } from '../support/browser.js';
import { execute, sametick, scratchFolder } from '../support/cli.js';

const scratch = scratchFolder();
linkPackages(scratch.path);

function project(name, files) {
  for (const [path, text] of Object.entries({ 'package.json': { type: 'module' }, ...files }))
    scratch.write(`${name}/${path}`, text);
  return { cwd: join(scratch.path, name), game: join(scratch.path, name, 'src/game.ts') };
}

const gameOf = (imports, observed) => `import { defineGame } from 'sametick';
${imports}
export default defineGame({ name: 'g', physics: false, tick() {}, observe: () => (${observed}) });`;

async function observe(game) {
  const sim = await createSim(await loadGame(game));
  onTestFinished(() => sim.dispose());
  return sim.observe();
}

const full = project('full', {
  'vite.config.ts': `import { sametick } from 'sametick/vite';
export default ({ mode, command }) => ({
  resolve: { alias: { '@': '/src', shadowed: import.meta.dirname + '/src/mine.ts' } },
  define: { __STAGE__: JSON.stringify([mode, command, process.env.NODE_ENV]), __LIVES__: 3 },
  envPrefix: ['VITE_', 'GAME_'],
  plugins: [
    sametick({ game: 'src/game.ts' }),
    {
      name: 'waves',
      resolveId: (id) => (id === 'virtual:waves' ? '\\0waves' : null),
      load(id) { return id === '\\0waves' ? \`export default '\${this.environment.name} waves'\` : null; },
      transform: (code, id) => (id.endsWith('.csv') ? \`export default [\${code}]\` : null),
    },
  ],
});`,
  '.env': 'VITE_SPEED=1\nGAME_TITLE=Tag\nSECRET=hidden',
  '.env.production': 'VITE_SPEED=2',
  '.env.development': 'VITE_SPEED=3',
  '.env.test': 'VITE_SPEED=4\nVITE_ONLY_IN_TESTS=1',
  '.env.staging': 'VITE_SPEED=5',
  'node_modules/shadowed/index.js': 'export default "the package";',
  'src/mine.ts': 'export default "the alias";',
  'src/rules/power.ts': 'export const square = (x: number) => x ** 2;',
  'src/levels/a.json': { size: 1 },
  'src/levels/b.json': { size: 2 },
  'src/map.txt': '\uFEFF#.\r\n.#',
  'src/heights.csv': '4,5',
  'src/game.ts': gameOf(
    `import { square } from '@/rules/power.js';
import which from 'shadowed';
import waves from 'virtual:waves';
import map from '@/map.txt?raw';
import mapPath from './map.txt?url';
import heights from './heights.csv';
const levels: object = import.meta.glob('./levels/*.json', { eager: true, import: 'size' });
import.meta.hot?.accept();`,
    `{ nine: square(__LIVES__), which, waves, map, mapPath, heights, levels, stage: __STAGE__,
      speed: import.meta.env.VITE_SPEED, dev: import.meta.env.DEV, env: { ...import.meta.env } }`,
  ),
  'index.html': '<script type="module">import { start } from "sametick/page"; start();</script>',
  'idle.json': { sametick: 1, game: 'g', ticks: 1 },
  'digest.test.ts': `import { loadGame } from 'sametick/test';
import { test } from 'vitest';
import game from './src/game.ts';
test('digests', async () => console.log('digests', game.source.digest, (await loadGame('src/game.ts')).source.digest));`,
});

test('aliases, define, env, globs, queries and plugins reach the rules, as in a production build', async () => {
  expect(await observe(full.game)).toEqual({
    nine: 9,
    which: 'the alias',
    waves: 'client waves',
    map: '#.\n.#',
    mapPath: 'map.txt',
    heights: [4, 5],
    levels: { './levels/a.json': 1, './levels/b.json': 2 },
    stage: ['production', 'build', 'production'],
    speed: '2',
    dev: false,
    env: {
      MODE: 'production',
      DEV: false,
      PROD: true,
      SSR: false,
      BASE_URL: '/',
      VITE_SPEED: '2',
      GAME_TITLE: 'Tag',
    },
  });
  expect(process.env.NODE_ENV).toBe('test');
});

test('the command line, Vitest, the dev server and builds all run that one game', async () => {
  const { cwd, game } = full;
  const { digest } = await bundleGame(game);
  const node = (script, ...args) =>
    execute(process.execPath, [resolve('node_modules', script), ...args], { cwd });
  const scriptsIn = (folder) =>
    readdirSync(folder)
      .map((name) => readFileSync(join(folder, name), 'utf8'))
      .join();

  await sametick(['replay', 'idle.json', '--game', 'src/game.ts', '--update'], { cwd });
  expect(JSON.parse(readFileSync(join(cwd, 'idle.json'), 'utf8')).build.game).toBe(digest);
  expect((await node('vitest/vitest.mjs', 'run')).stdout).toContain(`digests ${digest} ${digest}`);
  await node('vite/bin/vite.js', 'build', '--mode', 'test');
  expect(scriptsIn(join(cwd, 'dist/assets'))).toContain(digest);
  const page = await buildPage(game);
  onTestFinished(page.remove);
  expect(scriptsIn(join(page.folder, 'assets'))).toContain(digest);

  const warnings = [];
  const server = await createServer({
    root: cwd,
    customLogger: { ...createLogger('silent'), warnOnce: (text) => warnings.push(text) },
    server: { middlewareMode: true, ws: false, watch: null },
  });
  onTestFinished(() => server.close());
  const linked = await server.environments.client.pluginContainer.load(
    resolve('dist/bindings/worker/game.js'),
  );
  expect(linked.code).toContain(digest);
  expect(warnings.join()).toContain('import.meta.env.VITE_SPEED is "2" in the game file');
});

test('SAMETICK_MODE picks another mode', async () => {
  process.env.SAMETICK_MODE = 'staging';
  onTestFinished(() => void delete process.env.SAMETICK_MODE);
  expect(await observe(full.game)).toMatchObject({ speed: '5', stage: ['staging', 'build', 'production'] });
});

test("with no configuration, env files and tsconfig's paths still count", async () => {
  const { game } = project('bare', {
    '.env': 'VITE_NAME=Ada',
    'tsconfig.json': { compilerOptions: { paths: { '~/*': ['./src/*'] } } },
    'src/one.ts': 'export default 1;',
    'src/game.ts': gameOf(
      "import one from '~/one';",
      '[one, import.meta.env.VITE_NAME, import.meta.env.VITE_NONE ?? 0]',
    ),
  });
  expect(await observe(game)).toEqual([1, 'Ada', 0]);
});

test('a broken configuration is named, and one outside the package is never run', async () => {
  const files = { 'vite.config.js': 'throw new Error("planted");', 'src/game.ts': gameOf('', '1') };
  await expect(loadGame(project('broken', files).game)).rejects.toThrow(
    /cannot load .*vite.config.js.*planted/,
  );
  expect(await observe(project('broken/inner', { 'src/game.ts': gameOf('', '1') }).game)).toBe(1);
});

test('only a configuration that cannot affect the game is left unloaded', () => {
  const head = "import { defineConfig, mergeConfig } from 'vite'; import { sametick } from 'sametick/vite';";
  const isPlain = (rest) => isPlainConfig('vite.config.ts', head + rest);
  expect(isPlainConfig('vite.config.ts', readFileSync('scaffold/starter/vite.config.ts', 'utf8'))).toBe(true);
  expect(isPlain("export default defineConfig({ base: '/a/', plugins: [sametick({ game: 'g.ts' })] })")).toBe(
    true,
  );
  const doubtful = [
    'export default { define: { A: 1 } }',
    "export default { 'resolve': {} }",
    'export default { ...globalThis.more }',
    "export default { plugins: [{ name: 'mine' }] }",
    "import paths from 'some-plugin'; export default { plugins: [paths()] }",
    'export default defineConfig(() => ({}))',
    'export default mergeConfig({}, { define: { A: 1 } })',
    "process.env.VITE_A = '1'; export default {}",
    'export default {',
  ];
  expect(doubtful.filter(isPlain)).toEqual([]);
});

test('comments, formatting, types and the folder do not change the digest, and the rules do', async () => {
  const digestOf = async (name, rules) => {
    const files = {
      'src/rules.ts': rules,
      'src/game.ts': gameOf("import { f } from './rules.js';", 'f(Math.random())'),
    };
    return (await bundleGame(project(name, files).game)).digest;
  };
  const rules = "export function f(x) { if (x > 0.5) return { a: `b\nc`, d: 'e' }; return [1000, x]; }";
  const restyled = `\uFEFF/*! Licence */\r\n// Why.\r\nexport function f(x: number) {\r\n\tif ((x > .50)) {
    return { "a": \`b\r\nc\`, /* note */ "d": "e", }\r\n}\r\n\treturn [1_000, x,]\r\n}\r\n`;
  const digest = await digestOf('first', rules);
  expect(await digestOf('else/where', restyled)).toBe(digest);
  expect(await digestOf('tuned', rules.replace('0.5', '0.6'))).not.toBe(digest);
  expect(await digestOf('worded', rules.replace("'e'", "'e '"))).not.toBe(digest);
});
