// Joins the table of methods with the parameters in Rapier's own declarations, for the kernel's guards.
import { readdirSync, readFileSync } from 'node:fs';
import { METHODS, VALUE_CLASSES } from './rapier-methods.js';

/** By class and method: its kind, then each parameter as `name:Type` or `name?:Type`, between spaces. */
export type Signatures = Record<string, Record<string, string>>;

function describeParameters(list: string): string[] {
  const flat = list.replace(/\([^()]*\) => \w+/g, 'function').replace(/\{[^{}]*\}/g, 'object');
  return [...flat.matchAll(/(\w+\??): ([^,]+)/g)]
    .filter(([, name]) => name !== 'target?')
    .map(([, name, type = '']) => `${name}:${type.replaceAll(' ', '')}`);
}

/** By `Class.method`. Private methods have no declared parameters. */
function readParameters(folder: string): Map<string, string[]> {
  const parameters = new Map<string, string[]>();
  for (const file of readdirSync(folder, { recursive: true, encoding: 'utf8' })) {
    if (!file.endsWith('.d.ts')) continue;
    const text = readFileSync(`${folder}/${file}`, 'utf8');
    for (const [, name, body = ''] of text.matchAll(/^export declare class (\w+).*\{\r?\n([\s\S]*?)^\}/gm))
      for (const [, method, list = ''] of body.matchAll(/^ {4}(?:set )?(\w+)\((.*)\)(?:: .*)?;\r?$/gm))
        parameters.set(`${name}.${method}`, describeParameters(list));
  }
  return parameters;
}

/** Each `Class.method` of the classes that need guards. */
function listMethods(rapier: Record<string, unknown>): string[] {
  return Object.entries(rapier).flatMap(([name, value]) => {
    if (typeof value !== 'function' || !value.prototype || VALUE_CLASSES.includes(name)) return [];
    if (Object.getPrototypeOf(value) === rapier.Shape) return [];
    return Object.getOwnPropertyNames(value.prototype)
      .filter((method) => method !== 'constructor')
      .map((method) => `${name}.${method}`);
  });
}

export function readSignatures(folder: string, rapier: Record<string, unknown>): Signatures {
  const parameters = readParameters(folder);
  const unclassified = new Set(listMethods(rapier));
  const signatures: Signatures = {};
  for (const [name, kinds] of Object.entries(METHODS)) {
    const methods: Record<string, string> = {};
    signatures[name] = methods;
    for (const [kind, names] of Object.entries(kinds))
      for (const method of names.trim().split(/\s+/)) {
        const call = `${name}.${method}`;
        if (!unclassified.delete(call))
          throw new Error(`tools/rapier-methods.ts lists ${call} twice, or Rapier no longer has it`);
        const checked = kind === 'internal' ? [] : (parameters.get(call) ?? []);
        methods[method] = [kind, ...checked].join(' ');
      }
  }
  if (unclassified.size > 0)
    throw new Error(`classify ${[...unclassified].join(', ')} in tools/rapier-methods.ts`);
  return signatures;
}
