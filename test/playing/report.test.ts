import { appendFileSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { CheckError, explore } from 'sametick/test';
import { expect, test } from 'vitest';
import { sametick } from '../support/cli.js';
import { yardFile, yardProject } from './support.js';

const yard = await yardProject();
const { path, write } = yard;
const report = async (...flags) => (await sametick(['report', path, ...flags, '--json'])).json;

async function collect(flags = ['--collect']) {
  const result = await report(...flags);
  return {
    ...result,
    ...Object.fromEntries(result.checks.map(({ check, status }) => [check, status])),
    page: readFileSync(result.report, 'utf8'),
  };
}

test('evidence shows as passed, stale or failed, and text stays text', async () => {
  expect(await collect()).toMatchObject({ ok: false, problems: [expect.stringContaining('no evidence')] });

  write('contract.json', {
    v: 1,
    keypoints: [
      { id: 'a', title: '<script>alert(1)</script>', frames: 1, expect: [{ path: 'score', op: 'exists' }] },
    ],
  });
  await explore(path, { until: 'win', ticks: 100_000 });
  const fresh = await collect(['--only', 'contract']);
  expect(fresh).toMatchObject({ ok: true, explore: 'passed', contract: 'passed', look: 'not run' });
  expect(fresh.page).toMatch(/<h1>yard: <span class="incomplete">.*look was not run/s);
  expect(fresh.page).toMatch(/<img [^>]*data:image\/png/);
  expect(fresh.page).toContain('download="win.json"');
  expect(fresh.page).toContain(fresh.digests.code);
  expect(fresh.page).not.toContain('<script');

  const main = readFileSync(join(path, 'src/main.ts'), 'utf8');
  write('src/main.ts', main.replaceAll('\n', '\r\n'));
  expect(await collect()).toMatchObject({ ok: true });
  // A build follows a link, so the digests must.
  write('.art/logo.png', 'new');
  symlinkSync(join(path, '.art'), join(path, 'public'), 'junction');
  expect(await collect()).toMatchObject({
    ok: false,
    explore: 'stale',
    page: expect.stringContaining('the assets changed'),
  });
  rmSync(join(path, 'public'), { recursive: true });
  appendFileSync(join(path, 'src/main.ts'), '// more');
  expect(await collect()).toMatchObject({
    ok: false,
    contract: 'stale',
    page: expect.stringContaining('the code changed'),
  });
  write('src/main.ts', main);

  rmSync(join(path, '.sametick/explore/map.png'));
  write('.sametick/budget/result.json', '{"sametick":1}');
  const broken = await report('--only', 'look', '--browser', join(path, 'no-such-browser'));
  expect(broken.checks.map(({ status }) => status)).toEqual([
    'not run',
    'not run',
    'failed',
    'passed',
    'failed',
    'failed',
  ]);
  expect(readFileSync(broken.report, 'utf8')).toMatch(
    /capture failed.*it could not run: there is no browser/s,
  );
});

test('look with no baselines has not passed, and a game that does not build takes the last page away', async () => {
  const out = join(path, '.sametick/other');
  const looked = await collect(['--only', 'look', '--out', out]);
  expect(looked).toMatchObject({
    ok: true,
    look: 'incomplete',
    incomplete: expect.stringContaining('look compared nothing'),
  });
  expect(looked.page).not.toContain('>passed<');

  const game = yard.project.file.bundle.file;
  const text = readFileSync(game, 'utf8');
  writeFileSync(game, `${text}\nexport <b>`);
  const { status } = await sametick(['report', path, '--out', out]);
  writeFileSync(game, text);
  expect(status).toBe(2);
  expect(readFileSync(looked.report, 'utf8')).toMatch(/>failed<.*No check could run: cannot build/s);
});

test("in a game's own tests, a failed check rejects", async () => {
  await expect(explore(yardFile(yard, 'walled in'), { until: 'stuck', ticks: 50_000 })).rejects.toThrow(
    CheckError,
  );
});
