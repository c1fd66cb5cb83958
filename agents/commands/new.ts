import { z } from 'zod';
import { listTemplates } from '../project/new/templates.js';
import { defineCommand } from './command.js';

const choices = listTemplates().map(({ name, summary }) => `${name} (${summary})`);

/** cmd.exe takes only double quotes, and no name on Windows holds one. */
function quote(path: string): string {
  if (/^[\w./-]+$/.test(path)) return path;
  return process.platform === 'win32' ? `"${path}"` : `'${path.replaceAll("'", "'\\''")}'`;
}

export const newProject = defineCommand({
  name: 'new',
  summary: 'make a project from a template, with tapes, tests and a CI workflow',
  positional: ['folder'],
  args: z.object({
    folder: z.string().min(1).describe('where the project goes; no file there is overwritten'),
    template: z.string().default('starter').describe(choices.join('; ')),
    sametick: z
      .string()
      .min(1)
      .optional()
      .describe(
        'the version, tarball or git URL of sametick to depend on (default: this copy, packed into vendor/)',
      ),
  }),
  async run({ folder, template, sametick }) {
    const { createProject } = await import('../project/new/create.js');
    return { ok: true, ...(await createProject(folder, template, sametick)) };
  },
  format({ folder, title, files }) {
    return `Made ${title} in ${folder} (${files.length} files). Next:\n\n  cd ${quote(folder)}\n  npm install\n  npm run dev`;
  },
});
