import { z } from 'zod';
import { REPORTED_CHECKS } from '../checks/report/checks.js';
import { chromeArgument, outArgument, projectArgument } from './arguments.js';
import { defineCommand } from './command.js';
import { formatResult, table } from './format.js';

export const report = defineCommand({
  name: 'report',
  summary: 'run playtest, explore, contract, look and budget, and write one HTML page of the evidence',
  positional: ['project'],
  args: z.object({
    project: projectArgument,
    only: z
      .array(z.enum(REPORTED_CHECKS))
      .optional()
      .describe(`run only these, and show the last evidence of the rest (${REPORTED_CHECKS.join(', ')})`),
    collect: z.boolean().optional().describe('run nothing: show the last evidence, and whether it is stale'),
    browser: chromeArgument,
    out: outArgument,
  }),
  async run({ project, only, collect, ...options }, { progress }) {
    const { report } = await import('../checks/report/report.js');
    return report(project, { ...options, only: collect ? [] : only, progress });
  },
  format: (result) =>
    formatResult(
      result,
      table([['check', 'result'], ...result.checks.map(({ check, status }) => [check, status])]),
      `report: ${result.report}`,
    ),
});
