import fc from 'fast-check';
import { angle, axis, button, delta, stick } from 'sametick';
import { Loopback } from 'sametick/net';
import { describe, expect, test } from 'vitest';
import { seededRandom } from '#dist/agents/checks/mispredict.js';
import { GameFile } from '#dist/bindings/node/game-file.js';
import { ByteQueue, ByteReader } from '#dist/kernel/data/bytes.js';
import { InputCodec } from '#dist/kernel/input/input.js';
import { Client } from '#dist/kernel/net/client/client.js';
import { Stream } from '#dist/kernel/net/protocol/stream.js';
import * as wire from '#dist/kernel/net/protocol/wire.js';
import { Match } from '#dist/kernel/net/server/match.js';
import { scratchFolder } from '../support/cli.ts';
import { tagWith } from './support.ts';

const tag = await GameFile.open(
  scratchFolder().write(
    'ranged.ts',
    tagWith("import { choice, integer } from 'sametick';", '')
      .replace('turn: delta()', "turn: delta(), weapon: integer(0, 3), stance: choice(['stand', 'crouch'])")
      .replace('commands: {', "commands: { aim: command({ power: 'f32' }, { power: [0, 1] }),")
      .replace('onCommand: {', 'onCommand: { aim() {},'),
  ),
);
const seeded = (numRuns) => ({ seed: 1, numRuns });

test('any run of inputs survives the wire', () => {
  const fields = fc.array(fc.constantFrom(angle(), axis(), button(), delta(), stick()), { maxLength: 20 });
  const property = fc.property(fields, fc.nat(), (schema, seed) => {
    const codec = new InputCodec({ ...schema });
    const [inputWire, out, random] = [new wire.InputWire(codec), new ByteQueue(), seededRandom(seed)];
    const inputs = Array.from({ length: 5 }, () => codec.sample(random));
    inputs.forEach((input, at) => inputWire.write(out, input, inputs[at - 1] ?? codec.neutral));
    const reader = new ByteReader(out.take());
    expect(inputs.map((_, at) => inputWire.read(reader, inputs[at - 1] ?? codec.neutral))).toEqual(inputs);
    expect(reader.left).toBe(0);
  });
  fc.assert(property, seeded(100));
});

/** Writes one chunk a tick. Returns what arrived, and the tick in which each chunk was whole. */
function carry(chunks, faults, seed, ticks) {
  const network = new Loopback(seededRandom(seed));
  const [from, to] = network.pair(faults).map((link) => new Stream(link));
  for (const stream of [from, to]) stream.link.onPacket = (packet) => stream.receive(packet);
  const arrived = [];
  for (let tick = 0; tick < ticks && (arrived.length < chunks.length || tick === 0); tick++) {
    if (chunks[tick]) wire.writeSized(from.out, 0, chunks[tick]);
    for (const stream of [from, to]) stream.flush();
    network.advance(1000 / 60);
    to.read((reader) => {
      expect(reader.uint()).toBe(0);
      arrived.push({ tick, bytes: wire.readSized(reader, 1e6).slice() });
    });
  }
  return arrived;
}

test('a large record that an outage has swallowed is repaired in a few round trips', () => {
  let checks = 0;
  const faults = {
    roundTripMs: 100,
    // Asked for each packet, so this loses about the first hundred.
    get partitioned() {
      return ++checks <= 100;
    },
  };
  const [{ tick }] = carry([new Uint8Array(100_000)], faults, 1, 3000);
  expect([tick > 30, tick < 150]).toEqual([true, true]);
});

test('a stream delivers every byte once and in order, whatever the link does', () => {
  const sizes = fc.array(fc.oneof(fc.nat(20), fc.nat(3000), fc.constant(200_000)), { maxLength: 6 });
  const property = fc.property(sizes, fc.nat(50), fc.nat(), (lengths, loss, seed) => {
    const chunks = lengths.map((length, index) =>
      Uint8Array.from({ length }, (_, at) => at * 31 + (at >> 8) + index),
    );
    const arrived = carry(
      chunks,
      { roundTripMs: 200, jitterMs: 50, loss: loss / 100, duplication: 0.2, reordering: 0.2 },
      seed,
      3000,
    );
    expect(arrived.map(({ bytes }, index) => Buffer.compare(bytes, chunks[index]))).toEqual(
      chunks.map(() => 0),
    );
  });
  fc.assert(property, seeded(20));
});

// With three copies, 0.8% of records need a repair, and each holds up about a dozen more. With five, 0.03% do. With one, nearly all wait.
test.each([
  [2, 0.98],
  [5, 0.85],
])(
  'with a fifth of packets lost, redundancy spares most records of %i bytes a round trip',
  (bytes, share) => {
    const arrived = carry(
      Array(2000).fill(new Uint8Array(bytes - 2)),
      { roundTripMs: 300, loss: 0.2 },
      1,
      3000,
    );
    // One way is 9 ticks, and a repair takes 18 more.
    expect(arrived.filter(({ tick }, sent) => tick - sent < 9 + 8).length / 2000).toBeGreaterThan(share);
  },
);

test('a first player whose game takes 20 s to load keeps the connection', async () => {
  const network = new Loopback(seededRandom(1));
  const clock = () => network.nowMs;
  const loaded = await tag.load();
  const match = await Match.open(await tag.load(), clock);
  let [connections, finishLoading] = [0];
  const client = new Client(loaded, {
    key: 'a slow key',
    clock,
    load: () =>
      new Promise((resolve) => {
        finishLoading = () => resolve(loaded);
      }),
    connect() {
      const [near, far] = network.pair({ reliable: true });
      connections++;
      match.accept(far);
      return near;
    },
  });
  function pass(ms) {
    for (let passed = 0; passed < ms; passed += 10) {
      network.advance(10);
      for (const each of [match, client]) each.update();
    }
  }
  pass(20_000);
  finishLoading();
  await client.loading;
  pass(1000);
  expect([connections, client.phase]).toEqual([1, 'playing']);
});

describe('a client that breaks the rules loses its connection, and nobody else does', () => {
  async function room(reliable = true) {
    let nowMs = 0;
    const match = await Match.open(await tag.load(), () => nowMs);
    const pass = (ms) => {
      for (const end = nowMs + ms; nowMs < end; nowMs += 20) match.update();
    };
    const connect = (key, hello = {}, isReliable = true) => {
      const link = { reliable: isReliable, heard: '', closed: false };
      link.send = (packet) =>
        Object.assign(link, { heard: link.heard + Buffer.from(packet).toString('latin1') });
      link.close = () => Object.assign(link, { closed: true });
      link.write = (fill) => {
        const out = new ByteQueue();
        fill(out);
        link.onPacket(out.take());
      };
      link.say = (message) => link.write((out) => wire.writeMessage(out, message));
      match.accept(link);
      if (!key) return link;
      link.say({
        type: 'hello',
        protocol: wire.PROTOCOL,
        game: 'tag',
        build: match.loaded.build,
        key,
        ...hello,
      });
      pass(300);
      link.say({ type: 'ready' });
      return link;
    };
    const honest = connect('the honest key');
    return { match, pass, honest, connect: (key, hello) => connect(key, hello, reliable) };
  }
  const command = (name, more = {}) => ({ type: 'command', tick: 0, command: name, args: {}, ...more });

  test.each([
    [
      'an input far ahead',
      (link) => link.write((out) => out.uint(wire.FIRST_STEP + 2 * 4 + 1).uint(500)),
      /input's tick must be/,
    ],
    [
      'an input out of range',
      (link) => link.write((out) => out.uint(wire.FIRST_STEP + 2).int(1001)),
      /out of range/,
    ],
    [
      'an integer out of range',
      (link) => link.write((out) => out.uint(wire.FIRST_STEP + 2 * 16).int(4)),
      /input is out of range/,
    ],
    [
      'a choice that does not exist',
      (link) => link.write((out) => out.uint(wire.FIRST_STEP + 2 * 32).int(-1)),
      /input is out of range/,
    ],
    [
      'an argument outside its range',
      (link) => link.say(command('aim', { args: { power: 1.5 } })),
      /aim.power must be from 0 to 1, got 1.5/,
    ],
    ['an unknown command', (link) => link.say(command('fly')), /unknown command/],
    ['a test command', (link) => link.say(command('test:win')), /sets a test up/],
    [
      'a change of state',
      (link) => link.say({ type: 'action', action: { state: { planted: 9 } } }),
      /unknown or out of turn/,
    ],
    [
      'text that is not JSON',
      (link) => link.write((out) => wire.writeSized(out, wire.MESSAGE, Buffer.from('{'))),
      /not a JSON object/,
    ],
    ['a huge record', (link) => link.write((out) => out.uint(wire.MESSAGE).uint(1e9)), /at most 65536 bytes/],
    [
      'a flood of pings',
      (link) => link.onPacket(new Uint8Array(16_000).fill(wire.PING)),
      /more than 640 packets and records a second/,
    ],
    [
      'a desync in the future',
      (link) => link.say({ type: 'desync', tick: 1, stateTick: 1e6 }),
      /stateTick must be/,
    ],
  ])('%s', async (_, misbehave, reason) => {
    const { match, pass, honest, connect } = await room();
    const link = connect('the other key');
    misbehave(link);
    pass(100);
    expect(link.heard).toMatch(reason);
    expect([link.closed, honest.closed, match.ended, match.timeline.engine.observe().players]).toEqual([
      true,
      false,
      undefined,
      [0],
    ]);
    match.dispose();
  });

  test('values at the ends of their ranges are taken', async () => {
    const { match, pass, connect } = await room();
    const link = connect('the other key');
    link.write((out) =>
      out
        .uint(wire.FIRST_STEP + 2 * (16 + 32))
        .int(3)
        .int(1),
    );
    link.say(command('aim', { args: { power: 1 } }));
    pass(100);
    expect(match.tape().inputs.filter((entry) => entry.player === 1)).toEqual(
      expect.arrayContaining([
        expect.objectContaining({ set: { weapon: 3, stance: 'crouch' } }),
        expect.objectContaining({ command: 'aim', args: { power: 1 } }),
      ]),
    );
  });

  test("a spectator cannot play, and a command is always its sender's", async () => {
    const { match, pass, connect } = await room();
    const [spectator, second] = [connect('a watching key', { spectate: true }), connect('the other key')];
    spectator.say(command('plant'));
    second.say(command('plant', { player: 0 }));
    pass(100);
    expect(spectator.heard).toMatch(/only a seated player/);
    expect(match.tape().inputs.filter((entry) => entry.command)).toEqual([
      { tick: expect.any(Number), player: 1, command: 'plant' },
    ]);
  });

  test('a connection that never says hello is closed', async () => {
    const { pass, connect, honest } = await room();
    const idle = connect();
    for (let second = 0; second < 11; second++) {
      honest.onPacket(Uint8Array.of(wire.PING));
      pass(1000);
    }
    expect([idle.closed, honest.closed]).toEqual([true, false]);
  });

  test.each([true, false])('random bytes (reliable: %s)', async (reliable) => {
    const { match, pass, honest, connect } = await room(reliable);
    const property = fc.property(
      fc.array(fc.uint8Array({ maxLength: 40, max: reliable ? 12 : 255 }), { maxLength: 6 }),
      (packets) => {
        const link = connect(reliable ? 'the other key' : undefined);
        for (const packet of packets) link.onPacket(packet);
        honest.onPacket(Uint8Array.of(wire.PING));
        pass(40);
        link.onClose();
        expect([honest.closed, match.ended]).toEqual([false, undefined]);
      },
    );
    fc.assert(property, seeded(150));
  });
});
