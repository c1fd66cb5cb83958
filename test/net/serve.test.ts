import { once } from 'node:events';
import { readdirSync, readFileSync } from 'node:fs';
import { networkInterfaces } from 'node:os';
import { dirname, join } from 'node:path';
import { joinMatch } from 'sametick/server';
import { replay } from 'sametick/test';
import { expect, test } from 'vitest';
import { WebSocket } from 'ws';
import { isWindows, sametick, scratchFolder } from '../support/cli.ts';
import { processes } from './processes.ts';
import { DUEL, LEAKY, TAG, until } from './support.ts';

const scratch = scratchFolder();
const { serve } = processes();
const [dist, out] = [dirname(scratch.write('dist/index.html', 'the page')), join(scratch.path, 'matches')];
const server = await serve(TAG, [
  '--dist',
  dist,
  '--out',
  out,
  '--origins',
  'https://friend.example/',
  '--grace-seconds',
  '60',
]);
const socket = (room, options = {}, { url } = server, kind = 'match') =>
  new WebSocket(`${url}sametick/${kind}/${room}`, options);
const enter = (room, { url } = server) => joinMatch({ game: TAG, server: url, room });
const saved = (pattern) => until(() => new RegExp(`saved (\\S+${pattern})`).exec(server.output)?.[1]);
const answer = (ws) =>
  once(ws, 'open').then(
    () => ws.close() ?? 'open',
    (error) => error.message,
  );

async function goesOn(client) {
  const confirmed = () => client.confirmed().hashes.length;
  const before = confirmed();
  await until(() => confirmed() > before + 10);
  expect(client.status.cause).toBeUndefined();
}

const bystander = await enter('calm');

test('a visitor is sent to a new room, and gets the page there', async () => {
  const [first, second] = [await fetch(server.url), await fetch(`${server.url}?via=webrtc`)];
  expect([first.url, second.url]).toEqual([
    expect.stringMatching(/\/\?room=\w{12}$/),
    expect.stringMatching(/\?via=webrtc&room=\w{12}$/),
  ]);
  expect(await first.text()).toBe('the page');
});

test('only its own pages and the listed ones may connect', async () => {
  const from = (origin, headers = {}) => answer(socket('calm', { origin, headers }));
  const answers = [
    await from(new URL(server.url).origin),
    await from('https://friend.example'),
    await from('https://stranger.example'),
    await from('http://rebound.example', { host: 'rebound.example' }),
    await answer(new WebSocket(`${server.url}sametick/match/a.b`)),
  ];
  expect(answers.map((text) => text.replace(/.*: /, ''))).toEqual(['open', 'open', '403', '403', '404']);
});

test.each([
  ['a malformed packet', (ws) => ws.send(Buffer.alloc(40, 0xff))],
  ['text', (ws) => ws.send('hello')],
  ['an oversized packet', (ws) => ws.send(Buffer.alloc(20_000))],
  ['a flood', (ws) => Array.from({ length: 10_000 }, () => ws.send(Buffer.alloc(0)))],
])('%s ends that connection and no other', async (_, misbehave) => {
  const ws = socket('calm');
  await once(ws, 'open');
  misbehave(ws);
  await once(ws, 'close');
  await goesOn(bystander);
});

test('a game that throws ends that room and no other, and its tape shows the throw', async () => {
  const client = await enter('doomed');
  client.send('crash');
  expect((await client.ended).reason).toMatch(/the game failed on the server: tick \d+: the rules broke/);
  await goesOn(bystander);
  const { status, json } = await sametick([
    'replay',
    await saved('doomed-\\w+.tape'),
    '--game',
    TAG,
    '--json',
  ]);
  expect([status, json.problems[0]]).toEqual([1, expect.stringContaining('the rules broke')]);
});

test('a desync leaves a report with the tape and both states, and the client is recovered', async () => {
  const client = await enter('cheat');
  await goesOn(client);
  client.read((world) => world.state).planted = 77;
  const report = JSON.parse(readFileSync(await saved('cheat-\\w+.desync-1.json'), 'utf8'));
  expect(report).toMatchObject({
    player: 0,
    server: { state: { planted: 0 } },
    client: { state: { planted: 77 } },
    tape: expect.stringMatching(/^\w+-cheat-\w+\.tape$/),
  });
  expect(server.output).toMatch(/room cheat: player 0 diverged at tick \d+: state.planted: 0 against 77/);
  await until(() => client.observe().planted === 0);
  await goesOn(client);
  await client.leave();
});

test('rooms and connections are limited', async () => {
  const small = await serve(TAG, ['--dist', dist, '--out', out, '--max-rooms', '1', '--per-address', '5']);
  const first = await enter('one', small);
  await goesOn(first);
  await expect(enter('two', small)).rejects.toThrow('the server is full');
  expect(JSON.parse((await once(socket('three', {}, small, 'signal'), 'message'))[0])).toMatchObject({
    role: 'refused',
  });
  const crowd = await Promise.allSettled(
    Array.from({ length: 5 }, () => once(socket('one', {}, small), 'open')),
  );
  expect(crowd.map(({ reason }) => reason?.message)).toContain('Unexpected server response: 429');
  expect(await small.stop()).toBe(isWindows ? null : 0);
});

// On Windows, one process cannot send another a signal: it can only kill it.
test.skipIf(isWindows)('stopping the server tells the players, and leaves tapes that replay', async () => {
  bystander.send('plant');
  await until(() => bystander.observe().planted === 1);
  expect(await server.stop('SIGINT')).toBe(0);
  expect((await bystander.ended).reason).toBe('the server is stopping');
  const tape = join(
    out,
    readdirSync(out).find((name) => name.includes('calm')),
  );
  const { status, json } = await sametick(['replay', tape, '--game', TAG, '--json']);
  expect([status, json.compared >= bystander.confirmed().hashes.length]).toEqual([0, true]);
});

test.skipIf(isWindows)(
  'closing the terminal saves the tape, and a kill loses at most 2 seconds of it',
  async () => {
    const stopWith = async (signal) => {
      const folder = join(scratch.path, signal);
      const own = await serve(DUEL, ['--dist', dist, '--out', folder, '--params', '{"goal":77}']);
      const client = await joinMatch({ game: DUEL, server: own.url, room: 'last', predict: false });
      await until(() => client.tick > 150);
      const status = await own.stop(signal);
      await until(() => client.status.phase !== 'playing');
      const seen = client.tick;
      await client.leave();
      const { compared, warnings, observed } = await replay(join(folder, readdirSync(folder)[0]), DUEL);
      return { status, lost: seen - compared, warnings, goal: observed.params.goal };
    };
    const [closed, killed] = await Promise.all([stopWith('SIGHUP'), stopWith('SIGKILL')]);
    expect([closed.status, closed.lost <= 0, closed.warnings, closed.goal]).toEqual([0, true, [], 77]);
    expect([killed.lost <= 120, killed.warnings]).toEqual([true, [expect.stringContaining('never closed')]]);
  },
);

test('with --host 0.0.0.0 it prints addresses that can be opened', async () => {
  const open = await serve(TAG, ['--dist', dist, '--out', out, '--host', '0.0.0.0']);
  const page = await (await fetch(open.url)).text();
  await open.stop();
  const outer = Object.values(networkInterfaces())
    .flat()
    .filter(({ internal, family }) => !internal && family === 'IPv4');
  const printed = [...open.output.matchAll(/http:\/\/([\d.]+)/g)].map(([, host]) => host);
  expect([page, printed]).toEqual(['the page', ['127.0.0.1', ...outer.map(({ address }) => address)]]);
});

test('a folder that takes no tapes stops the server before it listens', async () => {
  const folder = join(scratch.write('a-file', ''), 'matches');
  const { status, stderr } = await sametick(['serve', '--game', TAG, '--dist', dist, '--out', folder]);
  expect([status, stderr]).toEqual([2, expect.stringContaining(`cannot write tapes to ${folder}`)]);
});

test('a bad setting stops the server before it listens', async () => {
  const { status, stderr } = await sametick(['serve', '--game', TAG, '--dist', dist, '--max-players', '33']);
  expect([status, stderr]).toEqual([
    2,
    expect.stringContaining('maxPlayers must be a whole number from 1 to 32'),
  ]);
});

test('verify with latency and loss catches what a straight run hides', async () => {
  const taps = Array.from({ length: 20 }, (_, index) => ({
    tick: 20 + index * 4,
    player: (index >> 1) % 2,
    set: { fire: index % 2 === 0 },
  }));
  const inputs = [
    ...taps,
    { tick: 30, join: 2 },
    { tick: 40, player: 1, command: 'plant' },
    { tick: 50, command: 'test:win' },
    { tick: 90, leave: 2 },
  ];
  const tape = scratch.write('duel.json', { sametick: 1, game: 'tag', players: 2, ticks: 100, inputs });
  const verify = (game) =>
    sametick(['verify', tape, '--game', game, '--hz', '30', '--latency', '150', '--loss', '10', '--json']);
  const sound = await verify(TAG);
  expect([sound.status, sound.json.online.clients, sound.json.online.rollbacks > 5]).toEqual([0, 4, true]);
  const { status, json } = await verify(scratch.write('leaky.ts', LEAKY));
  expect([status, json.runs[0].ok, json.problems.join()]).toEqual([
    1,
    true,
    expect.stringMatching(/online: player \d diverged at tick \d+: state.planted/),
  ]);
});
