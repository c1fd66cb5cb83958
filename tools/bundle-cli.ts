// Joins the command line's modules into a few files. Node takes 0.1 s to load 300 modules one by one, which is a
// sixth of a short command.
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join, relative, sep } from 'node:path';
import { type Plugin, rolldown } from 'rolldown';

const FOLDER = 'dist/bundled-cli';
/** Every package stays where npm put it, but zod, which is 95 of those modules. */
const EXTERNAL = /^(?!zod$|#platform$|[./]|\w:)/;

/** A module finds its neighbours, such as a worker's script, from where tsc wrote it. */
const keepModuleUrls: Plugin = {
  name: 'keep-module-urls',
  transform(code, id) {
    const path = JSON.stringify(relative(FOLDER, id).replaceAll(sep, '/'));
    return code.replaceAll('import.meta.url)', `new URL(${path}, import.meta.url))`);
  },
};

const bundle = await rolldown({
  input: 'dist/agents/cli/program.js',
  platform: 'node',
  external: EXTERNAL,
  plugins: [keepModuleUrls],
});
const { output } = await bundle.generate({ comments: false });
const files = new Map(output.map((file) => [file.fileName, file.type === 'chunk' ? file.code : file.source]));
files.set('ZOD-LICENSE', readFileSync('node_modules/zod/LICENSE', 'utf8'));

// Files that are unchanged are left alone, as `npm pack` builds again while tests are running them.
mkdirSync(FOLDER, { recursive: true });
for (const name of readdirSync(FOLDER)) if (!files.has(name)) rmSync(join(FOLDER, name));
for (const [name, contents] of files) {
  const path = join(FOLDER, name);
  if (!existsSync(path) || readFileSync(path, 'utf8') !== contents) writeFileSync(path, contents);
}
