import { readdirSync, readFileSync } from 'node:fs';

/** The classes whose instances stand for something in Rapier's heap. */
const WRAPPERS =
  /^(World|RigidBody|Collider|SoftBody|IntegrationParameters|\w*(Impulse|Multibody)Joint|\w+Controller)$/;

const CODES: Record<string, string> = {
  Vector: 'v',
  Rotation: 'q',
  number: 'n',
  Shape: 's',
  JointData: 'j',
  RigidBody: 'w',
  Collider: 'w',
};

/** Each parameter becomes a type code, upper case when optional, followed by its name. */
function describeParameters(list: string): string {
  const flat = list.replace(/\([^()]*\) => \w+/g, 'function').replace(/\{[^{}]*\}/g, 'object');
  return [...flat.matchAll(/(\w+)(\??): ([^,]+)/g)]
    .filter(([, name, optional]) => !(optional && name === 'target'))
    .map(([, name, optional, type]) => {
      const code = type === 'function' ? 'f' : (CODES[type as string] ?? '_');
      return (optional ? code.toUpperCase() : code) + name;
    })
    .join(' ');
}

/** Reads every wrapper method's parameters from Rapier's own declarations, for the kernel's argument checks. */
export function readSignatures(folder: string): Record<string, Record<string, string>> {
  const classes: Record<string, Record<string, string>> = {};
  for (const file of readdirSync(folder, { recursive: true, encoding: 'utf8' }).sort()) {
    if (!file.endsWith('.d.ts')) continue;
    const text = readFileSync(`${folder}/${file}`, 'utf8');
    for (const [, name = '', body = ''] of text.matchAll(
      /^export declare class (\w+).*\{\r?\n([\s\S]*?)^\}/gm,
    )) {
      if (!WRAPPERS.test(name)) continue;
      const methods = [...body.matchAll(/^ {4}(\w+)\((.*)\): .*;\r?$/gm)];
      classes[name] = Object.fromEntries(
        methods.map(([, method, list = '']) => [method, describeParameters(list)]),
      );
    }
  }
  return classes;
}
