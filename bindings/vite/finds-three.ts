import { createRequire } from 'node:module';
import { join } from 'node:path';

/** Whether a file in this folder can import three.js. Some package managers install no peers. */
export function findsThree(folder: string): boolean {
  try {
    createRequire(join(folder, 'package.json')).resolve('three');
    return true;
  } catch {
    return false;
  }
}
