import { readFileSync } from 'node:fs';
import { main } from 'assemblyscript/asc';
import { digestOf, writeModule } from './module.js';

/**
 * Each module is embedded as text: exact maths is needed at import, before anything can be fetched. Hex keeps the
 * bytes aligned, and so compresses better than base64.
 */
export async function writeCore(): Promise<void> {
  for (const [name, entry] of Object.entries({
    core: 'assembly/index.ts',
    'page-core': 'assembly/page/index.ts',
  })) {
    const outFile = `.build/${name}.wasm`;
    const { error } = await main([entry, '--config', 'asconfig.json', '--outFile', outFile], {
      stderr: process.stderr,
    });
    if (error) throw error;
    const bytes = readFileSync(outFile);
    writeModule(name, {
      hex: ['string', JSON.stringify(bytes.toString('hex'))],
      digest: ['string', JSON.stringify(digestOf(bytes))],
    });
  }
}
