import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { crc32 } from 'node:zlib';
import fc from 'fast-check';
import { choice, createSim, defineGame, integer } from 'sametick';
import { loadGame, replay } from 'sametick/test';
import { expect, test } from 'vitest';
import { Log } from '#dist/kernel/input/log.js';
import { readBlocks } from '#dist/kernel/tape/compact/blocks.js';
import { writeCompactTape } from '#dist/kernel/tape/compact/write.js';
import { readTape } from '#dist/kernel/tape/read.js';
import { sametick, scratchFolder } from '../support/cli.ts';
import { DUEL } from './support.ts';

const scratch = scratchFolder();
const duel = await loadGame(DUEL);
/** A served match, as the first release with this format wrote it, and the same in format 1. Never record them again. */
const FIXTURE = 'test/fixtures/formats/compact-2.tape';
const stored = new Uint8Array(readFileSync(FIXTURE));
const listed = JSON.parse(readFileSync('test/fixtures/formats/compact-2.json', 'utf8'));
const blocks = readBlocks(stored);
const open = (bytes, game = duel) => readTape(bytes, game);
const cli = async (...args) => (await sametick([...args, '--json'])).json;

test('a stored tape opens whole, and plays to its result', async () => {
  const { tape, torn } = open(stored);
  expect([torn, tape.ticks, tape.inputs, tape.hashes]).toEqual([
    false,
    listed.ticks,
    listed.inputs,
    listed.hashes,
  ]);
  const sim = await createSim(duel, { tape: stored });
  while (sim.tapeTicksLeft > 0) sim.step();
  expect([sim.ending.result, sim.observe().log]).toEqual([{ winner: 0, name: 'Zoë' }, ['Bo: gl hf']]);
});

test('a tape cut at any byte opens up to its last whole block, also if zeros follow', () => {
  const lengths = new Set();
  for (let length = blocks[1].offset; length < stored.length; length++)
    for (const zeros of [0, 600]) {
      const { torn, ticks, tape } = open(Buffer.concat([stored.subarray(0, length), Buffer.alloc(zeros)]));
      expect([torn, tape.inputs]).toEqual([true, listed.inputs.filter(({ tick }) => tick < ticks)]);
      lengths.add(ticks);
    }
  expect([lengths.size, Math.max(...lengths)]).toEqual([blocks.length - 1, listed.ticks]);
  expect(() => open(stored.subarray(0, 40))).toThrow('cut short before its first tick');
});

test('a change to any byte is refused', () => {
  for (let at = 0; at < stored.length; at++) {
    const changed = stored.with(at, stored[at] ^ 0x10);
    expect(() => open(changed), `byte ${at}`).toThrow(/damaged at byte \d+|not a tape|upgrade sametick/);
  }
});

test('a newer format, a missing block, a text transfer and a tail are each named', () => {
  expect(() => open(stored.with(13, 3))).toThrow(
    'has format 3, and this release reads formats 1 and 2; upgrade',
  );
  const without = Buffer.concat([stored.subarray(0, blocks[1].offset), stored.subarray(blocks[2].offset)]);
  expect(() => open(without)).toThrow('a block is missing');
  const asText = Buffer.from(Buffer.from(stored).toString('latin1').replaceAll('\r\n', '\n'), 'latin1');
  expect(() => open(asText)).toThrow('changed as if it were text');
  expect(() => open(Buffer.concat([stored, stored]))).toThrow('goes on after its end');
});

test('any contents under a right checksum open or are refused, and never crash the reader', () => {
  const edit = fc.tuple(fc.nat(blocks.length - 2), fc.nat(), fc.nat(255));
  const property = fc.property(edit, ([index, place, value]) => {
    const bytes = Buffer.from(stored);
    const { offset, body } = blocks[index];
    const own = bytes.subarray(offset + 9, offset + 9 + body.length);
    own[place % own.length] = value;
    bytes.writeUInt32LE(crc32(own), offset + 9 + own.length);
    try {
      open(bytes);
    } catch (error) {
      expect([error.name, error.message]).toEqual(['UsageError', expect.not.stringContaining('checksum')]);
    }
  });
  fc.assert(property, { seed: 1, numRuns: 1000 });
});

test('inputs go by name when the schema has changed, and one that is gone is refused', () => {
  const { move, ...rest } = duel.input;
  const grown = { ...duel, input: { jump: { kind: 'button' }, ...rest, move } };
  expect(open(stored, grown).tape.inputs).toEqual(listed.inputs);
  expect(() => open(stored, { ...duel, input: rest })).toThrow(/tick \d+: unknown input "move"/);
  const log = new Log(duel.codec.neutral);
  log.set(0, 0, [5000, 0, 0, 0, 0]);
  const forged = writeCompactTape({ head: { game: 'duel' }, ticks: 1, log }, duel.input);
  expect(() => open(forged)).toThrow('tick 0: the input of player 0 is out of range');
});

test('integers and choices keep their values, also when their range or order has changed', async () => {
  const gameWith = (input) => defineGame({ name: 'picks', physics: false, input, tick() {} });
  const before = gameWith({ weapon: integer(2, 5), stance: choice(['stand', 'crouch', 'prone']) });
  const after = gameWith({ weapon: integer(-1, 9), stance: choice(['stand', 'prone', 'crouch']) });
  const inputs = [
    { tick: 1, set: { weapon: 4, stance: 'prone' } },
    { tick: 2, set: { weapon: 2 } },
  ];
  const json = { sametick: 1, game: 'picks', ticks: 3, inputs };
  const bytes = writeCompactTape({ ...readTape(json, before), head: { game: 'picks' } }, before.input);
  expect(open(bytes, before).tape.inputs).toEqual(inputs);
  expect(open(bytes, after).tape.inputs).toEqual([{ tick: 0, set: { weapon: 2 } }, ...inputs]);
});

test.each(['compact', 'format 1'])(
  '%s: a value that was neutral is kept when the neutral moves, or refused',
  async (format) => {
    const gameOf = (weapon, stances) =>
      defineGame({
        name: 'pick',
        physics: false,
        input: { weapon, stance: choice(stances) },
        tick() {},
        observe: (world) => world.players.map((player) => Object.values(world.input(player)).join(' ')),
      });
    const before = gameOf(integer(1, 4), ['stand', 'crouch']);
    const sim = await createSim(before);
    const seen = [];
    // Each block of 4,096 ticks starts from neutral again.
    for (let tick = 0; tick < 4100; tick++) {
      if (tick === 9) sim.join(2);
      sim.step([tick === 5 ? { weapon: 3, stance: 'crouch' } : {}]);
      seen.push(sim.observe());
    }
    const { tape: head, ticks, log, hashes } = open(sim.tape(), before);
    const tape =
      format === 'compact' ? writeCompactTape({ head, ticks, log, hashes }, before.input) : sim.tape();

    const later = await createSim(gameOf(integer(-1, 9), ['prone', 'crouch', 'stand']), { tape });
    expect(seen.map(() => later.step() ?? later.observe())).toEqual(seen);
    await expect(createSim(gameOf(integer(2, 4), ['stand', 'crouch']), { tape })).rejects.toThrow(
      /tick 0: input "weapon" must be a whole number from 2 to 4, got 1/,
    );
  },
);

test('a long log reads back what was written, through edits, cuts and restores of its packed past', () => {
  const step = fc.tuple(
    fc.constantFrom('set', 'set', 'add', 'cut', 'save', 'restore'),
    fc.nat(6000),
    fc.nat(31),
  );
  const property = fc.property(fc.array(step, { minLength: 10, maxLength: 25 }), (steps) => {
    const log = new Log([0]);
    let model = [];
    let saved = [log.save(), []];
    const reach = (length) => {
      while (model.length < length) model.push({ inputs: model.at(-1)?.inputs ?? {}, actions: [] });
    };
    for (const [index, [kind, tick, player]] of steps.entries()) {
      if (kind === 'save') saved = [log.save(), model.slice()];
      else if (kind === 'restore') {
        log.restore(saved[0]);
        model = saved[1].slice();
      } else if (kind === 'cut') {
        log.truncate(tick);
        model = model.slice(0, tick);
      } else if (kind === 'add') {
        reach(tick + 1);
        log.add(tick, { join: player });
        model[tick] = { ...model[tick], actions: [...model[tick].actions, { join: player }] };
      } else {
        reach(tick + 1);
        log.set(tick, player, [index + 1]);
        const old = model[tick].inputs[player];
        for (let at = tick; at < model.length && model[at].inputs[player] === old; at++)
          model[at] = { ...model[at], inputs: { ...model[at].inputs, [player]: index + 1 } };
      }
    }
    const read = model.map((_, tick) => {
      const { inputs, actions } = log.at(tick);
      const held = inputs.flatMap((input, player) => (input?.[0] ? [[player, input[0]]] : []));
      return { inputs: Object.fromEntries(held), actions };
    });
    expect([log.length, JSON.stringify(read)]).toEqual([model.length, JSON.stringify(model)]);
  });
  fc.assert(property, { seed: 1, numRuns: 25 });
});

test('convert goes both ways and loses nothing, and the other commands read what it writes', async () => {
  const sim = await createSim(duel, { players: [{ name: 'Ada' }], params: { goal: 99 } });
  for (let tick = 0; tick < 5000; tick++) sim.step([{ yaw: Math.sin(tick), fire: tick % 100 === 0 }]);
  const expectations = [{ tick: 5000, path: 'scores.0', op: '==', value: 50 }];
  const original = { ...sim.tape(), note: 'a long one', expect: expectations };
  const [json, compact, back] = [
    scratch.write('a.json', original),
    join(scratch.path, 'a.tape'),
    join(scratch.path, 'b.json'),
  ];
  const { bytes } = await cli('convert', json, compact, '--game', DUEL);
  await cli('convert', compact, back);
  expect(JSON.parse(readFileSync(back, 'utf8'))).toEqual(original);
  expect(bytes).toBeLessThan(readFileSync(back).length / 3);
  expect(await cli('diff', json, compact)).toMatchObject({ ok: true });

  expect(await replay(compact, DUEL, { update: true })).toMatchObject({ updated: true });
  expect(open(readFileSync(compact))).toMatchObject({ compact: true, tape: { note: 'a long one' } });
  expect(await replay(compact, DUEL)).toMatchObject({ compared: 5000, expectations: 1 });

  const whole = readFileSync(compact);
  expect(await cli('convert', compact, compact, '--until', '120')).toMatchObject({
    problems: [expect.stringContaining('exists; choose another name, or pass --overwrite')],
  });
  expect(readFileSync(compact)).toEqual(whole);
  await cli('convert', compact, compact, '--until', '120', '--overwrite');
  expect(await cli('check', compact, '--game', DUEL)).toMatchObject({ ok: true, ticks: 120 });
});
