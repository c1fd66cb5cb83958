import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { serveFolder } from '../support/browser.js';
import { execute } from '../support/cli.js';
import { installedProject, sharedBrowser } from './project.js';

const project = installedProject();
const open = sharedBrowser();

/** The folders of the package's bindings that reached a build, by its source maps, and all of its code. */
async function build(name, args = [], env = {}) {
  const options = { cwd: project.path, env: { NODE_ENV: 'production', ...env } };
  const { status, stderr } = await execute(
    process.execPath,
    ['node_modules/vite/bin/vite.js', 'build', '--outDir', name, ...args],
    options,
  );
  expect(status, stderr).toBe(0);
  const files = readdirSync(join(project.path, name, 'assets'));
  const read = (ending) =>
    files
      .filter((file) => file.endsWith(ending))
      .map((file) => readFileSync(join(project.path, name, 'assets', file), 'utf8'));
  const sources = read('.map').flatMap((map) => JSON.parse(map).sources);
  return {
    parts: new Set(sources.map((source) => /dist\/bindings\/([\w-]+)\//.exec(source)?.[1])),
    code: read('.js').join('\n'),
    maps: read('.map').join('\n'),
  };
}

test('a production build holds no tool, runs from a subpath of a plain server, and reports progress', async () => {
  project.write('src/level.json', { filler: 'x'.repeat(300_000) });
  project.edit(
    'src/game.ts',
    /defineGame }(.*)charts:/s,
    "defineGame, json }$1assets: { level: json('./level.json') }, charts:",
  );
  const { parts, code, maps } = await build('plain');
  expect(maps).toContain('src/game.ts');
  for (const secret of ['export const STRIDE', 'window.progress = []', project.path])
    expect(maps.includes(secret), secret).toBe(false);
  expect([...parts].filter(Boolean).sort()).toEqual(['page', 'source-maps', 'three', 'worker']);
  expect(code).not.toMatch(/sametick-devtools|@sametick\/|vite:beforeFullReload|__GAME_TEST_HOOKS__/);

  const site = await serveFolder(join(project.path, 'plain'), { base: '/games/a b/' });
  try {
    const page = await open(site.url);
    await page.waitForFunction('window.run');
    const seen = await page.evaluate(async () => {
      await run.step(5);
      return {
        progress,
        paces: run.observed.paces,
        isolated: crossOriginIsolated,
        overlay: document.querySelector('sametick-devtools'),
      };
    });
    expect(seen).toMatchObject({ paces: 5, isolated: false, overlay: null });
    expect(seen.progress).toEqual(seen.progress.toSorted((a, b) => a - b));
    expect(seen.progress[0]).toBeLessThan(1);
    expect(seen.progress.at(-1)).toBe(1);
    expect(page.errors).toEqual([]);
  } finally {
    await site.close();
  }
});

test('a project that asks for source maps gets its source in them', async () => {
  const { maps } = await build('mapped', ['--sourcemap']);
  for (const text of ['export const STRIDE', 'window.progress = []'])
    expect(maps.includes(text), text).toBe(true);
});

test.each([
  ['in test mode', ['--mode', 'test'], {}],
  ['when the plugin is told to', [], { CONVENTIONS: 'on' }],
])('a build holds the test hooks %s, and still no devtools', async (_, args, env) => {
  const { parts, code } = await build('tested', args, env);
  expect([parts.has('test-hooks'), parts.has('devtools')]).toEqual([true, false]);
  expect(code).toMatch(/__GAME_TEST_HOOKS__/);
});
