import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { sametick, scratchFolder } from '../support/cli.js';

const CHECKS = ['playtest-desktop', 'playtest-phone', 'explore', 'contract', 'look', 'budget'];
const templates = readdirSync('scaffold', { withFileTypes: true })
  .filter((entry) => entry.isDirectory() && entry.name !== 'common')
  .map((entry) => entry.name);
const scratch = scratchFolder();

test.each(templates)('the %s template passes every playing check', async (name) => {
  const out = join(scratch.path, name);
  const { json } = await sametick(['report', `scaffold/${name}`, '--out', out, '--json'], {
    env: { SAMETICK_LOCKS: join(out, 'locks') },
  });
  expect(json.problems).toEqual([]);
  // A template comes with no baselines.
  expect(json.checks).toMatchObject(
    CHECKS.map((check) => ({ check, status: check === 'look' ? 'incomplete' : 'passed' })),
  );
});
