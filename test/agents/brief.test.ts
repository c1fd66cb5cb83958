import { expect, test } from 'vitest';
import { readBrief } from '../../dist/agents/director/brief.js';
import { scratchFolder } from '../support/cli.js';

const folder = scratchFolder();
const REST = '## Controls\nDrag.\n## Win\nThree holes.\n## Lose\nTen strokes.\n## Look\nGreen.\n';

async function featuresOf(list, lineEnd = '\n') {
  const text = `# Golf\n## Goal\nPutt.\n## Features\n${list}\n${REST}## Later\n- Bridge: not yet\n`;
  folder.write('director/brief.md', text.replaceAll('\n', lineEnd));
  const { features, problems } = await readBrief(folder.path);
  expect(problems).toEqual([]);
  return features.map(({ name }) => name);
}

test.each([
  ['a no-break space', '- Windmill: turns\n-\u00a0Seesaw: tips'],
  ['other bullets', '• Windmill: turns\n– Seesaw: tips'],
  ['no space after the dash', '- Windmill: turns\n-Seesaw: tips'],
  ['a stray space', '- Windmill: turns\n - Seesaw: tips'],
  ['an indented list', '  1. Windmill: turns\n  2. Seesaw: tips'],
  ['lesser headings', '- Windmill: turns\n### Second hole\n- Seesaw: tips'],
  ['details, prose and a rule', '**It has:**\n- **Windmill**: turns\n  - slowly\n\t- always\n- Seesaw\n---'],
])('no feature of a brief is lost with %s', async (_, list) => {
  expect(await featuresOf(list)).toEqual(['windmill', 'seesaw']);
});

test.each(['\r\n', '\r'])('lines may end in %j', async (lineEnd) => {
  expect(await featuresOf('- Windmill: turns\n- Seesaw: tips', lineEnd)).toEqual(['windmill', 'seesaw']);
});
