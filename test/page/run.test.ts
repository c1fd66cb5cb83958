import { replay } from 'sametick/test';
import { expect, test } from 'vitest';
import { GAME, useLab } from './lab.js';

const lab = useLab();

test('under uneven frames, drawn displacement is in proportion to frame time', async () => {
  const speeds = await lab.page.evaluate(async () => {
    await open();
    await frames(10);
    const speeds = [];
    for (const ms of [4, 29, 7, 16, 33, 3, 3, 41, 12, 21, 5, 26]) {
      const before = run.entity(1).position().x;
      await frames(1, ms);
      speeds.push(((run.entity(1).position().x - before) / ms) * 1000);
    }
    return speeds;
  });
  for (const speed of speeds) expect(speed).toBeCloseTo(6, 1);
});

test("a correction is drawn while the browser holds the worker's messages, which then change nothing", async () => {
  const seen = await lab.page.evaluate(async () => {
    let held;
    window.Worker = class extends Worker {
      constructor(...args) {
        super(...args);
        this.addEventListener('message', (event) => {
          if (!held) return;
          event.stopImmediatePropagation();
          held.push(() => this.dispatchEvent(new MessageEvent('message', { data: event.data })));
        });
      }
    };
    await open({ delayTicks: 0 });
    await frames(10);
    held = [];
    now += 1000 / 60;
    run.frame(now);
    run.send('warp');
    now += 8;
    const height = () => [run.frame(now), Math.round(run.entity(1).position().y)][1];
    for (let tries = 0; height() === 0 && tries < 2000; tries++)
      await new Promise((done) => setTimeout(done, 10));
    const early = [height(), run.latest.tick];
    const replies = held;
    held = undefined;
    for (const deliver of replies) deliver();
    await run.idle();
    const heights = new Set();
    await frames(10, 8, () => heights.add(Math.round(run.entity(1).position().y)));
    return [early, [...heights], await start({ delayTicks: -1 }).catch(({ message }) => message)];
  });
  expect(seen).toEqual([[100, 10], [100], expect.stringMatching(/delayTicks.*0 to 60/)]);
});

test('a slow frame is starved, never twice in a row, while a key repeats and the reply is missing', async () => {
  const seen = await lab.page.evaluate(async () => {
    await open();
    // Nothing is awaited, so no reply can arrive.
    const slowFrame = (repeat) => {
      dispatchEvent(new KeyboardEvent('keydown', { code: 'KeyZ', repeat }));
      for (const until = performance.now() + 40; performance.now() < until; );
      now += 40;
      run.frame(now);
      return run.starved;
    };
    const starved = [true, false, true, true, true].map(slowFrame);
    await frames(1);
    return [...starved, slowFrame(true)];
  });
  expect(seen).toEqual([false, false, true, false, true, false]);
});

test('a collider is drawn in its new shape after a resize or a dig, and voxels only by their outer faces', async () => {
  const seen = await lab.page.evaluate(async () => {
    await open();
    const scene = new THREE.Scene();
    bindScene(run, scene);
    const after = async (command) => {
      run.send(command);
      await run.step();
      const drawn = (name) => scene.children.filter((mesh) => mesh.name === name && mesh.count > 0);
      const [rock] = drawn('rock');
      const down = new THREE.Raycaster(new THREE.Vector3(0.4, 9, 0.5), new THREE.Vector3(0, -1, 0));
      const [{ point, face }] = down.intersectObject(rock);
      const ball = drawn('puck').find(({ geometry }) => geometry.type === 'SphereGeometry');
      const radius = new THREE.Matrix4().fromArray(ball.instanceMatrix.array).getMaxScaleOnAxis();
      return { faces: rock.geometry.index.count / 6, top: point.y, up: face.normal.y, radius };
    };
    return [await after('build'), await after('dig')];
  });
  expect(seen).toEqual([
    { faces: 54, top: 4, up: 1, radius: expect.closeTo(0.5) },
    { faces: 58, top: 2, up: 1, radius: expect.closeTo(2) },
  ]);
});

test('instances and objects sit where three.js would put them, and a teleport does not streak', async () => {
  const { error, heights } = await lab.page.evaluate(async () => {
    await open();
    const [batched, single] = [new THREE.Scene(), new THREE.Scene()];
    bindScene(run, batched);
    const binding = bindScene(run, single, { puck: () => new THREE.Group() });
    await frames(37, 7);
    const object = binding.object(1);
    object.updateMatrix();
    const wing = new THREE.Matrix4().compose(
      new THREE.Vector3(0, 1, 2),
      new THREE.Quaternion(0, 0.6, 0, 0.8),
      new THREE.Vector3(1, 0.1, 0.2),
    );
    const drawn = batched.children.find((mesh) => mesh.geometry.type === 'BoxGeometry').instanceMatrix.array;
    const error = Math.max(
      ...wing.premultiply(object.matrix).elements.map((value, index) => Math.abs(value - drawn[index])),
    );
    run.send('warp');
    const heights = new Set();
    await frames(30, 4, () => heights.add(Math.round(object.position.y)));
    return { error, heights: [...heights] };
  });
  expect(error).toBeLessThan(1e-5);
  expect(heights).toEqual([0, 100]);
});

test('columns, chart states and events arrive with the tick on screen', async () => {
  const seen = await lab.page.evaluate(async () => {
    const seen = { events: [] };
    window.run = await start({ columns: ['tank.fuel', 'tank.shots'] });
    window.now = 0;
    run.on('*', (data, { type, tick, status }) =>
      seen.events.push([type, data?.count, run.tick - tick, status]),
    );
    await frames(41, 10);
    const puck = run.entity(1);
    Object.assign(seen, {
      ticks: run.seconds * 60,
      fuel: puck.get('tank.fuel'),
      shots: puck.get('tank.shots'),
      before: puck.chart,
    });
    run.input.set({ jump: true });
    await frames(35, 10);
    return {
      ...seen,
      on: [puck.matches('on'), puck.matches('on.dim'), puck.matches('off')],
      seconds: puck.chartSeconds,
    };
  });
  expect(seen).toMatchObject({
    ticks: expect.closeTo(22, 3),
    fuel: expect.closeTo(22, 3),
    before: 'off',
    on: [true, true, false],
    seconds: expect.closeTo(13 / 60, 3),
  });
  expect(Number.isInteger(seen.shots)).toBe(true);
  expect(seen.events).toEqual([
    ['ready', null, 1, 'confirmed'],
    ['jump', 1, 1, 'confirmed'],
  ]);
});

test('after five minutes hidden, catch-up is bounded and the tape replays', async () => {
  const { tape, stats } = await lab.page.evaluate(async () => {
    await open();
    await frames(30);
    run.input.set({ jump: true }, 0, now + 100_000);
    await frames(1, 300_000);
    await frames(30);
    return { tape: await run.tape(), stats: await run.stats() };
  });
  expect([tape.ticks, stats.droppedTicks > 17_900, tape.inputs.length]).toEqual([76, true, 1]);
  expect(await replay(tape, GAME)).toMatchObject({ compared: 76 });
});

test('pause, step, speed and a restart with other params', async () => {
  const seen = await lab.page.evaluate(async () => {
    await open();
    const seen = [];
    const note = () => seen.push(run.latest.tick);
    await frames(10).then(note);
    run.pause();
    await frames(10).then(note);
    await run.step(3).then(() => seen.push(run.tick));
    run.resume();
    run.speed = 0.5;
    await frames(21).then(note);
    await run.restart({ params: { level: 2 } }).then(note);
    return [...seen, run.observed.level, (await run.tape()).params.level];
  });
  expect(seen).toEqual([10, 10, 13, 23, 0, 2, 2]);
});

test('a rewind brings back meshes, and the view follows a number that goes to another kind', async () => {
  const seen = await lab.page.evaluate(async () => {
    await open({ paused: true });
    const scene = new THREE.Scene();
    let freed = 0;
    const mesh = () => new THREE.Mesh(Object.assign(new THREE.BoxGeometry(), { dispose: () => freed++ }));
    bindScene(run, scene, { puck: null, cat: mesh, dog: mesh });
    const seen = [];
    const note = () =>
      seen.push(
        run
          .entities()
          .map(({ kind, entity }) => `${kind} ${entity}`)
          .slice(1)
          .join(),
        scene.children.map(({ name }) => name).join(),
      );
    const make = (kind) => [run.send('make', { kind }), run.step()][1];
    await make('cat');
    const mark = await run.mark();
    await make('cat').then(note);
    run.input.set({ jump: true });
    await run.step().then(note);
    run.input.set({ jump: false });
    run.send('make', { kind: 'never' });
    await run.rewind(mark).then(note);
    await make('dog').then(note);
    const kinds = (await run.tape()).inputs.map(({ args }) => args.kind);
    run.dispose();
    return [...seen, kinds, scene.children.length, freed];
  });
  expect(seen).toEqual([
    'cat 2,cat 3',
    'cat,cat',
    'cat 3',
    'cat',
    'cat 2',
    'cat',
    'cat 2,dog 3',
    'cat,dog',
    ['cat', 'dog'],
    0,
    4,
  ]);
});

test('a tape plays and seeks, inline as in the worker, and a checkpoint survives a reload', async () => {
  const recorded = await lab.page.evaluate(async () => {
    await open();
    const hashes = {};
    for (const tick of [50, 100, 150]) {
      run.send('make', { kind: 'cat' });
      await run.step(50);
      hashes[tick] = (await run.dump()).hash;
      if (tick === 100) localStorage.saved = JSON.stringify([...(await run.checkpoint())]);
    }
    return { hashes, tape: await run.tape() };
  });
  await lab.load();
  const seen = await lab.page.evaluate(async (tape) => {
    await open({ from: Uint8Array.from(JSON.parse(localStorage.saved)) });
    run.send('make', { kind: 'cat' });
    await run.step(50);
    const seen = [[run.tick, (await run.dump()).hash]];
    await run.seek(50).then(async () => seen.push([run.tick, (await run.dump()).hash]));
    run.dispose();
    await open({ tape, worker: false });
    for (const tick of [100, 50])
      await run.seek(tick).then(async () => seen.push([run.tick, (await run.dump()).hash]));
    await frames(200);
    return [...seen, [run.tick, (await run.dump()).hash], run.paused];
  }, recorded.tape);
  expect(seen).toEqual([...[150, 50, 100, 50, 150].map((tick) => [tick, recorded.hashes[tick]]), true]);
});

test('a run from a checkpoint keeps the integer and the choice that were picked', async () => {
  const seen = await lab.page.evaluate(async () => {
    await open();
    run.input.set({ gear: 3, stance: 'crouch' });
    await run.step();
    const from = await run.checkpoint();
    const afterAKey = async (gas) => {
      run.input.set({ gas });
      await run.step(2);
      return [run.observed.gear, run.observed.stance];
    };
    run.dispose();
    await open({ from });
    const started = await afterAKey(1);
    run.input.next('gear');
    const stepped = await afterAKey(0);
    await run.restart({ from });
    return [started, stepped, await afterAKey(1)];
  });
  expect(seen).toEqual([
    [3, 'crouch'],
    [1, 'crouch'],
    [3, 'crouch'],
  ]);
});

test('an error carries its tick, a source-mapped stack and the tape that reproduces it', async () => {
  const error = await lab.page.evaluate(async () => {
    await open();
    await frames(20);
    const failed = new Promise((resolve) => run.onError(resolve));
    run.send('fail');
    await frames(3);
    const { tick, stack, tape } = await failed;
    const { paused } = run;
    await run.restart();
    return { tick, stack, tape, paused, after: run.tick };
  });
  expect(error).toMatchObject({
    tick: 20,
    paused: true,
    after: 0,
    stack: expect.stringMatching(/tick 20: planted\n.*lab-game\.ts:\d\d:/),
  });
  await expect(replay(error.tape, GAME)).rejects.toThrow('tick 20: planted');
});

test('every call settles when the run is disposed of, or its worker dies', async () => {
  const disposed = await lab.page.evaluate(async () => {
    await open();
    const calls = [run.step(1e6), run.tape()];
    run.dispose();
    return (await Promise.allSettled([...calls, run.stats()])).map(({ reason }) => reason.message);
  });
  expect(disposed).toEqual(new Array(3).fill(expect.stringMatching(/disposed/)));
  const killed = await lab.page.evaluate(async () => {
    let worker;
    window.Worker = class extends Worker {
      constructor(...args) {
        super(...args);
        worker = this;
      }
    };
    await open();
    const call = run.step(1e6);
    worker.terminate();
    return call.catch(({ message }) => message);
  });
  expect(killed).toMatch(/worker stopped/);
});

test('frame says so when it is given seconds, or the time since the last frame', async () => {
  const messages = await lab.page.evaluate(async () => {
    await open();
    const attempt = async (timeOf) => {
      for (let frame = 0; frame < 25; frame++) {
        run.frame(timeOf(frame));
        await new Promise((resolve) => setTimeout(resolve, 8));
      }
      return 'accepted';
    };
    const messages = [];
    for (const timeOf of [(n) => now + n / 2, () => now, (n) => n / 120, (n) => 0.008 + (n % 2) / 1e4])
      messages.push(await attempt(timeOf).catch((error) => error.message));
    return messages;
  });
  const seconds = expect.stringMatching(/looks like seconds; it needs milliseconds/);
  expect(messages).toEqual(['accepted', 'accepted', seconds, seconds]);
});

test.each([true, false])(
  'a buffer on the page follows ticks, seeks and restarts (worker: %s)',
  async (worker) => {
    const seen = await lab.page.evaluate(async (worker) => {
      await open({ worker, buffers: ['trail'] });
      const { cells } = run.buffer('trail');
      let heard = [];
      run.buffer('trail').subscribe((ranges) => heard.push(...ranges));
      const seen = [];
      const look = () => {
        seen.push([Object.fromEntries([...cells.entries()].filter(([, value]) => value > 0)), heard]);
        heard = [];
      };
      look();
      for (const jump of [true, false, true]) {
        run.input.set({ jump });
        await frames(10);
      }
      look();
      await run.seek(15);
      look();
      run.input.set({ jump: false });
      await run.restart({ params: { level: 2 } });
      look();
      return seen;
    }, worker);
    const all = [[0, 100_000]];
    expect(seen).toEqual([
      [{ 1: 99 }, all],
      [
        { 1: 99, 1000: 1, 2000: 2 },
        [
          [1000, 1001],
          [2000, 2001],
        ],
      ],
      [{ 1: 99, 1000: 1 }, [[2000, 2001]]],
      [{ 2: 99 }, all],
    ]);
    await expect(lab.page.evaluate(() => open().then(() => run.buffer('trail')))).rejects.toThrow(
      "start({ buffers: ['trail'] })",
    );
    await expect(lab.page.evaluate(() => open({ buffers: ['trial'] }))).rejects.toThrow(
      'unknown buffer "trial"',
    );
  },
);

test('a run is saved and opened again, and a damaged save leaves the run as it is', async () => {
  const seen = await lab.page.evaluate(async () => {
    await open({ params: { level: 3 } });
    run.input.set({ jump: true });
    await frames(5);
    const saved = await run.saveGame();
    run.dispose();
    await open({ saved });
    const progress = () => [run.observed.jumps, run.observed.level];
    const seen = [progress(), typeof (await run.tape()).saved];
    seen.push(
      await run.restart({ saved: saved.slice(0, -1) }).catch((error) => error instanceof SaveError),
      progress(),
    );
    seen.push(await run.restart({ params: { level: 4 } }).then(progress));
    seen.push(await run.restart({ saved }).then(progress));
    return seen;
  });
  expect(seen).toEqual([[1, 3], 'string', true, [1, 3], [0, 4], [1, 3]]);
});

test('a run from a checkpoint without its past seeks back as far as that, and still reports a throw', async () => {
  const seen = await lab.page.evaluate(async () => {
    await open();
    await run.step(50);
    await run.restart({ from: await run.checkpoint({ past: false }) });
    await run.step(40);
    const seen = [
      await run.seek(3).then(() => run.tick),
      await run.seek(70).then(() => run.entity(1).get('tank.shots')),
    ];
    seen.push(await run.tape().catch((error) => error.message));
    await run.takeOver();
    run.send('fail');
    return [...seen, await run.step().catch((error) => error.message)];
  });
  expect(seen).toEqual([50, 70, expect.stringContaining('this run has no tape'), 'tick 70: planted']);
});
