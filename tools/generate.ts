// Writes generated/: the compiled core and both Rapier builds. Skipped while their inputs are unchanged.
import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';

const sources = ['assembly', 'tools']
  .flatMap((folder) => readdirSync(folder, { recursive: true }).map((name) => `${folder}/${name}`))
  .filter((file) => file.endsWith('.ts'));
const stamp = [...sources, 'kernel/data/layout.ts', 'asconfig.json', 'package.json']
  .reduce((hash, file) => hash.update(readFileSync(file)), createHash('sha256'))
  .digest('hex');
const stampFile = '.build/generated.stamp';

if (!existsSync('generated') || !existsSync(stampFile) || readFileSync(stampFile, 'utf8') !== stamp) {
  const [{ writeCore }, { writeRapier }] = await Promise.all([import('./core.js'), import('./rapier.js')]);
  rmSync(stampFile, { force: true });
  rmSync('generated', { recursive: true, force: true });
  mkdirSync('generated');
  await writeCore();
  await writeRapier();
  writeFileSync(stampFile, stamp);
}
