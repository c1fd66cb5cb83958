// npm run bench:templates: every playing check on every template, with the time that each template's report takes.
import { spawnSync } from 'node:child_process';
import { listTemplates } from '#dist/agents/project/new/templates.js';

for (const { name } of listTemplates()) {
  const out = `.sametick/bench/${name}`;
  const env = { ...process.env, SAMETICK_LOCKS: `${out}/locks` };
  const began = performance.now();
  const args = ['dist/agents/cli/main.js', 'report', `scaffold/${name}`, '--out', out];
  const { status } = spawnSync(process.execPath, args, { env, stdio: ['ignore', 'inherit', 'inherit'] });
  console.log(
    `${name}: ${status === 0 ? 'passes' : 'FAILS'}, in ${Math.round((performance.now() - began) / 1000)} s\n`,
  );
  if (status !== 0) process.exitCode = 1;
}
