import type { Tree } from './data.js';
import { show } from './errors.js';
import { childPath } from './refusal.js';

export interface Difference {
  /** Such as `crate 17, linvel.y` or `state.enemies[3].hp`. */
  readonly path: string;
  readonly a: unknown;
  readonly b: unknown;
}

function label([first, ...rest]: readonly (string | number)[]): string {
  if (first !== 'entities' || rest.length === 0) return `${first}${rest.map(childPath).join('')}`;
  const [entity, ...fields] = rest;
  return fields.length === 0 ? `${entity}` : `${entity}, ${fields.map(childPath).join('').slice(1)}`;
}

/** Where two dumps differ, in the dump's order. */
export function diffDumps(first: object, second: object, limit = 20): Difference[] {
  const found: Difference[] = [];
  const compare = (a: unknown, b: unknown, path: (string | number)[]): void => {
    if (found.length >= limit) return;
    if (typeof a !== 'object' || typeof b !== 'object' || !a || !b || Array.isArray(a) !== Array.isArray(b)) {
      if (a !== b) found.push({ path: label(path), a, b });
      return;
    }
    const before = found.length;
    const left = Object.keys(a);
    const right = Object.keys(b);
    for (const key of new Set([...left, ...right]))
      compare((a as Tree)[key], (b as Tree)[key], [...path, Array.isArray(a) ? Number(key) : key]);
    if (found.length === before && path[0] === 'state' && String(left) !== String(right))
      found.push({ path: `the key order of ${label(path)}`, a: left, b: right });
  };
  compare({ ...first, hash: 0 }, { ...second, hash: 0 }, []);
  return found;
}

export function describeDifference({ path, a, b }: Difference): string {
  const side = (value: unknown) => (value === undefined ? 'absent' : show(value));
  return `${path === 'random' ? 'the random stream' : path}: ${side(a)} against ${side(b)}`;
}
