// The director's files are the subject here, so these tests use its own readers and writers.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync, statSync, truncateSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { describe, expect, test } from 'vitest';
import { readProgress, send } from '#dist/agents/director/progress.js';
import { readResults } from '#dist/agents/director/results.js';
import { execute, scratchFolder } from '../support/cli.js';
import { edit, skipTo } from './project.js';

const scratch = scratchFolder();
let made = 0;

/** A folder with only the director's files, in a phase. */
async function projectIn(phase) {
  const project = join(scratch.path, String(++made));
  await skipTo(project, phase);
  return {
    project,
    state: async () => (await readProgress(project)).state,
    path: (name) => join(project, name),
  };
}

describe('concurrent and killed writers', () => {
  const module = (name) => JSON.stringify(pathToFileURL(resolve(`dist/agents/director/${name}.js`)));

  test('twenty processes lose no result, and move the phase once', async () => {
    const { project, state } = await projectIn('prototype');
    const seen = await readProgress(project);
    const script = `import { appendResult } from ${module('results')}; import { send } from ${module('progress')};
      const [project, writer] = process.argv.slice(1);
      for (let n = 0; n < 10; n++) await appendResult(project, 'art', { verdict: 'APPROVE', entered: n, digest: writer, note: 'é'.repeat(4000) });
      console.log(Boolean(await send(project, ${JSON.stringify(seen)}, 'PASS', {})));`;
    const writers = await Promise.all(
      Array.from({ length: 20 }, (_, n) =>
        execute(process.execPath, ['--input-type=module', '-e', script, project, `${n}`]),
      ),
    );
    expect(writers.map(({ stdout }) => stdout.trim()).sort()).toEqual([...Array(19).fill('false'), 'true']);
    expect(
      new Set((await readResults(project, 'art')).map(({ digest, entered }) => `${digest} ${entered}`)).size,
    ).toBe(200);
    expect(await send(project, seen, 'FAIL', {})).toBeUndefined();
    expect(await state()).toBe('core-loop');
  });

  test('a killed writer loses nothing that it was told is written', async () => {
    const { project } = await projectIn('brief');
    const script = `import { appendResult } from ${module('results')};
      for (let n = 0; ; n++) { await appendResult(process.argv[1], 'art', { verdict: 'APPROVE', entered: n, digest: '', note: 'é'.repeat(1e5) }); console.log(n); }`;
    const writer = spawn(process.execPath, ['--input-type=module', '-e', script, project]);
    let told = '';
    writer.stdout.on('data', (text) => {
      told += text;
      if (told.includes('5')) writer.kill('SIGKILL');
    });
    await once(writer, 'close');
    const written = (await readResults(project, 'art')).map(({ entered }) => entered);
    expect(written).toEqual(expect.arrayContaining(told.trim().split('\n').map(Number)));
  });

  test('a write cut at any byte keeps the phase, and the next write counts', async () => {
    const { project, path, state } = await projectIn('art');
    const file = path('director/progress.jsonl');
    const [before, kept] = [await readProgress(project), statSync(file).size];
    await send(project, before, 'PASS', { request: 'é😀' });
    const whole = readFileSync(file);
    for (let size = kept; size < whole.length; size++) {
      writeFileSync(file, whole);
      truncateSync(file, size);
      expect(await state()).toBe('art');
      await send(project, before, 'PASS', {});
      expect(await state()).toBe('polish');
    }
  });

  test('a progress file opens with CRLF and a BOM; a lost line or a later version is named', async () => {
    const { path, state } = await projectIn('art');
    const file = path('director/progress.jsonl');
    const text = readFileSync(file, 'utf8');
    writeFileSync(file, `\uFEFF${text.trim().replaceAll('\n', '\r\n')}\r\n`);
    expect(await state()).toBe('art');
    edit(file, '"revision":2,', '"revision":2,,');
    await expect(state()).rejects.toThrow('has lost revision 2');
    writeFileSync(file, `${text}\n{"v":2}`);
    await expect(state()).rejects.toThrow('a later sametick');
  });
});
