import { once } from 'node:events';
import { rmSync } from 'node:fs';
import { createServer, referee } from 'sametick/server';
import { replay } from 'sametick/test';
import { expect, test } from 'vitest';
import { WebSocket } from 'ws';
import { scratchFolder } from '../support/cli.ts';
import { services } from './service.ts';
import { DUEL, equalTicks, TAG, until } from './support.ts';

const scratch = scratchFolder();
const start = services(scratch.path);
const ACCOUNTS = { 'token-a': 'Ada', 'token-b': 'Bo', 'token-c': 'Cy' };

function onJoin({ token, player }) {
  if (token === 'crash') throw new Error('the database password is hunter2');
  if (token === 'false') return false;
  const name = ACCOUNTS[token];
  return name ? { id: `id-${name}`, player: { ...player, name } } : { refuse: 'sign in first' };
}

const service = await start({
  onCreate({ room }) {
    if (room === 'broken') throw new Error('no such lobby table');
    if (room === 'typo') return { params: { gaol: 1 } };
    if (room === 'unknown') return { refuse: 'no such room' };
    return { seed: 7, params: { goal: room === 'final' ? 4 : 1000 }, players: room === 'final' ? 2 : 1 };
  },
  onJoin,
  params: { title: 'cup' },
  maxPlayers: 3,
});

test('a match with its own settings runs to the result that the game gives, and onEnd has it all', async () => {
  const faults = { roundTripMs: 150, loss: 0.05 };
  const join = (token, more) => service.join('final', { token, faults, ...more });
  const [ada, bo] = await Promise.all([
    join('token-a', { player: { name: 'Forged', power: 1 } }),
    join('token-b', { predict: false }),
  ]);
  const late = await join('token-c');
  await until(() => ada.observe().players.length === 3);
  expect(ada.observe()).toMatchObject({
    names: { [ada.player]: 'Ada', 2: 'Cy' },
    params: { goal: 4, title: 'cup' },
  });

  bo.drop();
  await until(() => bo.status.reconnections === 1 && bo.status.phase === 'playing');
  bo.send('taunt', { text: 'back' });
  await until(() => late.observe().log.length === 1);
  ada.onTick((tick) => ada.setInput({ fire: tick % 10 < 5 }));

  const result = { winner: ada.player, name: 'Ada' };
  const end = await until(() => service.ends.find(({ room }) => room === 'final'));
  expect(end).toMatchObject({
    cause: 'finished',
    result,
    tapeFile: expect.stringMatching(/final-\w+\.tape$/),
  });
  expect(end.players[result.winner]).toEqual({ id: 'id-Ada', data: { name: 'Ada', power: 1 } });
  const replayed = await replay(end.tape, DUEL);
  expect([replayed.compared, replayed.observed.log]).toEqual([end.ticks, ['Bo: back']]);
  for (const client of [ada, bo, late]) {
    expect(await client.ended).toEqual({ cause: 'finished', reason: 'the game has ended', result });
    // Each stops at the last tick, with nothing that it had predicted past that.
    expect([client.tick, client.observe()]).toEqual([end.ticks, replayed.observed]);
    expect(equalTicks(client.confirmed(), end.tape)).toBeGreaterThan(5);
  }
  expect(bo.status.rollbacks).toBe(0);
  expect(Buffer.from(end.tape).toString('latin1')).not.toMatch(/token-|id-Ada/);
  expect(await referee(end.tape, DUEL, { seed: 7 })).toMatchObject({ ok: false });
});

test.each([
  ['calm', 'nobody', 'refused', 'sign in first', 'sign in first'],
  ['calm', 'crash', 'failed', 'could not let this page in', 'onJoin failed: the database password'],
  ['calm', 'false', 'failed', 'could not let this page in', 'onJoin failed: its answer must be an object'],
  ['unknown', 'token-b', 'refused', 'no such room', 'did not open: no such room'],
  ['broken', 'token-b', 'failed', 'could not let this page in', 'onCreate failed: no such lobby table'],
  ['typo', 'token-b', 'failed', 'could not let this page in', 'unknown param "gaol"'],
])('room %s with token %s ends only that join', async (room, token, cause, told, logged) => {
  const bystander = await service.join('calm', { token: 'token-a' });
  const error = await service.join(room, { token }).catch((thrown) => thrown);
  expect([error.cause.cause, error.message]).toEqual([cause, expect.stringContaining(told)]);
  expect(service.log.join('\n')).toContain(logged);
  const { tick } = bystander;
  await until(() => bystander.tick > tick + 5);
  expect(bystander.observe().players).toEqual([0]);
});

test('an account gets its seat back from another device, and a key with another token does not', async () => {
  const first = await service.join('devices', { token: 'token-a', key: 'shared key' });
  const other = await service.join('devices', { token: 'token-b', key: 'shared key' });
  const second = await service.join('devices', { token: 'token-a' });
  expect([first.player, other.player, second.player, (await first.ended).cause]).toEqual([
    0,
    1,
    0,
    'replaced',
  ]);
});

test('a token that has expired does not cost a seat that is still held', async () => {
  ACCOUNTS.brief = 'Di';
  const client = await service.join('expiry', { token: 'brief' });
  delete ACCOUNTS.brief;
  client.drop();
  await until(() => client.status.reconnections === 1);
  await service.rooms.end('expiry', 'the cup is off');
  expect(await client.ended).toMatchObject({ cause: 'closed', reason: 'the cup is off' });
});

test("a player who is away when the game ends is told the result, and not put in the room's next match", async () => {
  const faults = {};
  const join = (token, more) => service.join('missed', { token, ...more });
  const [ada, bo] = [await join('token-a', { player: { power: 255 } }), await join('token-b', { faults })];
  faults.partitioned = true;
  bo.drop();
  ada.onTick((tick) => ada.setInput({ fire: tick % 4 < 2 }));
  await until(() => service.ends.some(({ room }) => room === 'missed'));
  const next = await join('token-c');
  faults.partitioned = false;
  expect(await bo.ended).toMatchObject({ cause: 'finished', result: { name: 'Ada' } });
  expect(next.observe().players).toEqual([0]);
});

test('so is one who is away when the service ends the match, with the commands that never arrived', async () => {
  const faults = {};
  const bo = await service.join('called-off', { token: 'token-b', faults });
  faults.partitioned = true;
  bo.drop();
  bo.send('taunt', { text: 'hello?' });
  await service.rooms.end('called-off', 'rain');
  faults.partitioned = false;
  expect(await bo.ended).toMatchObject({ cause: 'closed', reason: 'rain' });
  expect(bo.status.lostCommands).toEqual([{ command: 'taunt', args: { text: 'hello?' } }]);
});

test('a client that comes back hears of the events that it missed, each once', async () => {
  const faults = {};
  const join = (token, more) => service.join('events', { token, ...more });
  const [ada, bo] = [await join('token-a'), await join('token-b', { faults })];
  const heard = [];
  bo.onEvent(({ status, id, data }) => status === 'confirmed' && heard.push({ id, score: data.score }));
  async function score(total) {
    for (const fire of [true, false]) ada.setInput({ fire });
    await until(() => ada.observe().scores[0] === total && ada.status.predictedTicks < 10);
  }
  await score(1);
  await until(() => heard.length === 1);
  faults.partitioned = true;
  bo.drop();
  await score(2);
  const { tick } = ada;
  await until(() => ada.tick > tick + 20);
  faults.partitioned = false;
  await until(() => bo.status.reconnections === 1);
  await score(3);
  await until(() => heard.at(-1).score === 3);
  expect([heard.map(({ score }) => score), new Set(heard.map(({ id }) => id)).size]).toEqual([[1, 2, 3], 3]);
});

test('a client that is refused opens no room', async () => {
  const created = [];
  const small = await start({ maxRooms: 1, onJoin, onCreate: ({ room }) => void created.push(room) });
  await expect(small.join('one', { token: 'nobody' })).rejects.toThrow('sign in first');
  await expect(small.join('two', { game: TAG, token: 'token-a' })).rejects.toThrow('build is not');
  await once(new WebSocket(`${small.url}/sametick/match/three`), 'open');
  await small.join('four', { token: 'token-a' });
  await small.rooms.close();
  expect([created, small.ends.map(({ room }) => room)]).toEqual([['four'], ['four']]);
});

test('a browser cannot host a match round the hooks', async () => {
  const socket = new WebSocket(`${service.url}/sametick/signal/peer`);
  expect(JSON.parse((await once(socket, 'message'))[0])).toMatchObject({ role: 'refused' });
});

test('a tape that cannot be written is reported at once, still reaches onEnd, and fails the close', async () => {
  const out = `${scratch.path}/gone`;
  const failing = await start({ out });
  rmSync(out, { recursive: true });
  scratch.write('gone', 'a file where the folder was');
  await failing.join('one');
  await until(() => failing.log.join().includes('cannot write'));
  await expect(failing.rooms.close()).rejects.toThrow(/could not write .*one-\w+\.tape/);
  const [{ tape, tapeFile, ticks }] = failing.ends;
  expect([tapeFile, (await replay(tape, DUEL)).compared]).toEqual([null, ticks]);
  await expect(createServer({ game: DUEL, out })).rejects.toThrow(`cannot write tapes to ${out}`);
});

test('a misspelt option is refused', async () => {
  await expect(start({ onJion() {} })).rejects.toThrow('"onJion"');
  await expect(service.join('calm', { faults: { latency: 100 } })).rejects.toThrow('unknown fault "latency"');
  await expect(service.join('calm', { faults: { loss: 5 } })).rejects.toThrow('loss is a share from 0 to 1');
  await expect(service.join('calm', { server: 'localhost:3000' })).rejects.toThrow('an address such as');
});
