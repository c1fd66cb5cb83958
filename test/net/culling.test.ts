import { axis, buffer, defineGame } from 'sametick';
import { describe, expect, test } from 'vitest';
import { simulateMatch } from '#dist/agents/checks/online/simulate.js';
import { GameFile } from '#dist/bindings/node/game-file.js';
import { platform } from '#dist/bindings/node/platform.js';
import { Mirror } from '#dist/bindings/page/mirror.js';
import { FrameFeed } from '#dist/kernel/net/client/feed.js';
import { Replica } from '#dist/kernel/net/client/replica.js';
import { load, startTimeline } from '#dist/kernel/timeline/start.js';
import { randomMatch } from '../../bench/net/random-match.js';

const DEPTH = 10;
const ORIGIN = { x: 0, y: 0, z: 0 };

/** Spawns a unit cube whose kind is its name in the state. */
function cube(world, name, position, describeBody = (body) => body, type = 'dynamic') {
  const { RigidBodyDesc: Body, ColliderDesc: Shape } = world.rapier;
  const body = describeBody(Body[type]().setTranslation(...position));
  world.state[name] = world.spawn({ kind: name, body, colliders: [Shape.cuboid(0.5, 0.5, 0.5)] });
  return world.body(world.state[name]);
}

/** Moves along x, at 0.1 a tick by default. */
const drifting =
  (speed = 6) =>
  (body) =>
    body.setGravityScale(0).setLinvel(speed, 0, 0);

/** A server, and the page of a client that predicts 5 around the origin, on a floor whose top is at 0. */
async function play({ setup, tick = () => {}, predict = {} }) {
  const game = defineGame({
    name: 'near',
    maxEntities: 63,
    input: { push: axis() },
    state: () => ({}),
    buffers: { trail: buffer('f32', 100) },
    predict: { around: () => [0, 0, 0], radius: 5, ...predict },
    setup(world) {
      const floor = world.rapier.ColliderDesc.cuboid(99, 0.5, 99).setTranslation(0, -0.5, 0);
      world.spawn({ kind: 'floor', colliders: [floor] });
      setup(world);
    },
    tick,
  });
  const loaded = await load(game, platform);
  const server = await startTimeline(loaded, {});
  const timeline = await startTimeline(loaded, {}, { keep: 'unconfirmed', everyTicks: 1 });
  const feed = new FrameFeed([]);
  const mirror = new Mirror(game, []);
  const replica = new Replica(timeline, 0, feed);
  const events = [];
  feed.open(timeline);
  mirror.listeners.add({ ticked: (_, notices) => events.push(...notices) });
  const input = [0];

  function draw() {
    mirror.receive(feed.take());
    mirror.show(Infinity);
  }

  /** Runs to `present`, with the ticks before `confirmed` come from the server. */
  function advance(present, confirmed = present - DEPTH) {
    while (server.tick < confirmed) {
      server.advanceTo(server.tick + 1);
      replica.confirm([input], [], server.engine.hash[0] & 255);
    }
    const divergedAt = replica.advance(present);
    draw();
    expect(divergedAt).toBeUndefined();
  }

  draw();
  return {
    server,
    timeline,
    replica,
    events,
    advance,
    draw,
    /** Advances tick by tick, and returns what `look` sees after each. */
    runTo: (end, look = () => {}, depthAt = () => DEPTH) =>
      Array.from({ length: end - timeline.tick }, () => {
        advance(timeline.tick + 1, timeline.tick + 1 - depthAt(timeline.tick));
        return look();
      }),
    drawn: (kind) => ({ ...mirror.views.find((view) => view?.kind === kind).position() }),
    read: (reader) => timeline.engine.read(reader),
    predicted: (name) => timeline.engine.read((world) => world.pose(world.state[name]).position),
  };
}

const stepsOf = (values) => values.slice(1).map((value, index) => value - values[index]);

describe('what is drawn', () => {
  test('a near body is in the present, and a far one at the confirmed tick, unless its kind is always predicted', async () => {
    const { runTo, drawn } = await play({
      predict: { always: ['rocket'] },
      setup(world) {
        cube(world, 'near', [-3, 2, 0], drifting());
        cube(world, 'far', [0, 2, 30], drifting());
        cube(world, 'tram', [0, 2, 40], drifting(), 'kinematicVelocityBased');
        cube(world, 'rocket', [0, 2, 50], drifting());
      },
    });
    runTo(40);
    expect(['near', 'far', 'tram', 'rocket'].map((kind) => drawn(kind).x)).toEqual(
      [1, 3, 3, 4].map((x) => expect.closeTo(x, 3)),
    );
  });

  test('a far body keeps an even pace, though confirmed ticks come three at a time', async () => {
    const { runTo, drawn } = await play({ setup: (world) => cube(world, 'far', [0, 2, 30], drifting()) });
    const depthAt = (tick) => DEPTH + (tick % 3);
    runTo(30, undefined, depthAt);
    for (const step of stepsOf(runTo(90, () => drawn('far').x, depthAt))) expect(step).toBeCloseTo(0.1, 2);
  });

  test('a body crosses the border both ways with no jump, and never goes back', async () => {
    const { runTo, drawn } = await play({ setup: (world) => cube(world, 'ball', [-12, 2, 0], drifting()) });
    runTo(20);
    const xs = runTo(240, () => drawn('ball').x);
    // It is at x = 0 in tick 120, and 10 ticks behind while it is far.
    expect([xs[0], xs[99], xs.at(-1)]).toEqual([-10.9, 0, 11].map((x) => expect.closeTo(x, 3)));
    expect(Math.min(...stepsOf(xs))).toBeGreaterThan(0.049);
    expect(Math.max(...stepsOf(xs))).toBeLessThan(0.151);
  });

  test('a body that is teleported far away snaps there once', async () => {
    const { runTo, drawn } = await play({
      setup: (world) => cube(world, 'ball', [0, 2, 0], drifting(0)),
      tick(world) {
        if (world.tick === 30) world.teleport(world.state.ball, { position: [50, 2, 0] });
      },
    });
    const xs = runTo(
      80,
      () => drawn('ball').x,
      (tick) => DEPTH + (tick % 4),
    );
    expect(xs).toEqual([...Array(30).fill(0), ...Array(50).fill(50)]);
  });

  test('a finished match shows far bodies at its last tick', async () => {
    const { runTo, drawn, replica, draw } = await play({
      setup: (world) => cube(world, 'far', [0, 2, 30], drifting()),
    });
    runTo(40, undefined, (tick) => (tick < 39 ? DEPTH : 2));
    replica.finish();
    draw();
    expect(drawn('far').x).toBeCloseTo(3.8, 4);
  });
});

describe('at the border', () => {
  test('the near top of a tower rests on its far base', async () => {
    const { runTo, predicted, timeline } = await play({
      predict: { around: () => [20, 9, 7] },
      setup(world) {
        for (let level = 0; level < 6; level++)
          cube(world, `level${level}`, [20, level + 0.5, 7], (body) => body.setCanSleep(false));
      },
    });
    for (const [x, y, z] of runTo(90, () => predicted('level5')))
      expect(Math.hypot(x - 20, y - 5.5, z - 7)).toBeLessThan(0.05);
    expect(timeline.culler.far).toHaveLength(4);
  });

  test('a near body hangs from a chain that reaches far away, and swings as on the server', async () => {
    const { runTo, predicted, server } = await play({
      setup(world) {
        let above = cube(world, 'hook', [0, 23, 0], undefined, 'fixed');
        for (let link = 1; link <= 5; link++) {
          const body = cube(world, `link${link}`, [0, 23 - link * 4, 0], (each) => each.setLinvel(2, 0, 0));
          const joint = world.rapier.JointData.spherical(ORIGIN, { x: 0, y: 4, z: 0 });
          world.physics.createImpulseJoint(joint, above, body, true);
          above = body;
        }
        cube(world, 'far', [0, 2, 30], drifting());
      },
    });
    runTo(60);
    server.advanceTo(60);
    const truth = server.engine.read((world) => world.pose(world.state.link5).position);
    expect(truth[0]).toBeGreaterThan(1);
    expect(predicted('link5')).toEqual(truth.map((value) => expect.closeTo(value, 3)));
  });

  test('a near character walks and pushes a crate as on the server, among far bodies', async () => {
    const { runTo, predicted, server } = await play({
      predict: { around: (world) => world.state.hero },
      setup(world) {
        const { RigidBodyDesc: Body, ColliderDesc: Shape } = world.rapier;
        const body = Body.kinematicPositionBased().setTranslation(0, 1.02, 0);
        world.state.hero = world.spawn({ kind: 'hero', body, colliders: [Shape.capsule(0.5, 0.5)] });
        cube(world, 'crate', [7, 0.5, 0], (each) => each.setCanSleep(false));
        cube(world, 'far', [0, 2, 30], drifting());
      },
      tick: (world) =>
        void world.character(world.state.hero, { mass: 80 }).move({ x: 4 / 60, y: -0.02, z: 0 }),
    });
    runTo(130);
    server.advanceTo(130);
    const truth = (name) => server.engine.read((world) => world.pose(world.state[name]).position);
    expect(truth('crate')[0]).toBeGreaterThan(7.2);
    for (const name of ['hero', 'crate'])
      expect(predicted(name)).toEqual(truth(name).map((value) => expect.closeTo(value, 1)));
  });

  test('a large body is near if its edge is, and a fast one if it soon will be', async () => {
    const { runTo, timeline, read } = await play({
      setup(world) {
        const { RigidBodyDesc: Body, ColliderDesc: Shape } = world.rapier;
        const body = drifting()(Body.dynamic().setTranslation(0, 3, 22));
        world.spawn({ kind: 'raft', body, colliders: [Shape.cuboid(1, 0.2, 20)] });
        cube(world, 'coming', [-18, 1, 0], drifting(60));
        cube(world, 'going', [18, 1, 0], drifting(60));
      },
    });
    runTo(1);
    expect(read((world) => timeline.culler.far.map(world.kind))).toEqual(['going']);
  });
});

describe('the rules in a culled tick', () => {
  test('read a far body, hit it with a ray and change it', async () => {
    const { runTo, read, replica } = await play({
      setup: (world) => cube(world, 'far', [0, 2, 30], drifting(0.06)),
      tick(world) {
        const { Ray, QueryFilterFlags } = world.rapier;
        const ray = new Ray({ x: 0, y: 2, z: 0 }, { x: 0, y: 0, z: 1 });
        const hit = world.physics.castRay(ray, 99, true, QueryFilterFlags.ONLY_DYNAMIC);
        const body = world.body(world.state.far);
        body.setLinvel(body.linvel(), true);
        world.state.seen = [hit && world.kind(world.entityOf(hit.collider)), body.isDynamic(), body.mass()];
      },
    });
    for (const seen of runTo(40, () => read((world) => world.state.seen)))
      expect(seen).toEqual(['far', true, 1]);
    expect(replica.predictor.failure).toBeUndefined();
  });

  test('see no far contact end, and hear of a far impact once, when it is confirmed', async () => {
    const { runTo, events } = await play({
      setup(world) {
        cube(world, 'lift', [30, 0.5, 0], (body) => body.setLinvel(0, 0.5, 0), 'kinematicVelocityBased');
        cube(world, 'rider', [30, 1.5, 0]);
        cube(world, 'stone', [-30, 1.5, 0]);
      },
      tick(world) {
        for (const { b, started } of world.collisions) world.emit(`${world.kind(b)} ${started}`);
      },
    });
    runTo(60);
    expect(events.map(({ type, status }) => `${type} ${status}`)).toEqual([
      'rider true predicted',
      'rider true confirmed',
      'stone true predicted',
      'stone true confirmed',
    ]);
  });

  // The far body passes x = 2 in tick 21, but a culled tick 25 has it at 1.5.
  const isLate = (world) => world.tick === 25 && world.pose(world.state.far).position[0] < 2;
  const setup = (world) => cube(world, 'far', [0, 2, 30], drifting());

  test('emit an event by mistake, which is cancelled', async () => {
    const { runTo, events } = await play({
      setup,
      tick: (world) => void (isLate(world) && world.emit('late')),
    });
    runTo(50);
    expect(events.map(({ status }) => status)).toEqual(['predicted', 'cancelled']);
  });

  test('throw, and the match goes on', async () => {
    const { advance, replica, timeline } = await play({
      setup,
      tick(world) {
        if (isLate(world)) throw new Error('too late');
      },
    });
    for (let tick = 1; tick <= 50; tick++) advance(tick);
    expect([replica.predictor.failure.message, timeline.tick]).toEqual([
      expect.stringMatching(/too late/),
      50,
    ]);
  });

  test('a wrong answer from around is reported, and the client follows the confirmed ticks', async () => {
    const { advance, replica, timeline } = await play({ setup, predict: { around: () => ({ x: 0 }) } });
    for (let tick = 1; tick <= 30; tick++) advance(tick);
    expect(replica.predictor.failure.message).toMatch(/predict.around must return an entity, \[x, y, z\]/);
    expect(timeline.tick).toBe(30 - DEPTH);
  });
});

describe('exactness', () => {
  test('a culled tick has no hash and cannot be saved, and each confirmed tick is stepped whole once', async () => {
    const { runTo, timeline, server } = await play({ setup: (world) => cube(world, 'far', [0, 9, 30]) });
    let whole = 0;
    timeline.culler.onConfirmed = () => whole++;
    runTo(40);
    expect([whole, timeline.hashes.get(30 * 2)]).toEqual([30, undefined]);
    expect(timeline.hashOf(29)).toBe(server.hashOf(29));
    expect(() => timeline.engine.save()).toThrow(/culled tick/);
    timeline.advanceTo(30);
    expect(timeline.engine.deepDigest()).toBe(server.engine.deepDigest());
  });

  test('what a culled tick writes to a buffer is put right', async () => {
    const { runTo, read } = await play({
      setup: (world) => cube(world, 'far', [0, 2, 30], drifting()),
      tick: (world) => world.buffer('trail').set(world.tick, world.pose(world.state.far).position[0]),
    });
    const cell = () => read((world) => world.buffer('trail').get(25));
    runTo(26);
    expect(cell()).toBeCloseTo(1.6, 4);
    runTo(40);
    expect(cell()).toBeCloseTo(2.5, 4);
  });

  test('a faulty match agrees with a straight replay', async () => {
    const file = await GameFile.open('test/net/games/yard.ts');
    const { problems, compared } = await simulateMatch(file, randomMatch(file.game, 7, 480));
    expect([problems, compared > 480]).toEqual([[], true]);
  });
});

test.each([
  [{ predict: 5 }, /predict/],
  [{ predict: { radius: 5 } }, /predict.around must be a function/],
  [{ predict: { around() {}, radius: 0 } }, /predict.radius must be a finite number above 0/],
  [{ predict: { around() {}, radius: 5, always: 'rocket' } }, /predict.always must be a list/],
  [{ predict: { around() {}, raduis: 5 } }, /raduis/],
  [{ predict: { around() {}, radius: 5 }, physics: false }, /this game has none/],
])('defineGame refuses %j', (options, message) => {
  expect(() => defineGame({ name: 'bad', tick() {}, ...options })).toThrow(message);
});
