// Numbers as short text, for a dump: `7 0*3 2` is 7, three zeros and 2.
import { show } from './errors.js';

export function formatRuns(values: ArrayLike<number>): string {
  const runs: string[] = [];
  for (let start = 0, end = 1; start < values.length; start = end++) {
    while (end < values.length && Object.is(values[end], values[start])) end++;
    runs.push(end - start > 1 ? `${show(values[start])}*${end - start}` : show(values[start]));
  }
  return runs.join(' ');
}

/** At most `limit` values. */
export function parseRuns(text: string, limit: number): number[] {
  const values: number[] = [];
  for (const run of text.split(' ')) {
    const [value, count = 1] = run.split('*').map(Number);
    for (let done = 0; done < count && values.length < limit; done++) values.push(value as number);
  }
  return values;
}
