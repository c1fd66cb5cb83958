import { z } from 'zod';
import { chromeArgument, outArgument, projectArgument, watchedTapeArgument } from './arguments.js';
import { defineCommand } from './command.js';
import { formatResult, table } from './format.js';

export const look = defineCommand({
  name: 'look',
  summary:
    'take pictures at exact ticks of a tape, compare them with baselines, and name objects that are never visible',
  positional: ['project'],
  args: z.object({
    project: projectArgument,
    tape: watchedTapeArgument,
    ticks: z
      .array(z.int().min(0))
      .min(1)
      .max(100)
      .optional()
      .describe('when to look (default: where there are baselines, else four times)'),
    update: z
      .boolean()
      .optional()
      .describe("keep these pictures as the baselines, in the project's pictures folder"),
    webgpu: z
      .boolean()
      .optional()
      .describe('fail unless the page has a WebGPU path to compare with its WebGL one'),
    browser: chromeArgument,
    out: outArgument,
  }),
  async run({ project, ...options }, { progress }) {
    const { look } = await import('../test.js');
    return look(project, { ...options, progress, throws: false });
  },
  format: (result) =>
    formatResult(
      result,
      table([
        ['tick', 'result', 'worst tile', 'against WebGPU', 'picture'],
        ...result.captures.map(({ tick, outcome, baseline, webgpu, screenshot }) => [
          tick,
          outcome,
          baseline?.worst.toFixed(1) ?? '-',
          webgpu?.worst.toFixed(1) ?? '-',
          screenshot ?? '-',
        ]),
      ]),
      `renderer: ${result.renderer}`,
    ),
  pictures: ({ captures }) => [
    ...captures.flatMap(({ baseline, webgpu }) => baseline?.heatMap ?? webgpu?.heatMap ?? []),
    ...captures.flatMap(({ screenshot }) => screenshot ?? []),
  ],
});
