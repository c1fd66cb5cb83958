// test/fixtures/director-1 was written by the director of release 0.1.0, in its starter project.
import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { sametick, scratchFolder } from '../support/cli.js';
import { direct, scores, skipTo, starterProject } from './project.js';

const scratch = scratchFolder();

test('a build that an earlier release began goes on, with its contract and its lock', async () => {
  const project = await starterProject(join(scratch.path, 'game'));
  cpSync('test/fixtures/director-1', project, { recursive: true });
  const locked = '62bf9e83c43535bc5c0bba7dd484d358257bcc6c65505a6abec5dabb1ee9f3f4';
  expect((await sametick(['contract', project, '--sha256', 'another'])).stderr).toContain(locked);
  expect(await direct(project, 'next')).toMatch(/^Phase: core-loop.*it can be won \(tapes\/win.json\)/s);
  expect(await direct(project, 'gate')).toMatch(/^\[CORE-LOOP\]: APPROVE.*contract: APPROVE.*Now: art/s);
  await skipTo(project, 'released');
  expect(await direct(project, 'start', 'a slower sweeper')).toMatch(/^Phase: patch/);
});

// test/fixtures/scorecard-1.jsonl was written by that release's scorecard, for these two files.
test("an earlier release's scores count until the game changes", async () => {
  const project = join(scratch.path, 'scored');
  scratch.write('scored/src/game.ts', 'export default {};\n');
  scratch.write('scored/.sametick/director/picture-1.png', 'a picture');
  cpSync('test/fixtures/scorecard-1.jsonl', join(project, 'director/results/scorecard.jsonl'));
  await skipTo(project, 'polish');
  expect(await direct(project, 'gate')).toMatch(
    /hero is 1, below 2 \(model-labelled, by a script\).*Now: art/s,
  );
  expect(await direct(project, 'score', ...scores(3))).toContain('at or above the pass mark');
  scratch.write('scored/src/game.ts', 'export default { edited: true };\n');
  expect(await direct(project, 'gate')).toContain('the scores are stale: the game changed since');
});
