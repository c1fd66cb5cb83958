// `import.meta.env` and `define`, as constants in the game's bundle.
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { parseEnv } from 'node:util';
import type { ViteSettings } from './settings.js';

export type Env = Readonly<Record<string, unknown>>;

const PREFIX = 'import.meta.env.';

/** What is known without reading any file. */
export function builtInEnv({ mode }: ViteSettings): Env {
  return { MODE: mode, DEV: false, PROD: true, SSR: false, BASE_URL: '/' };
}

/** The variables that a source names. `'*'` stands for a use of the whole object. */
export function envNamesIn(code: string): string[] {
  return [...code.matchAll(/import\.meta\.env\b(?:\??\.(\w+))?/g)].map(([, name]) => name ?? '*');
}

/** Vitest copies its own mode's `.env` files into the process, where they would outrank those of the game's mode. */
async function namesFromVitest(envDir: string | false): Promise<string[]> {
  const { VITEST, MODE = 'test' } = process.env;
  if (!VITEST || !envDir) return [];
  const files = ['.env', '.env.local', `.env.${MODE}`, `.env.${MODE}.local`];
  const texts = await Promise.all(files.map((name) => readFile(join(envDir, name), 'utf8').catch(() => '')));
  return texts.flatMap((text) => Object.keys(parseEnv(text)));
}

/** The built-in variables, with those of the `.env` files and the process. */
export async function wholeEnv(settings: ViteSettings): Promise<Env> {
  const { mode, root, config } = settings;
  const envDir = config ? config.envDir : root;
  const [{ loadEnv }, names] = await Promise.all([import('vite'), namesFromVitest(envDir)]);
  const hidden = Object.entries(process.env).filter(([name]) => names.includes(name));
  for (const [name] of hidden) delete process.env[name];
  try {
    return { ...loadEnv(mode, envDir, config?.envPrefix), ...builtInEnv(settings) };
  } finally {
    Object.assign(process.env, Object.fromEntries(hidden));
  }
}

/** Expressions, and the code that takes their place. */
export function definitions({ config }: ViteSettings, env: Env): Record<string, string> {
  const defined: Record<string, string> = {};
  for (const [name, value] of Object.entries(env))
    if (/^[\w$]+$/.test(name)) defined[PREFIX + name] = JSON.stringify(value);
  for (const [name, value] of Object.entries({ ...config?.define, ...config?.environments.client?.define }))
    defined[name] = typeof value === 'string' ? value : String(JSON.stringify(value));
  const members = Object.keys(defined)
    .filter((name) => name.startsWith(PREFIX))
    .sort()
    .map((name) => `${JSON.stringify(name.slice(PREFIX.length))}: ${defined[name]}`);
  return {
    'process.env.NODE_ENV': '"production"',
    'import.meta.hot': 'undefined',
    'import.meta.env': `{ ${members.join(', ')} }`,
    'import.meta.env.*': 'undefined',
    ...defined,
  };
}
