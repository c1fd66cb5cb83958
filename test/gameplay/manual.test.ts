// Runs each titled example of docs/physics.md.
import { expect, test } from 'vitest';
import { examplesOf } from './examples.js';

const { examples, runExample, checkTypes } = examplesOf('docs/physics.md');

test.each(examples)('$path does what the manual says', runExample);

test('a wrong claim is caught', async () => {
  const { text } = examples.find(({ path }) => path === 'plant.ts');
  await expect(runExample({ path: 'wrong.ts', text: text.replace('3.0', '3.1') })).rejects.toThrow(
    'deeply equal',
  );
});

test('the examples pass the type checker', async () => {
  expect(await checkTypes()).toMatchObject({ status: 0, stdout: '' });
});
