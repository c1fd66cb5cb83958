import { readdirSync, readFileSync } from 'node:fs';
import { dirname, join, relative, sep } from 'node:path';
import { expect, test } from 'vitest';
import { scratchFolder } from '../support/cli.js';

const scratch = scratchFolder();

/** For each folder under `root`, the folders beside it that it imports. Loose files count as their parent. */
function folderImports(root) {
  const graph = new Map();
  for (const file of readdirSync(root, { recursive: true }).filter((name) => /\.tsx?$/.test(name)))
    for (const [, path] of readFileSync(join(root, file), 'utf8').matchAll(
      /(?:from |import[ (])'(\.[^']+)'/g,
    )) {
      const from = dirname(join('top', file)).split(sep);
      const to = dirname(join('top', dirname(file), path)).split(sep);
      if (to[0] !== 'top' || relative(join(...from), join(...to)) === '') continue;
      let depth = 0;
      while (from[depth] === to[depth]) depth++;
      const name = (parts) => parts.slice(1, depth + 1).join('/') || '.';
      graph.set(name(from), (graph.get(name(from)) ?? new Set()).add(name(to)));
    }
  return graph;
}

function findCycles(root) {
  const graph = folderImports(root);
  const cycles = [];
  const finished = new Set();
  function visit(folder, trail) {
    if (trail.includes(folder)) cycles.push([...trail.slice(trail.indexOf(folder)), folder].join(' > '));
    else if (!finished.has(folder)) {
      for (const next of graph.get(folder) ?? []) visit(next, [...trail, folder]);
      finished.add(folder);
    }
  }
  for (const folder of [...graph.keys()].sort()) visit(folder, []);
  return cycles;
}

test.each(['kernel', 'bindings', 'agents'])('no folders of %s import each other in a cycle', (root) => {
  expect(findCycles(root)).toEqual([]);
});

test('a cycle is found through type imports, lazy imports and subfolders', () => {
  scratch.write('a/one.ts', "import type { B } from '../b/inner/two.js';");
  scratch.write('b/three.ts', "await import('../c/four.js');");
  scratch.write('c/four.ts', "export { a } from '../a/one.js';");
  scratch.write('d/five.ts', "import '../a/one.js';");
  expect(findCycles(scratch.path)).toEqual(['a > b > c > a']);
});
