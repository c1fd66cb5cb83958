import { expect, test } from 'vitest';
import { floorOf, watchPhase } from '#dist/agents/checks/soak/growth.js';

const KB = 1024;
const RAPIER = "Rapier's allocator (bytes)";
const HEAP = 'JS heap (bytes)';

/** Whether a gauge that reads `valueAt(tick)` is said to grow over 1,200 ticks. */
async function grows(name, valueAt, exactAt = valueAt) {
  let tick = 0;
  const work = async (ticks) => floorOf(Array.from({ length: ticks }, () => ({ [name]: valueAt(++tick) })));
  const { gauges } = await watchPhase({ name: 'run', count: 1200, unit: 'ticks' }, work, {
    read: async () => ({ [name]: valueAt(tick) }),
    readHeapsExactly: async () => ({ [name]: exactAt(tick) }),
  });
  return gauges[0].grows;
}

/** Laps of 97 ticks, so that a reading every 100 ticks falls later in each. */
const contacts = (tick) => (tick % 97) * 2 * KB;

test('memory that swings with each lap of a tape is flat, and a leak under it is caught', async () => {
  expect(await grows(RAPIER, contacts)).toBe(false);
  expect(await grows(RAPIER, (tick) => contacts(tick) + tick * 32)).toBe(true);
});

test('a capacity that doubles twice is flat, and one that keeps doubling is caught', async () => {
  const capacity = (tick) => 2 ** Math.ceil(Math.log2(tick * 200));
  expect(await grows(RAPIER, (tick) => capacity(Math.min(tick, 1000)))).toBe(false);
  expect(await grows(RAPIER, capacity)).toBe(true);
});

test('a heap that only gains compiled code is flat, and one that gains data is caught', async () => {
  const rising = (tick) => tick * KB;
  expect(await grows(HEAP, rising, () => 0)).toBe(false);
  expect(await grows(HEAP, rising)).toBe(true);
});
