// The build's checks of Rapier, each with a change that must stop it.
import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { glue } from '../../generated/rapier-simd.js';
import { CLOCK_IMPORTS, LAYOUT } from '../../tools/rapier-binary.js';
import { checkLayout, startRapier } from '../../tools/rapier-checks.js';
import { readSignatures } from '../../tools/rapier-signatures.js';
import { checkImports } from '../../tools/rapier-wasm.js';

const published = readFileSync('node_modules/@dimforge/rapier3d-simd-compat/dist/rapier_wasm3d_bg.wasm');
const running = await startRapier(String(glue), published);

test.each(
  ['BODY_SET', 'BODY', 'ISLANDS', 'MULTIBODY_SET', 'RAW_SHAPE'].flatMap((struct) =>
    Object.keys(LAYOUT[struct]).map((field) => [struct, field]),
  ),
)('the build stops if %s.%s has moved', (struct, field) => {
  const moved = { ...LAYOUT, [struct]: { ...LAYOUT[struct], [field]: LAYOUT[struct][field] + 1 } };
  expect(() => checkLayout(running, moved)).toThrow(/correct LAYOUT/);
});

test('the build stops if a clock import is missing, or an import is new', () => {
  const clock = CLOCK_IMPORTS.map((name) => `__wbg_${name}_0123456789abcdef`);
  expect(() => checkImports(clock)).not.toThrow();
  expect(() => checkImports(clock.slice(1))).toThrow(/no longer has the clock import now/);
  expect(() => checkImports([...clock, '__wbg_random_0123456789abcdef'])).toThrow(/new import, random/);
});

test('the build stops if Rapier has a method that is not classified', () => {
  const folder = 'node_modules/@dimforge/rapier3d-simd-compat/dist';
  expect(readSignatures(folder, running.rapier).RigidBody.setLinvel).toBe('write vel:Vector wakeUp:boolean');
  class Fluid {
    pour() {}
  }
  expect(() => readSignatures(folder, { ...running.rapier, Fluid })).toThrow(/classify Fluid.pour/);
});
