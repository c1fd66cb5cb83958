// The timeline's own parts, which no public call shows one by one.
import { button, defineGame, delta } from 'sametick';
import { expect, test } from 'vitest';
import { platform } from '../../dist/bindings/node/platform.js';
import { InputQueue } from '../../dist/kernel/input/input-queue.js';
import { parseTape } from '../../dist/kernel/tape/read.js';
import { load, startTimeline } from '../../dist/kernel/timeline/start.js';

const gameOf = (definition) => defineGame({ name: 'test', physics: false, tick() {}, ...definition });
const timelineOf = async (definition, history) =>
  startTimeline(await load(gameOf(definition), platform), {}, history);

test('keyframes count the state in their budget, and memory() reports it', async () => {
  const state = () => ({ cells: new Uint8Array(1e6) });
  const timeline = await timelineOf({ state }, { keep: 'keyframes', budgetBytes: 5e6 });
  timeline.advanceTo(400);
  const kept = new Set(Array.from({ length: 400 }, (_, tick) => timeline.keyframes.latestAt(tick))).size;
  expect(kept).toBe(4);
  expect(timeline.engine.memory().snapshotBytes / 1e6).toBeCloseTo(kept, 0);
});

test.each([
  [2.5, ['1 predicted 2.5', '1 confirmed 2.5']],
  [2.6, ['1 predicted 2.5', '1 cancelled 2.5', '2 predicted 2.6', '2 confirmed 2.6']],
  [100, ['1 predicted 2.5', '2 predicted 100', '2 confirmed 100', '1 cancelled 2.5']],
])('the page learns that a hit predicted at 2.5 was truly %d', async (truth, notices) => {
  const tick = (world) =>
    void (world.tick === 1 && world.emit('hit', { damage: world.input(0).hard ? truth : 2.5 }));
  const timeline = await timelineOf({ input: { hard: button() }, tick }, { keep: 'unconfirmed' });
  timeline.advanceTo(3);
  timeline.set(0, 0, [1]);
  timeline.advanceTo(10);
  timeline.confirm(10);
  expect(timeline.events.take().map(({ id, status, data }) => `${id} ${status} ${data.damage}`)).toEqual(
    notices,
  );
});

test('a restart drops the taps and deltas that were waiting, and keeps what is held', () => {
  const queue = new InputQueue(gameOf({ input: { jump: button(), run: button(), turn: delta() } }).codec);
  const tap = (tick) => [true, false].map((jump) => ({ tick, player: 0, set: { jump, turn: 5, run: true } }));
  queue.push([...tap(0), ...tap(0), ...tap(9)]);
  queue.take(0);
  queue.rebase();
  for (const tick of [0, 1, 9]) expect(queue.take(tick).inputs).toEqual([[0, [0, 1, 0]]]);
});

test("a tape's duplicate key is refused by line, and text that looks like one is not", () => {
  expect(() => parseTape('{ "seed": 1, "a": { "seed": 2 },\n "se\\u0065d" : 3 }')).toThrow(
    'line 2: the key "seed" appears twice',
  );
  const tape = { note: '}{ "note": \\', inputs: [{ tick: 1 }, { tick: 'tick' }] };
  expect(parseTape(JSON.stringify(tape))).toEqual(tape);
});
