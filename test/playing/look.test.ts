import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { budget, look } from 'sametick/test';
import { beforeAll, expect, test } from 'vitest';
import {
  comparePictures,
  decodePicture,
  isBlank,
  MAX_TILE_DIFFERENCE,
} from '../../dist/agents/checks/look/compare.js';

import { yardProject } from './support.js';

const { out, path, tapeWith, write } = await yardProject();
const lookAt = (fault, options) => look(path, { out, throws: false, tape: tapeWith(fault), ...options });
const baseline = join(path, 'pictures/walk/20.png');

beforeAll(async () => expect((await lookAt('none', { ticks: [20], update: true })).problems).toEqual([]));

test('a second run gives the very same picture', async () => {
  expect(await lookAt('none')).toMatchObject({
    ok: true,
    unseen: [],
    captures: [{ tick: 20, outcome: 'matches', baseline: { worst: 0 } }],
  });
});

test('a tape that no longer does what it claims fails, though its picture is the same', async () => {
  const claims = [
    { tick: 7, path: 'won', op: '==', value: false },
    { tick: 29, path: 'won', op: '==', value: true },
  ];
  const tape = write('.tapes/claims/walk.json', {
    ...JSON.parse(readFileSync(tapeWith('none'), 'utf8')),
    expect: claims,
  });
  expect(await lookAt('none', { tape })).toMatchObject({
    captures: [{ outcome: 'matches' }],
    problems: [expect.stringMatching(/tick 29: .*won/)],
  });
});

test('one small object recoloured fails, and the heat map shows where', async () => {
  const { ok, captures } = await lookAt('recoloured');
  expect([ok, captures[0].outcome]).toEqual([false, 'differs']);
  const { data } = decodePicture(readFileSync(captures[0].baseline.heatMap));
  const hot = data.filter((value, at) => at % 4 === 0 && value === 255 && data[at + 2] === 0).length;
  expect(hot).toBeGreaterThan(10);
  expect(hot).toBeLessThan(150);
});

test('noise of one level in each channel passes, on any colour', () => {
  const picture = decodePicture(readFileSync(baseline));
  const noisy = {
    ...picture,
    data: picture.data.map((value, at) =>
      at % 4 === 3 ? value : Math.max(0, Math.min(255, value + ((at * 2654435761) % 3) - 1)),
    ),
  };
  expect(comparePictures(noisy, picture).worst).toBeGreaterThan(0);
  expect(comparePictures(noisy, picture).worst).toBeLessThan(MAX_TILE_DIFFERENCE);
  const flat = (rgb) => ({
    width: 8,
    height: 8,
    data: Uint8Array.from({ length: 256 }, (_, at) => rgb[at % 4] ?? 255),
  });
  const three = (item) => fc.tuple(item, item, item);
  // Greys are where one level shows most.
  const colors = fc.oneof(
    three(fc.integer({ min: 1, max: 254 })),
    fc.integer({ min: 1, max: 254 }).map((grey) => [grey, grey, grey]),
  );
  const passes = (rgb, steps) =>
    comparePictures(flat(rgb), flat(rgb.map((value, at) => value + steps[at]))).worst < MAX_TILE_DIFFERENCE;
  fc.assert(fc.property(colors, three(fc.constantFrom(-1, 1)), passes), { seed: 1, numRuns: 3000 });
  expect([isBlank(flat([9, 9, 9])), isBlank(picture)]).toEqual([true, false]);
});

test('objects at the wrong scale fail, and each unseen object has its reason', async () => {
  const { problems, unseen } = await lookAt('wrong scale');
  expect(Object.fromEntries(unseen.map(({ name, why }) => [name, why]))).toEqual({
    gem: 'too small',
    hut: 'surrounds the camera',
    moon: 'behind the camera',
    barn: 'outside the view',
  });
  expect(problems.filter((line) => line.includes('never visible'))).toHaveLength(2);
});

test('a blank canvas is refused, and never becomes a baseline', async () => {
  const before = readFileSync(baseline);
  expect(await lookAt('blank', { update: true })).toMatchObject({
    ok: false,
    captures: [{ outcome: 'blank' }],
  });
  expect([readdirSync(join(baseline, '..')), readFileSync(baseline).equals(before)]).toEqual([
    ['20.png'],
    true,
  ]);
});

test('the WebGL and WebGPU paths are compared', async () => {
  const same = await lookAt('webgpu');
  const different = await lookAt('webgpu differs');
  expect(same).toMatchObject({ webgpu: 'compared', captures: [{ webgpu: { heatMap: null } }] });
  expect(different.problems.join()).toContain('differs from the WebGPU picture');
});

test('sixty large textures are over budget, and named; a project sets its own limits', async () => {
  write('sametick.json', { sametick: 1, budgets: { desktop: { tickMs: 1e6, calls: 3 } } });
  const { ok, problems, lines } = await budget(path, {
    out,
    throws: false,
    tape: tapeWith('textures'),
    profile: 'desktop',
  });
  expect(ok).toBe(false);
  expect(problems).toEqual([
    expect.stringMatching(/draw calls 4 at tick 0 is over 3; the most: floor \(1\)/),
    expect.stringMatching(/texture memory, MB 320 .* is over 256; the most: poster \(320\)/),
  ]);
  const download = lines.find(({ measure }) => measure === 'downloadMB');
  expect([download.value > 0.5, download.offenders[0][0]]).toEqual([true, expect.stringContaining('.wasm')]);
});
