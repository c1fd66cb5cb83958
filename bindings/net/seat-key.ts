// The secret that gets a page's seat back. It is in storage only between one page and the next, so that a second tab
// does not copy it and take the seat.
import { randomName } from './addresses.js';

const PREFIX = 'sametick key ';
/** The longest grace time. */
const KEEP_MS = 3_600_000;

/** The keys that closed pages have left for this room, newest first. Old ones of any room are removed. */
function leftKeys(prefix: string): string[] {
  const left = Object.keys(localStorage)
    .filter((name) => name.startsWith(PREFIX))
    .map((name) => ({ name, ageMs: Date.now() - Number(localStorage.getItem(name)) }));
  for (const { name, ageMs } of left) if (ageMs > KEEP_MS) localStorage.removeItem(name);
  return left
    .filter(({ name, ageMs }) => name.startsWith(prefix) && ageMs <= KEEP_MS)
    .sort((a, b) => a.ageMs - b.ageMs)
    .map(({ name }) => name.slice(prefix.length));
}

/** This tab's own key after a reload, else that of the tab that closed last, else a new one. */
export function takeSeatKey(room: string, signal: AbortSignal): string {
  const prefix = `${PREFIX}${room} `;
  try {
    const left = leftKeys(prefix);
    const key = left.find((each) => each === sessionStorage.getItem(prefix)) ?? left[0] ?? randomName(16);
    const take = () => localStorage.removeItem(prefix + key);
    const leave = () => localStorage.setItem(prefix + key, String(Date.now()));
    take();
    sessionStorage.setItem(prefix, key);
    addEventListener('pagehide', leave, { signal });
    addEventListener('pageshow', take, { signal });
    // A run that is disposed of and started again, as React does, keeps its seat too.
    signal.addEventListener('abort', leave);
    return key;
  } catch {
    // A sandboxed frame has no storage. There, a reload takes a new seat.
    return randomName(16);
  }
}
