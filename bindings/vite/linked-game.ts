// The source text that takes the place of the package's stand-in files.
import { stat } from 'node:fs/promises';
import { join } from 'node:path';
import type { SourceMap } from 'rolldown';
import { normalizePath } from 'vite';
import { describe, type Game } from '../../kernel/game/game.js';
import { FACTORY_PARAMETERS } from '../node/bundle.js';
import { PACKAGE_ROOT } from '../node/files.js';
import type { GameFile } from '../node/game-file.js';

const text = JSON.stringify;

const own = (path: string) => normalizePath(join(PACKAGE_ROOT, 'dist/bindings', path));

export const STAND_INS = {
  game: own('worker/game.js'),
  flavours: own('page/flavours.js'),
  inline: own('page/inline.js'),
  extensions: own('page/extensions.js'),
};

/** For worker/game.js. `publish` gives an expression for the URL of some bytes. */
export async function linkedGameModule(
  file: GameFile,
  publish: (name: string, bytes: Uint8Array) => string,
): Promise<{ code: string; map: string }> {
  const { bundle, game } = file;
  const assets = await Promise.all(
    Object.keys(game.assets).map(async (name) => [name, await file.readAsset(name)] as const),
  );
  const wasmBytes = game.physics
    ? (await stat(join(PACKAGE_ROOT, `generated/rapier-${game.physics}.wasm`))).size
    : 0;
  const code = `function factory(${FACTORY_PARAMETERS}) {
${bundle.code}
}
${game.physics ? `import { loadPhysics } from './rapier-${game.physics}.js';` : 'const loadPhysics = undefined;'}
export const linkedGame = () => ({
  factory,
  loadPhysics,
  digest: ${text(bundle.digest)},
  downloadBytes: ${assets.reduce((sum, [, bytes]) => sum + bytes.length, wasmBytes)},
  assetUrls: { ${assets.map(([name, bytes]) => `[${text(name)}]: ${publish(name, bytes)}`)} },
});
`;
  const map = JSON.parse(bundle.map) as SourceMap;
  // The bundle starts one line down.
  return { code, map: text({ ...map, mappings: `;${map.mappings}` }) };
}

/** For page/flavours.js. */
export function flavoursModule({ game: { physics } }: GameFile): string {
  return `export const flavours = { ${physics ? `${physics}: () => import('../worker/rapier-${physics}.js')` : ''} };`;
}

/** For page/inline.js. */
export const INLINE_MODULE = `export const createInlineHost = async () => (await import('../worker/inline.js')).createHost();`;

/** For page/extensions.js. `devtools` has no game while that does not build. */
export function extensionsModule(
  devtools: { project: string; game?: Game } | undefined,
  testHooks: boolean,
): string {
  let code = 'export const extensions = [];';
  if (devtools)
    code += `
import { devtools } from '../devtools/index.js';
extensions.push(devtools({ hot: import.meta.hot, base: import.meta.env.BASE_URL, project: ${text(devtools.project)}, game: ${text(devtools.game && describe(devtools.game))} }));`;
  if (testHooks)
    code += `
import { testHooks } from '../test-hooks/index.js';
extensions.push(testHooks);`;
  return code;
}

/** For the game file itself under Vitest, so that a test's game is the one that ships. */
export function nodeModule({ bundle }: GameFile): string {
  const named = bundle.exports.filter((name) => name !== 'default');
  return `import { GameFile } from ${text(own('node/game-file.js'))};
const loaded = new GameFile(${text(bundle)}).evaluate();
export default loaded.default;
export const { ${named} } = loaded;
`;
}
