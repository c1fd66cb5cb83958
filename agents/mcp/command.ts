import { z } from 'zod';
import { defineCommand } from '../commands/command.js';

export const mcp = defineCommand({
  name: 'mcp',
  summary:
    'serve a paused game page and these commands to a coding agent, over MCP on standard input and output',
  mcp: false,
  args: z.object({
    timeout: z
      .number()
      .positive()
      .max(3600)
      .default(120)
      .describe('the seconds that a call to the open page may take'),
  }),
  async run({ timeout }) {
    await (await import('./server.js')).serveMcp(timeout);
    return { ok: true };
  },
  format: () => '',
});
