// What the publisher sends of a buffer, and what the page's view makes of it.
import { expect, test } from 'vitest';
import { BufferView } from '#dist/bindings/page/buffer-view.js';
import { Publisher } from '#dist/kernel/timeline/frames.js';
import { simOf } from '../support/games.js';
import { bytesOf, edit, editAtRandom, fillWithNoise, gameOf } from './buffer-game.js';

function patchesOf(sim) {
  const publisher = new Publisher(sim.timeline.engine, [], ['cells']);
  return () => publisher.publish(publisher.capture([])).buffers[0];
}

test.each([
  ['u8', Uint8Array],
  ['i16', Int16Array],
  ['f64', Float64Array],
])("the page's buffer of %s equals a plain array through edits and restores", (type, Cells) =>
  editAtRandom(type, Cells, (sim, game) => {
    const patch = patchesOf(sim);
    const view = new BufferView(game.buffers.cells);
    const heard = new Cells(view.cells.length);
    view.subscribe((ranges) =>
      ranges.map(([start, end]) => heard.set(view.cells.subarray(start, end), start)),
    );
    return (model) => {
      view.apply(patch(), false);
      view.announce((listener, ranges) => listener(ranges));
      expect(bytesOf(heard).equals(bytesOf(model))).toBe(true);
    };
  }),
);

test('a frame of a large buffer holds only what changed', async () => {
  const sim = await simOf(gameOf('u16', 1_000_000, { setup: fillWithNoise }));
  const patch = patchesOf(sim);
  expect([...patch().ranges]).toEqual([0, 2_000_000]);
  edit(sim, 'set', 777_777, 5000);
  expect(patch()).toEqual({ ranges: Uint32Array.of(1_555_554, 1_555_556), bytes: Uint8Array.of(136, 19) });
  sim.step();
  expect(patch()).toBeUndefined();
});
