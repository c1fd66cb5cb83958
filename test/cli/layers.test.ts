import { cpSync } from 'node:fs';
import { resolve } from 'node:path';
import { expect, test } from 'vitest';
import { execute, scratchFolder } from '../support/cli.js';

const folder = scratchFolder();

test('the linter refuses an import against the layers', async () => {
  cpSync('biome.json', `${folder.path}/biome.json`);
  const wrong = {
    'kernel/a.ts': '../bindings/index.js',
    'kernel/b.ts': 'node:fs',
    'bindings/c.ts': '../agents/test.js',
    'scaffold/d.ts': '../kernel/sim.js',
  };
  for (const [file, target] of Object.entries({ ...wrong, 'bindings/right.ts': '../kernel/sim.js' }))
    folder.write(file, `import { x } from '${target}';\n\nx();\n`);
  const { stdout } = await execute(
    resolve('node_modules/.bin/biome'),
    ['lint', '--vcs-enabled=false', '--reporter=github'],
    {
      cwd: folder.path,
    },
  );
  expect([...stdout.matchAll(/file=[^,]*?(\w+\/\w+\.ts)/g)].map(([, file]) => file).sort()).toEqual(
    Object.keys(wrong).sort(),
  );
});
