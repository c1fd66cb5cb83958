import { z } from 'zod';
import { chromeArgument, outArgument, projectArgument, seedArgument } from './arguments.js';
import { defineOperation } from './command.js';
import { table } from './format.js';
import { closingLines } from './lines.js';

export const contract = defineOperation({
  name: 'contract',
  summary: "play a locked contract's keypoints (state, actions, expectations) on the game's page",
  positional: ['project'],
  args: z.object({
    project: projectArgument,
    file: z.string().optional().describe('the contract (default: contract.json in the project)'),
    relock: z.boolean().optional().describe("accept an edited contract; this is its owner's decision"),
    sha256: z
      .string()
      .optional()
      .describe('the digest that the contract must have, in place of a stored lock'),
    seed: seedArgument,
    browser: chromeArgument,
    out: outArgument,
  }),
  async run({ project, out, ...options }, { progress }) {
    const [{ checkProject }, { checkContract }] = await Promise.all([
      import('../checks/evidence.js'),
      import('../checks/contract/contract.js'),
    ]);
    return checkProject(project, 'contract', out, (opened, folder) =>
      checkContract(opened, folder, { ...options, progress }),
    );
  },
  format: (result) =>
    [
      table([
        ['keypoint', 'outcome', 'title'],
        ...result.keypoints.map(({ id, outcome, title }) => [id, outcome, title]),
      ]),
      `${result.lock === 'made' ? 'locked now as' : 'lock holds:'} ${result.sha256}`,
      ...closingLines(result),
    ].join('\n'),
});
