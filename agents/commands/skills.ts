import { z } from 'zod';
import { defineCommand } from './command.js';
import { table } from './format.js';

const OUTCOMES = {
  written: 'written',
  current: 'up to date',
  removed: 'removed',
  edited: 'kept: you edited it; --force discards your edits',
  foreign: 'kept: sametick did not write it; move it away to get the skill',
};

export const skillsInstall = defineCommand({
  name: 'skills install',
  summary: 'install the skills for Claude Code and Codex; files that it did not write are never touched',
  mcp: false,
  args: z.object({
    agent: z
      .array(z.enum(['claude', 'codex']))
      .min(1)
      .default(['claude', 'codex'])
      .describe('claude (.claude/skills), codex (.agents/skills) or both'),
    project: z.string().default('.').describe("the project's folder"),
    user: z.boolean().optional().describe('install in your home folder, for every project'),
    force: z.boolean().optional().describe('also replace or prune installed skills that were edited since'),
    prune: z.boolean().optional().describe('remove installed skills that this version no longer has'),
  }),
  async run(options) {
    return { ok: true, files: await (await import('../skills/install.js')).installSkills(options) };
  },
  format: ({ files }) => table(files.map(({ path, outcome }) => [path, OUTCOMES[outcome]])),
});
