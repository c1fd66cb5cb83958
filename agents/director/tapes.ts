import { readdir } from 'node:fs/promises';
import { join } from 'node:path';

export async function tapesIn(project: string): Promise<string[]> {
  const names = await readdir(join(project, 'tapes'), { recursive: true }).catch(() => []);
  return names
    .filter((name) => /\.(json|tape)$/.test(name))
    .sort()
    .map((name) => join(project, 'tapes', name));
}
