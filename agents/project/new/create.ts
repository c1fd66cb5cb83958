import { existsSync, lstatSync } from 'node:fs';
import { mkdir, rm, writeFile } from 'node:fs/promises';
import { basename, dirname, join, relative, resolve } from 'node:path';
import { messageOf, UsageError, unknownName } from '../../../kernel/data/errors.js';
import { OWN, packOwnPackage, TARBALL } from './own-package.js';
import { type Files, listTemplates, readTemplate, type Template } from './templates.js';

const VENDORED = `vendor/${TARBALL}`;

function versionsOf(names: readonly string[]): Record<string, string> {
  const known = { ...OWN.devDependencies, ...OWN.dependencies };
  return Object.fromEntries(
    [...names].sort().map((name) => {
      if (!known[name])
        throw new Error(`a template needs ${name}, which sametick's package.json does not list`);
      return [name, known[name]];
    }),
  );
}

function manifestOf(folder: string, template: Template, sametick: string): string {
  const words = basename(resolve(folder))
    .toLowerCase()
    .match(/[a-z0-9]+/g);
  const manifest = {
    name: words?.join('-') ?? 'game',
    private: true,
    type: 'module',
    engines: OWN.engines,
    // For the director, whose checks of a feature must fail on the template.
    sametick: { template: template.name },
    scripts: {
      dev: 'vite',
      build: 'vite build',
      preview: 'vite preview',
      test: 'vitest run',
      typecheck: 'tsc',
      ...template.scripts,
    },
    dependencies: { sametick, ...versionsOf(['three', 'xstate', ...(template.dependencies ?? [])]) },
    devDependencies: versionsOf([
      '@types/node',
      '@types/three',
      'typescript',
      'vite',
      'vitest',
      ...(template.devDependencies ?? []),
    ]),
  };
  return `${JSON.stringify(manifest, null, 2)}\n`;
}

/** npm reads a path from the project's folder; the caller wrote it from their own. */
function dependencyOn(spec: string, folder: string): string {
  const path = spec.replace(/^file:/, '');
  if (existsSync(path)) return `file:${relative(folder, path).replaceAll('\\', '/')}`;
  if (/^(file:|[./])|^[^:]*\.tgz$/.test(spec))
    throw new UsageError(`cannot find ${path}; check the path given to --sametick`);
  return spec;
}

function refuseToOverwrite(folder: string, paths: readonly string[]): void {
  const taken = paths.filter((path) => {
    try {
      return lstatSync(join(folder, path), { throwIfNoEntry: false });
    } catch (error) {
      throw new UsageError(
        `cannot make a project in ${folder}: ${messageOf(error)}; name a folder that is new or empty`,
      );
    }
  });
  const more = taken.length > 3 ? ` and ${taken.length - 3} more` : '';
  if (taken.length > 0)
    throw new UsageError(
      `${folder} already has ${taken.slice(0, 3).join(', ')}${more}, so nothing was written; name a new folder`,
    );
}

/** Writes every file, or takes back what it wrote. */
async function writeAll(folder: string, files: Files): Promise<void> {
  const made: string[] = [];
  try {
    for (const [path, contents] of files) {
      const file = join(folder, path);
      const firstFolder = await mkdir(dirname(file), { recursive: true });
      if (firstFolder) made.push(firstFolder);
      await writeFile(file, contents, { flag: 'wx' });
      made.push(file);
    }
  } catch (error) {
    for (const path of made) await rm(path, { recursive: true, force: true });
    throw new UsageError(`cannot make a project in ${folder}: ${messageOf(error)}`);
  }
}

export async function createProject(folder: string, templateName: string, spec?: string) {
  const templates = listTemplates();
  const template = templates.find(({ name }) => name === templateName);
  const names = templates.map(({ name }) => name);
  if (!template) throw new UsageError(unknownName('template', templateName, names));
  const sametick = spec ? dependencyOn(spec, folder) : `file:${VENDORED}`;
  const files = readTemplate(template).set('package.json', manifestOf(folder, template, sametick));
  refuseToOverwrite(folder, [...files.keys(), ...(spec ? [] : [VENDORED])]);
  if (!spec) files.set(VENDORED, await packOwnPackage());
  await writeAll(folder, files);
  return {
    folder,
    template: template.name,
    title: template.title,
    sametick,
    files: [...files.keys()].sort(),
  };
}
