import { isDigest } from './abridge.js';
import { isObject, show } from './errors.js';
import { childPath } from './refusal.js';
import { parseRuns } from './runs.js';

/** No row of a buffer in a dump is longer. */
const MAX_ROW_CELLS = 1024;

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

/** A dump leaves out a buffer's rows of zeros. `first` is the index of the row's first cell. */
function diffRow(buffer: string, first: number, rowA: unknown, rowB: unknown): Difference[] {
  const [left = [], right = []] = [rowA, rowB].map((row) => parseRuns(String(row ?? 0), MAX_ROW_CELLS));
  const differences: Difference[] = [];
  for (let at = 0; at < Math.max(left.length, right.length); at++) {
    const a = left[at] ?? 0;
    const b = right[at] ?? 0;
    if (!Object.is(a, b)) differences.push({ path: `${buffer}[${first + at}]`, a, b });
  }
  return differences;
}

/** Where two dumps differ, in the dump's order. */
export function diffDumps(first: object, second: object, limit = 20): Difference[] {
  const found: Difference[] = [];
  const compare = (a: unknown, b: unknown, path: (string | number)[]): void => {
    if (found.length >= limit) return;
    if (path[0] === 'buffers' && path.length === 3 && a !== b && !isDigest(b)) {
      found.push(...diffRow(label(path.slice(0, 2)), Number(path[2]), a, b).slice(0, limit - found.length));
      return;
    }
    if (!isObject(a) || !isObject(b) || Array.isArray(a) !== Array.isArray(b)) {
      if (a !== b) found.push({ path: label(path), a, b });
      return;
    }
    const before = found.length;
    const left = Object.keys(a);
    const right = Object.keys(b);
    for (const key of new Set([...left, ...right]))
      compare(a[key], b[key], [...path, Array.isArray(a) ? Number(key) : key]);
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
