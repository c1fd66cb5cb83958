import { createHash } from 'node:crypto';
import { writeFileSync } from 'node:fs';

export function digestOf(bytes: Uint8Array): string {
  return createHash('sha256').update(bytes).digest('hex').slice(0, 16);
}

/** Writes an ES module and its declarations from `name: [type, source text]` pairs. */
export function writeModule(name: string, exports: Record<string, [type: string, source: string]>): void {
  const entries = Object.entries(exports);
  writeFileSync(
    `generated/${name}.js`,
    entries.map(([key, [, source]]) => `export const ${key} = ${source};\n`).join(''),
  );
  writeFileSync(
    `generated/${name}.d.ts`,
    entries.map(([key, [type]]) => `export const ${key}: ${type};\n`).join(''),
  );
}
