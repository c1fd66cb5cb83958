import { mkdirSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { PNG } from 'pngjs';
import { replay } from 'sametick/test';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { yardProject } from '../playing/support.js';
import { CLI, scratchFolder, temporaryFolderEnv } from '../support/cli.js';
import { descendants, stillAlive } from './processes.js';
import { linksProject, starterProject } from './project.js';

const scratch = scratchFolder();
const project = join(scratch.path, 'game');
const yard = await yardProject();
const SMALL = { width: 240, height: 160 };
const PATIENT = { timeout: 60_000, interval: 200 };

scratch.write(
  'fragile.ts',
  `import { command, defineGame } from 'sametick';
  export default defineGame({
    name: 'fragile', physics: false, state: () => ({ score: 0 }), commands: { add: command({ n: 'i32' }), fail: command(), hang: command() },
    onCommand: { add(world, { n }) { world.state.score += n; }, fail() { throw new Error('a planted fault'); }, hang() { console.log('hanging'); for (;;); } },
    tick() {}, observe: (world) => world.state,
  });`,
);
scratch.write('hang.json', {
  sametick: 1,
  game: 'fragile',
  ticks: 2,
  inputs: [{ tick: 1, command: 'hang' }],
});

async function connect(name, flags = []) {
  const temporary = join(scratch.path, name);
  mkdirSync(temporary);
  const env = { ...process.env, ...temporaryFolderEnv(temporary) };
  const transport = new StdioClientTransport({
    command: process.execPath,
    args: [CLI, 'mcp', ...flags],
    cwd: project,
    env,
    stderr: 'pipe',
  });
  const server = { log: '' };
  transport.stderr.on('data', (text) => {
    server.log += text;
  });
  const client = new Client({ name: 'test', version: '1' });
  await client.connect(transport);
  const { pid } = transport;
  async function call(name, args = {}, options = {}) {
    const { isError, content } = await client.callTool(
      { name, arguments: args },
      { timeout: 200_000, ...options },
    );
    const [{ text }, ...pictures] = content;
    const [, tick, observed] = /^tick (\d+): (\{.*)$/m.exec(text) ?? [];
    return { ok: !isError, text, pictures, tick: Number(tick), observed: observed && JSON.parse(observed) };
  }
  /** Ends the server in some way, and waits until all that it started or wrote has gone. */
  async function expectNothingLeftAfter(end) {
    const started = descendants(pid);
    expect(started.some(({ command }) => /chrom/i.test(command))).toBe(true);
    expect(readdirSync(temporary)).toHaveLength(1);
    await end();
    await expect.poll(() => stillAlive([pid, ...started.map(({ pid }) => pid)]), PATIENT).toEqual([]);
    expect(readdirSync(temporary)).toEqual([]);
  }
  return Object.assign(server, { client, pid, call, expectNothingLeftAfter });
}

beforeAll(() => starterProject(project));

describe('on the starter template', () => {
  let server;
  beforeAll(async () => {
    server = await connect('a');
  });
  afterAll(() => server.client.close());

  test('offers the page tools and the commands, but none that serves or starts an agent', async () => {
    const names = (await server.client.listTools()).tools.map(({ name }) => name);
    const wanted =
      'open look act observe step rewind evaluate order save replay verify check contract playtest explore budget run_look run_order director_gate';
    expect(names).toEqual(expect.arrayContaining(wanted.split(' ')));
    for (const name of ['play', 'serve', 'mcp', 'director_run', 'skills_install'])
      expect(names).not.toContain(name);
    expect(await server.call('step')).toMatchObject({
      ok: false,
      text: 'sametick: no page is open; call open',
    });
  });

  test('the page stays open and paused between calls, and a rewind repeats exactly', async () => {
    const { call } = server;
    const opened = await call('open', SMALL);
    expect(opened.text).toMatch(/move \(stick\).*5 ember/s);
    const ready = await call('act', { state: 'active-play' });
    expect(await call('observe')).toMatchObject({ tick: ready.tick, observed: ready.observed });
    const moved = await call('act', { input: { move: [1, 0] }, ticks: 20 });
    expect(moved.observed.player.x).toBeGreaterThan(ready.observed.player.x + 0.2);
    expect(await call('rewind', { tick: -20 })).toMatchObject({ tick: ready.tick, observed: ready.observed });
    expect((await call('step', { ticks: 20 })).observed.player.x).toBeCloseTo(ready.observed.player.x);
    await call('rewind', { tick: ready.tick });
    expect(await call('act', { key: 'KeyD', down: true, ticks: 20 })).toMatchObject({
      tick: moved.tick,
      observed: moved.observed,
    });
    const held = await call('step', { ticks: 20 });
    await call('rewind', { tick: ready.tick });
    expect(await call('act', { key: 'KeyD', ticks: 20 })).toMatchObject({
      tick: moved.tick,
      observed: moved.observed,
    });
    expect((await call('step', { ticks: 20 })).observed.player.x).toBeLessThan(held.observed.player.x - 0.1);
    expect((await call('observe', { kind: 'ember' })).text).toMatch(/^5 ember: \[\{"entity":\d+,"x":/);
    expect((await call('observe', { dump: 'state.score' })).text).toMatch(/^0\n/);
  });

  test('look returns the picture', async () => {
    const { pictures } = await server.call('look');
    const { width, height, data } = PNG.sync.read(Buffer.from(pictures[0].data, 'base64'));
    expect({ width, height }).toEqual(SMALL);
    expect(new Set(new Uint32Array(Uint8Array.from(data).buffer)).size).toBeGreaterThan(100);
  });

  test('replies are bounded, and bad calls name the fix and keep the page', async () => {
    const { call } = server;
    expect((await call('evaluate', { expression: 'run.game.name + three.scene.type' })).text).toBe(
      'emberrollScene',
    );
    for (const expression of ['"x".repeat(1e7)', 'three.scene']) {
      const { text } = await call('evaluate', { expression });
      expect(text.length).toBeLessThanOrEqual(6000);
      expect(text).toContain('characters left out');
    }
    for (const [name, args, message] of [
      ['evaluate', { expression: 'nothing.here' }, /nothing is not defined/],
      ['act', { input: { mvoe: [1, 0] } }, /use one of: move/],
      ['act', { tiks: 3 }, /tiks/],
      ['rewind', { tick: 99_999 }, /rewind to a tick from 0/],
      ['open', { project: 'missing' }, /no such file/],
      ['save', { path: 'tapes/win.json' }, /overwrite: true/],
    ])
      expect(await call(name, args)).toMatchObject({ ok: false, text: expect.stringMatching(message) });
    expect((await call('observe')).ok).toBe(true);
  });

  test('a client wins with orders, and the tape that it saves replays in Node', async () => {
    const { call } = server;
    let last = await call('rewind', { tick: 0 });
    for (let orders = 0; orders < 15 && !last.observed.won; orders++)
      last = await call('order', {
        order: { order: 'chase', kind: 'ember' },
      });
    expect(last.observed).toMatchObject({ won: true, score: 5 });
    await call('save', { path: 'tapes/ordered.json', expect: [{ path: 'won', op: '==', value: true }] });
    expect(readFileSync(join(project, 'tapes/ordered.json'), 'utf8')).not.toContain('test:');
    const replayed = await call('replay', { tapes: ['tapes/ordered.json'], game: 'src/game.ts' });
    expect(replayed).toMatchObject({
      ok: true,
      text: expect.stringMatching(new RegExp(`${last.tick} +${last.tick} .* ok`)),
    });
  });

  test('an order plays on the page as it did in Node, with a key held and a set-up waiting', async () => {
    const { call } = server;
    await call('open', { project: yard.path, ...SMALL });
    await call('act', { key: 'KeyA', down: true, ticks: 10 });
    await call('act', { state: { player: { x: 2, z: -2 } }, key: 'Space', ticks: 0 });
    const { observed } = await call('order', { order: { order: 'chase', kind: 'gem' } });
    expect(observed.won).toBe(true);
    const later = await call('step', { ticks: 5 });
    expect(later.observed.player.x).toBeCloseTo(observed.player.x, 2);
    const tape = join(yard.path, 'ordered.json');
    await call('save', { path: tape });
    expect(await replay(tape, join(yard.path, 'src/game.ts'))).toMatchObject({ compared: later.tick });
  });

  test('integers and choices are described, set, keyed and released, in a folder with no page', async () => {
    const { call } = server;
    scratch.write(
      'pageless/src/game.ts',
      `import { choice, defineGame, integer } from 'sametick';
      export default defineGame({ name: 'gears', physics: false, input: { gear: integer(1, 5), stance: choice(['stand', 'crouch']) },
        state: () => ({}), tick(world) { world.state = { ...world.input(0) }; }, observe: (world) => world.state });`,
    );
    const { text } = await call('open', { project: '../pageless', ...SMALL });
    expect(text).toContain('gear (integer from 1 to 5), stance (choice of ["stand","crouch"])');
    const act = async (args) => (await call('act', args)).observed;
    expect(await act({ input: { gear: 4, stance: 'crouch' } })).toEqual({ gear: 4, stance: 'crouch' });
    expect(await act({ key: 'Digit2', ticks: 3 })).toEqual({ gear: 2, stance: 'crouch' });
    expect((await call('act', { input: { stance: 'lie' } })).text).toMatch(/stand.*crouch/);
    await call('rewind', { tick: 1 });
    expect(await act({})).toEqual({ gear: 1, stance: 'stand' });
  });

  test('a command reports progress, and returns its picture', async () => {
    const reports = [];
    const explored = await server.call(
      'explore',
      { ticks: 1500, until: 'crash' },
      { onprogress: ({ message }) => reports.push(message) },
    );
    expect(explored).toMatchObject({ ok: true, pictures: [{ mimeType: 'image/png' }] });
    expect(reports[0]).toMatch(/^exploring/);
  });

  test('nothing outlives a server whose client has closed', () =>
    server.expectNothingLeftAfter(() => server.client.close()));
});

describe('on a game that fails', () => {
  let server;
  const hang = (options) =>
    server
      .call('replay', { tapes: ['../hang.json'], game: '../fragile.ts' }, options)
      .catch((error) => error);
  const hanging = (times) => expect.poll(() => server.log.match(/hanging/g)?.length, PATIENT).toBe(times);
  const runners = () => descendants(server.pid).filter(({ command }) => command.includes('runner-process'));
  beforeAll(async () => {
    server = await connect('b');
  });
  afterAll(() => server.client.close());

  test('a throw is reported, with a tape that reproduces it, and rewind goes on', async () => {
    const { call } = server;
    await call('open', { project: '../fragile.ts', ...SMALL });
    await call('act', { command: 'add', args: { n: 7 }, ticks: 5 });
    expect(await call('act', { command: 'fail' })).toMatchObject({
      ok: false,
      text: expect.stringMatching(/tick 5.*a planted fault/),
    });
    await call('save', { path: '../thrown.json' });
    expect(await call('replay', { tapes: ['../thrown.json'], game: '../fragile.ts' })).toMatchObject({
      ok: false,
      text: expect.stringContaining('planted'),
    });
    await call('rewind', { tick: 3 });
    expect(await call('step', { ticks: 7 })).toMatchObject({ ok: true, tick: 10, observed: { score: 7 } });
  });

  test('a crashed page is reported, and reopens where it was', async () => {
    const { call } = server;
    for (const { pid, command } of descendants(server.pid))
      if (command.includes('--type=renderer')) process.kill(pid, 'SIGKILL');
    expect(await call('step')).toMatchObject({
      ok: false,
      text: expect.stringMatching(/the page crashed.*open again/),
    });
    expect(await call('open', { resume: true })).toMatchObject({
      ok: true,
      tick: 10,
      observed: { score: 7 },
    });
  });

  test('a command that hangs blocks nothing, and ends when it is cancelled', async () => {
    const cancel = new AbortController();
    const pending = hang({ signal: cancel.signal });
    await hanging(1);
    expect((await server.call('step')).tick).toBe(11);
    expect(runners()).toHaveLength(2);
    cancel.abort();
    await pending;
    await expect.poll(runners, PATIENT).toHaveLength(1);
  });

  test('nothing outlives a server that is killed while a game hangs', async () => {
    hang();
    await hanging(2);
    await server.expectNothingLeftAfter(() => process.kill(server.pid, 'SIGKILL'));
  });
});

test('a page that stops answering is closed, and the server goes on', async () => {
  const { call, client, pid, expectNothingLeftAfter } = await connect('c', ['--timeout', '1']);
  try {
    expect((await call('open', { project: '../fragile.ts', ...SMALL })).ok).toBe(true);
    const first = descendants(pid).filter(({ command }) => /chrom/i.test(command));
    expect(await call('act', { command: 'hang' })).toMatchObject({
      ok: false,
      text: expect.stringMatching(/no answer in 1 s.*resume/),
    });
    await expect.poll(() => stillAlive(first.map(({ pid }) => pid)), PATIENT).toEqual([]);
    expect(await call('open', { resume: true })).toMatchObject({ ok: true, tick: 0 });
    await expectNothingLeftAfter(() => client.close());
  } finally {
    await client.close();
  }
});

test('act drags from an entity to a place in the world', async () => {
  const links = await linksProject(join(scratch.path, 'links'));
  const { call, client, expectNothingLeftAfter } = await connect('dragging');
  await call('open', { project: links, ...SMALL });
  const { observed } = await call('act', { drag: { kind: 'ball' }, to: [0, 0.08, 1.3], ticks: 90 });
  expect(observed).toMatchObject({ strokes: 1, score: 1 });
  expect(await call('act', { point: [99, 0, 0] })).toMatchObject({
    ok: false,
    text: expect.stringContaining('out of view'),
  });
  await expectNothingLeftAfter(() => client.close());
});
