// The scene, the kernel and both binaries as one minified script that any engine can run.
import { readFile } from 'node:fs/promises';
import { resolve } from 'node:path';
import { rolldown } from 'rolldown';
import { FACTORY_PARAMETERS } from '#dist/bindings/node/bundle.js';
import type { GameFile } from '#dist/bindings/node/game-file.js';

const own = (path: string) => JSON.stringify(resolve(path));
const base64 = (bytes: Uint8Array) => `fromBase64(${JSON.stringify(Buffer.from(bytes).toString('base64'))})`;

/** JavaScriptCore's shell has no console, which XState looks for, and cannot encode or decode UTF-8. */
const SHELL = `globalThis.console ??= { log: print };
globalThis.TextEncoder ??= class { encode = (text) => Uint8Array.from(unescape(encodeURIComponent(text)), (char) => char.charCodeAt(0)) };
globalThis.TextDecoder ??= class { decode = (bytes = []) => decodeURIComponent(escape(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(''))) };`;

/** It sets `globalThis.result` to a promise of `matchingTicks`. */
export async function matrixScript(file: GameFile, tape: unknown): Promise<string> {
  const assets = await Promise.all(
    Object.keys(file.game.assets).map(async (name) => `${name}: ${base64(await file.readAsset(name))}`),
  );
  const entry = `import * as flavour from ${own('generated/rapier-simd.js')};
import { fromBase64 } from ${own('dist/kernel/data/base64.js')};
import { evaluateGame } from ${own('dist/kernel/game/game-module.js')};
import { PhysicsBuild } from ${own('dist/kernel/physics/build.js')};
import { load } from ${own('dist/kernel/timeline/start.js')};
import { matchingTicks } from ${own('.build/bench/determinism/matrix.js')};
function factory(${FACTORY_PARAMETERS}) {\n${file.bundle.code}\n}
const assets = { ${assets} };
const source = { digest: '', readAsset: async (name) => assets[name] };
globalThis.result = WebAssembly.compile(${base64(await readFile('generated/rapier-simd.wasm'))}).then((module) => {
  const physics = new PhysicsBuild(flavour, module);
  return matchingTicks(() => load(evaluateGame(factory, source).default, { loadPhysics: async () => physics }), ${JSON.stringify(tape)});
});`;
  const plugin = {
    name: 'entry',
    resolveId: (id: string) => (id === 'entry' ? id : null),
    load: (id: string) => (id === 'entry' ? entry : null),
  };
  const build = await rolldown({ input: 'entry', platform: 'browser', plugins: [plugin] });
  const { output } = await build.generate({ format: 'iife', minify: true, strict: true });
  await build.close();
  return `${SHELL}\n${output[0].code}`;
}
