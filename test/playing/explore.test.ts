import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { PNG } from 'pngjs';
import { explore, replay } from 'sametick/test';
import { expect, test } from 'vitest';

import { sametick, scratchFolder } from '../support/cli.js';
import { yardFile } from './support.js';

const folder = scratchFolder();

async function search(fault, options, playing) {
  const file = yardFile(folder, fault, playing);
  const result = await explore(file, {
    out: join(folder.path, fault),
    throws: false,
    ticks: 150_000,
    ...options,
  });
  const finding = result.findings.find(({ kind }) => kind === options.until) ?? result.findings[0];
  return { result, finding, replayed: finding && (await replay(finding.tape, file, { throws: false })) };
}

test('a sound game has a win and no fault, the same on every run, and a map', async () => {
  const { result, replayed } = await search('none', { ticks: 20_000 });
  const again = await search('none', { ticks: 20_000 });
  expect(result).toMatchObject({ ok: true, won: true, findings: [{ kind: 'win' }] });
  expect(result.warnings).toEqual([expect.stringContaining('the policy "lean" was left out')]);
  expect(replayed).toMatchObject({ ok: true, compared: result.findings[0].ticks });
  expect(again.result.findings).toEqual(result.findings);
  const { data } = PNG.sync.read(readFileSync(result.map));
  expect(new Set(new Uint32Array(Uint8Array.from(data).buffer)).size).toBeGreaterThan(4);
});

test('a crash on a rare input is found, and shrunk to a tape that throws', async () => {
  const { result, finding, replayed } = await search('rare crash', { until: 'crash' });
  expect(result.ok).toBe(false);
  expect(finding.stack).toMatch(/yard\.ts:\d+/);
  expect(replayed.error).toMatchObject({
    tick: finding.ticks - 1,
    message: expect.stringContaining('the dash has no target'),
  });
  expect(finding.ticks).toBeLessThan(Math.min(150, finding.foundTicks));
  expect(JSON.parse(readFileSync(finding.tape, 'utf8')).inputs.length).toBeLessThanOrEqual(4);
});

test('a hole in the floor is a fall, and its tape fails until the hole is fixed', async () => {
  const { finding, replayed } = await search('hole', { until: 'fall' });
  expect(finding.kind).toBe('fall');
  expect(replayed.problems.join()).toMatch(/expected player\.y >= -20/);
});

test('a hole behind a respawn is found where a floor is declared', async () => {
  const { finding } = await search(
    'hole, and a respawn',
    { until: 'hole' },
    { floors: [{ x: [-9, 9], z: [-9, 9], y: 0 }] },
  );
  expect(finding.kind).toBe('hole');
  expect(Math.min(finding.at.x, finding.at.z)).toBeGreaterThan(6);
});

test.each(['walled in', 'dead input'])('%s: the player is stuck from the start', async (fault) => {
  expect((await search(fault, { until: 'stuck' })).finding).toMatchObject({ kind: 'stuck', ticks: 0 });
});

test('a place with no way out is found', async () => {
  const { finding, replayed } = await search('tar pit', { until: 'stuck' });
  expect(finding.kind).toBe('stuck');
  expect(Math.max(finding.at.x, finding.at.z)).toBeLessThan(-6);
  expect(replayed.compared).toBe(finding.ticks);
});

test('a broken invariant is named, and hides no other finding', async () => {
  expect((await search('lives run out', { until: 'invariant' })).finding.message).toContain(
    '"lives are never negative"',
  );
  const { result } = await search('born in debt', { until: 'win' });
  expect(result.findings).toMatchObject([{ kind: 'invariant', ticks: 0 }, { kind: 'win' }]);
});

test('an unreachable goal exits 1, though a test command could win', async () => {
  const { status, json } = await sametick([
    'explore',
    yardFile(folder, 'unreachable goal'),
    '--ticks',
    '20000',
    '--json',
  ]);
  expect({ status, won: json.won, kinds: json.findings.map(({ kind }) => kind) }).toEqual({
    status: 1,
    won: false,
    kinds: ['no-win'],
  });
});

test('commands are tried with arguments from their schema', async () => {
  const file = folder.write(
    'shop.ts',
    `import { command, defineGame } from 'sametick';
     export default defineGame({ name: 'shop', physics: false, commands: { buy: command({ shelf: 'u8' }) }, tick() {},
       onCommand: { buy(_, { shelf }) { if (shelf === 255) throw new Error('no such shelf'); } } });`,
  );
  const { findings, map } = await explore(file, { throws: false, ticks: 50_000, until: 'crash' });
  expect({ findings, map }).toMatchObject({ findings: [{ kind: 'crash', ticks: 1 }], map: null });
});

test('a misspelt key in playing is refused', async () => {
  await expect(search('slip', {}, { invariant: {} })).rejects.toThrow(
    /unknown key in the export `playing` "invariant"/,
  );
});

test('what follows world.end is neither a win nor a fault, and ends an order', async () => {
  const file = folder.write(
    'ended.ts',
    `import { defineGame, stick } from 'sametick';
     export default defineGame({ name: 'ended', physics: false, input: { move: stick() },
       tick(world) { if (world.tick === 20) world.end({}); },
       observe: ({ tick }) => ({ won: tick > 100, player: { x: 0, y: tick > 60 ? -99 : 0, z: 0 } }) });`,
  );
  const { findings } = await explore(file, { throws: false, ticks: 2000 });
  expect(findings.map(({ kind }) => kind)).toEqual(['no-win']);
  const { json } = await sametick(['order', file, '--orders', '{"order":"goto","to":[9,9]}', '--json']);
  expect(json.reports).toMatchObject([
    { outcome: 'failed', ticks: 21, reason: expect.stringContaining('world.end') },
  ]);
});
