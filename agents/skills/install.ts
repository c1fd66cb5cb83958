import { lstat, readdir, readFile, rm, rmdir } from 'node:fs/promises';
import { homedir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { writeAtomically } from '../../bindings/node/files.js';
import { digest } from '../../kernel/data/hasher.js';
import { readSkill, shippedSkills } from './shipped.js';

const FOLDERS = { claude: '.claude/skills', codex: '.agents/skills' };

interface InstallOptions {
  readonly agent: readonly (keyof typeof FOLDERS)[];
  readonly project: string;
  readonly user?: boolean | undefined;
  readonly force?: boolean | undefined;
  readonly prune?: boolean | undefined;
}

export interface Installed {
  readonly path: string;
  readonly outcome: 'written' | 'current' | 'removed' | 'edited' | 'foreign';
}

// Each file carries its own receipt, so no record can fall out of step with it. The name in it marks a copy in another folder as not ours.
const receipt = (name: string, body: string) =>
  `<!-- sametick skills install: ${name} ${digest([body])} -->\n`;
const RECEIPT = /^<!-- sametick skills install: (\S+) \w+ -->\n?/m;

async function inspect(
  path: string,
  name: string,
): Promise<{ state: 'absent' | 'foreign' | 'edited' | 'untouched'; body?: string }> {
  const info = await lstat(path).catch((error: NodeJS.ErrnoException) => error.code);
  if (info === 'ENOENT') return { state: 'absent' };
  if (typeof info !== 'object' || !info.isFile()) return { state: 'foreign' };
  const text = new TextDecoder().decode(await readFile(path)).replaceAll('\r\n', '\n');
  if (RECEIPT.exec(text)?.[1] !== name) return { state: 'foreign' };
  const body = text.replace(RECEIPT, '');
  return { state: text.includes(receipt(name, body).trimEnd()) ? 'untouched' : 'edited', body };
}

async function installOne(path: string, name: string, force: boolean): Promise<Installed['outcome']> {
  const [{ state, body }, shipped] = await Promise.all([inspect(path, name), readSkill(name)]);
  if (state === 'foreign' || (state === 'edited' && !force)) return state;
  if (state === 'untouched' && body === shipped) return 'current';
  await writeAtomically(path, shipped + receipt(name, shipped));
  return 'written';
}

async function pruneOne(
  path: string,
  name: string,
  force: boolean,
): Promise<Installed['outcome'] | undefined> {
  const { state } = await inspect(path, name);
  if (state === 'absent' || state === 'foreign') return undefined;
  if (state === 'edited' && !force) return state;
  await rm(path);
  // A folder that holds anything else stays.
  await rmdir(dirname(path)).catch(() => {});
  return 'removed';
}

export async function installSkills({
  agent,
  project,
  user,
  force = false,
  prune,
}: InstallOptions): Promise<Installed[]> {
  const shipped = await shippedSkills();
  const files: Installed[] = [];
  for (const host of new Set(agent)) {
    const folder = resolve(user ? homedir() : project, FOLDERS[host]);
    const visit = async (name: string, action: typeof pruneOne) => {
      const path = join(folder, name, 'SKILL.md');
      const outcome = await action(path, name, force);
      if (outcome) files.push({ path, outcome });
    };
    for (const name of shipped) await visit(name, installOne);
    if (prune)
      for (const name of await readdir(folder)) if (!shipped.includes(name)) await visit(name, pruneOne);
  }
  return files;
}
