import { z } from 'zod';
import { chromeArgument, outArgument, projectArgument, seedArgument } from './arguments.js';
import { defineCommand } from './command.js';
import { formatResult, table } from './format.js';

const LOCK = {
  made: 'locked now as',
  held: 'lock holds:',
  none: 'not locked, as a keypoint cannot be played as it is written:',
};

export const contract = defineCommand({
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
  async run({ project, ...options }, { progress }) {
    const { contract } = await import('../test.js');
    return contract(project, { ...options, progress, throws: false });
  },
  format: (result) =>
    formatResult(
      result,
      table([
        ['keypoint', 'outcome', 'title'],
        ...result.keypoints.map(({ id, outcome, title }) => [id, outcome, title]),
      ]),
      `${LOCK[result.lock]} ${result.sha256}`,
    ),
});
