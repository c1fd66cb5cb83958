// Runs the titled examples of the pages on libraries, buffers and saves.
import { describe, expect, test } from 'vitest';
import { examplesOf } from '../gameplay/examples.js';

describe.each(['libraries', 'buffers', 'saves'])('docs/%s.md', (page) => {
  const { examples, runExample, checkTypes } = examplesOf(`docs/${page}.md`);

  test.each(examples)('$path does what the manual says', runExample);

  test('its examples pass the type checker', async () => {
    expect(await checkTypes()).toMatchObject({ status: 0, stdout: '' });
  });
});
