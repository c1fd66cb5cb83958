import { appendFileSync, copyFileSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { digestOf, writeModule } from './module.js';
import { LAYOUT } from './rapier-binary.js';
import { checkLayout, startRapier } from './rapier-checks.js';
import { KINDS } from './rapier-methods.js';
import { readSignatures, type Signatures } from './rapier-signatures.js';
import { patchWasm } from './rapier-wasm.js';

const PACKAGES = {
  simd: 'node_modules/@dimforge/rapier3d-simd-compat',
  scalar: 'node_modules/@dimforge/rapier3d-compat',
};

const NOTICE = `The rapier-* files and the rapier/ folder derive from Rapier 0.21.0 by Dimforge
(@dimforge/rapier3d-simd-compat and @dimforge/rapier3d-compat), under the Apache License 2.0 in RAPIER-LICENSE.

Changes:
- JavaScript: the embedded binary is removed, and the module is wrapped in a function, to give each simulation its own instance.
- WebAssembly: memory.grow is replaced by a call to the host, writes mark their pages, the profiler's clock reads 0,
  the reader of serialised worlds is removed, the search tree, the contact hook and rays at heightfields are opened to the host,
  pairs with the contact hook reuse their contacts, rays hit triangles within a tolerance, and spherical joints report their type.
- Declarations: relative imports have file extensions, and Symbol.dispose is left out.
`;

function wrapGlue(text: string): string {
  const binary = /"[A-Za-z0-9+/=]{100000,}"/g;
  if (text.match(binary)?.length !== 1)
    throw new Error('expected one embedded binary in rapier.cjs; review tools/rapier.ts');
  const body = text
    .replace(binary, '""')
    .replace(/\/\/# sourceMappingURL=.*/, '')
    .replace('"use strict";', '');
  return `function (exports, WebAssembly, FinalizationRegistry) {\n${body}\n}`;
}

/** Node's module rules need an extension on every relative import. */
function copyDeclarations(from: string): void {
  for (const file of readdirSync(from, { recursive: true, encoding: 'utf8' })) {
    if (!file.endsWith('.d.ts') || file.includes('_bg.wasm')) continue;
    const text = readFileSync(`${from}/${file}`, 'utf8').replace(
      /(from |import\()"(\.[^"]*)"/g,
      (_, lead: string, path: string) => {
        const isFolder = /(^|\/)(\.|\.\.|dynamics|geometry|pipeline|control)\/?$/.test(path);
        return `${lead}"${path.replace(/\/$/, '')}${isFolder ? '/index' : ''}.js"`;
      },
    );
    mkdirSync(dirname(`generated/rapier/${file}`), { recursive: true });
    writeFileSync(`generated/rapier/${file}`, text.replaceAll('[Symbol.dispose](): void;', ''));
  }
}

function writeSignatures(signatures: Signatures): void {
  writeModule('rapier-signatures', {
    signatures: ['Record<string, Record<string, string>>', JSON.stringify(signatures)],
  });
  const kinds = Object.keys(KINDS).map((kind) => `'${kind}'`);
  appendFileSync('generated/rapier-signatures.d.ts', `export type Kind = ${kinds.join(' | ')};\n`);
}

export async function writeRapier(): Promise<void> {
  for (const [flavour, folder] of Object.entries(PACKAGES)) {
    const published = readFileSync(`${folder}/dist/rapier_wasm3d_bg.wasm`);
    const glue = wrapGlue(readFileSync(`${folder}/dist/rapier.cjs`, 'utf8'));
    const running = await startRapier(glue, published);
    checkLayout(running);
    if (flavour === 'simd') writeSignatures(readSignatures(`${folder}/dist`, running.rapier));
    const wasm = patchWasm(published);
    writeFileSync(`generated/rapier-${flavour}.wasm`, wasm);
    writeModule(`rapier-${flavour}`, {
      digest: ['string', JSON.stringify(`${flavour} ${digestOf(wasm)}`)],
      glue: ['(exports: object, webAssembly: object, registry: object) => void', glue],
    });
  }
  const literals = Object.entries(LAYOUT).map(([name, value]) => [name, JSON.stringify(value)] as const);
  writeModule('rapier-layout', Object.fromEntries(literals.map(([name, text]) => [name, [text, text]])));
  copyDeclarations(`${PACKAGES.simd}/dist`);
  copyFileSync(`${PACKAGES.simd}/LICENSE`, 'generated/RAPIER-LICENSE');
  writeFileSync('generated/NOTICE', NOTICE);
}
