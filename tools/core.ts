import { readFileSync } from 'node:fs';
import { main } from 'assemblyscript/asc';
import { digestOf, writeModule } from './module.js';

/** The core is embedded as text because exact maths is needed at import, before anything can be fetched. */
export async function writeCore(): Promise<void> {
  const outFile = '.build/core.wasm';
  const { error } = await main(['--config', 'asconfig.json', '--outFile', outFile], { stderr: process.stderr });
  if (error) throw error;
  const bytes = readFileSync(outFile);
  writeModule('core', {
    base64: ['string', JSON.stringify(bytes.toString('base64'))],
    digest: ['string', JSON.stringify(digestOf(bytes))],
  });
}
