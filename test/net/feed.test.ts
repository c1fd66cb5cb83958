import { expect, test } from 'vitest';
import { GameFile } from '#dist/bindings/node/game-file.js';
import { EventListeners } from '#dist/bindings/page/listeners.js';
import { Mirror } from '#dist/bindings/page/mirror.js';
import { FrameFeed } from '#dist/kernel/net/client/feed.js';
import { Replica } from '#dist/kernel/net/client/replica.js';
import { startTimeline } from '#dist/kernel/timeline/start.js';
import { scratchFolder } from '../support/cli.ts';

const file = await GameFile.open(
  scratchFolder().write(
    'slide.ts',
    `import { axis, button, defineGame } from 'sametick';
export default defineGame({
  name: 'slide', gravity: [0, 0, 0], maxEntities: 15,
  input: { push: axis(), warp: button() },
  components: { age: { ticks: 'i32' } },
  state: () => ({ puck: 0 }),
  setup(world) {
    const { RigidBodyDesc: Body, ColliderDesc: Shape } = world.rapier;
    world.state.puck = world.spawn({ kind: 'puck', body: Body.dynamic(), colliders: [Shape.ball(0.5)], with: { age: { ticks: 0 } } });
  },
  tick(world) {
    const { push, warp } = world.input(0);
    world.body(world.state.puck).setLinvel({ x: push * 6, y: 0, z: 0 }, true);
    world.body(world.state.puck).setAngvel({ x: 0, y: push * 6, z: 0 }, true);
    world.get(world.state.puck, 'age').ticks++;
    if (warp) world.teleport(world.state.puck, { position: [50, 0, 0] });
    if (world.tick === 200) world.emit('won', {});
    if (push === 0 && world.tick % 5 === 4) world.emit('idle', { tick: world.tick });
  },
});`,
  ),
);

/** A page that watches player 0, whose true inputs come late. */
async function page(player = null) {
  const columns = [['age', 'ticks']];
  const [loaded, feed, mirror, listeners] = [
    await file.load(),
    new FrameFeed(columns),
    new Mirror(file.game, columns),
    new EventListeners(),
  ];
  const timeline = await startTimeline(loaded, {}, { keep: 'unconfirmed' });
  const server = await startTimeline(await file.load(), {});
  const replica = new Replica(timeline, player, feed);
  feed.open(timeline);
  mirror.listeners.add({ ticked: (_, events) => events.forEach((event) => listeners.dispatch(event)) });
  const confirm = (ticks, input) => {
    for (let count = 0; count < ticks; count++) {
      server.set(server.tick, 0, input);
      server.advanceTo(server.tick + 1);
      replica.confirm([input], [], server.engine.hash[0] & 255);
    }
  };
  const show = (tick) => {
    if (tick !== undefined) replica.advance(tick);
    const { frames, poses } = feed.take();
    mirror.receive({ frames, poses });
    mirror.show(Infinity);
    const [puck] = mirror.views.filter(Boolean);
    return {
      x: puck.position().x,
      turn: 2 * Math.asin(puck.rotation().y),
      age: puck.get('age.ticks'),
      frames,
      poses,
    };
  };
  show(0);
  return { confirm, show, listeners, replica, feed };
}

test('a correction is eased in, and ends exactly at the true pose', async () => {
  const { confirm, show, replica } = await page();
  expect(show(12).x).toBe(0);
  confirm(10, [1000, 0]);
  confirm(1, [0, 0]);
  const drawn = Array.from({ length: 60 }, (_, index) => show(13 + index));
  // The truth jumped by 1, in place and in angle.
  for (const key of ['x', 'turn']) {
    const steps = drawn.map((pose, index) => pose[key] - (drawn[index - 1]?.[key] ?? 0));
    expect([Math.min(...steps) >= 0, Math.max(...steps) < 0.2]).toEqual([true, true]);
  }
  const { engine } = replica.timeline;
  expect(drawn.at(-1).x).toBe(engine.read((world) => world.body(world.state.puck).translation().x));
  expect([drawn[0].age, drawn.at(-1).poses[0].count]).toEqual([13, 0]);
});

test("a change to the player's own input is drawn at once, and its tick is not announced again", async () => {
  const { show, replica } = await page(0);
  show(12);
  replica.setOwn(11, [1000, 0]);
  const { x, frames } = show(12);
  expect([x, frames]).toEqual([expect.closeTo(0.1, 5), []]);
});

test('a teleport in the corrected past is not eased', async () => {
  const { confirm, show } = await page();
  show(12);
  confirm(1, [0, 1]);
  confirm(1, [0, 0]);
  expect(show(13).x).toBe(50);
});

test('a cancelled event is undone, and one that stands is not', async () => {
  const { confirm, show, listeners } = await page();
  const standing = new Set();
  const handler = ({ tick }) => standing.add(tick) && (() => standing.delete(tick));
  listeners.add({ type: 'idle', handler, confirmedOnly: false });
  show(12);
  expect([...standing]).toEqual([4, 9]);
  confirm(6, [0, 0]);
  confirm(14, [1000, 0]);
  show(20);
  expect([...standing]).toEqual([4]);
});

test('a hidden page is left a bounded backlog, with its rare events, and comes back to the present', async () => {
  const { confirm, show, listeners } = await page();
  const won = [];
  listeners.add({ type: 'won', handler: (_, { tick }) => won.push(tick), confirmedOnly: true });
  confirm(12_000, [0, 0]);
  confirm(10, [1000, 0]);
  const { frames, x, age } = show(12_010);
  expect([frames.length, frames.at(-1).cut, frames.at(-1).events.length < 2100, age]).toEqual([
    31,
    'jump',
    true,
    12_010,
  ]);
  expect([x, won]).toEqual([expect.closeTo(1), [200]]);
});

test('after a reconnection, a page hears once of each event that it skipped or had only predicted', async () => {
  const { show, listeners, replica, feed } = await page();
  const [shown, confirmed] = [[], []];
  listeners.add({ type: 'idle', handler: ({ tick }) => shown.push(tick), confirmedOnly: false });
  listeners.add({ type: 'idle', handler: ({ tick }) => confirmed.push(tick), confirmedOnly: true });
  show(7);
  replica.dispose([4, 9, 14].map((tick) => ({ type: 'idle', tick, data: { tick } })));
  feed.open(await startTimeline(await file.load(), {}));
  show();
  expect([shown, confirmed]).toEqual([
    [4, 9, 14],
    [4, 9, 14],
  ]);
});
