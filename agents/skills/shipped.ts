import { readdir } from 'node:fs/promises';
import { join } from 'node:path';
import { PACKAGE_ROOT, readText } from '../../bindings/node/files.js';

const FOLDER = join(PACKAGE_ROOT, 'agents/skills');

export async function shippedSkills(): Promise<string[]> {
  return (await readdir(FOLDER, { withFileTypes: true }))
    .flatMap((entry) => (entry.isDirectory() ? [entry.name] : []))
    .sort();
}

export const skillPath = (name: string): string => join(FOLDER, name, 'SKILL.md');

export async function readSkill(name: string): Promise<string> {
  return (await readText(skillPath(name))).replaceAll('\r\n', '\n');
}
