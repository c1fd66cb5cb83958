import { describe, expect, test } from 'vitest';
import { simulateMatch } from '#dist/agents/checks/online/simulate.js';
import { GameFile } from '#dist/bindings/node/game-file.js';
import { compressCheckpoint } from '#dist/kernel/tape/checkpoint.js';
import { simulateWithNotes } from '../../bench/net/notes.ts';
import { randomMatch, randomPlayer } from '../../bench/net/random-match.js';
import { scratchFolder } from '../support/cli.ts';
import { actionsOf, BUMP, LEAKY, TAG, tagWith } from './support.ts';

const scratch = scratchFolder();
const [tag, bump, large] = await Promise.all(
  [TAG, BUMP, 'test/net/games/large.ts'].map((path) => GameFile.open(path)),
);
let seeds = 0;
const player = (more = {}) => ({
  faults: { roundTripMs: 100 },
  play: randomPlayer(tag.game, ++seeds),
  ...more,
});
const play = (peers, { file = tag, settings = {}, ...more } = {}) =>
  simulateMatch(file, {
    seed: 1,
    ticks: 480,
    peers,
    setup: { settings: { players: 2, ...settings } },
    ...more,
  });
const set = (client, values, tick = 0) => client.queue.push([{ tick, player: 0, set: values }]);

/** Plays, and keeps what `look` sees at each of the server's ticks. */
async function watch(peers, look, more = {}) {
  const seen = [];
  const visit = (match, clients) => {
    seen[match.tick] = look(clients, match);
  };
  return { ...(await play(peers, { ...more, visit })), seen };
}

describe('seeded faults', () => {
  test.each([
    ['tag, where each command arrives once', tag, 36, 'plant', simulateWithNotes],
    ['bump, with physics', bump, 4, undefined, simulateMatch],
  ])('every peer confirms what a straight replay gives: %s', async (_, file, count, command, simulate) => {
    let [rollbacks, cancelled] = [0, 0];
    for (let seed = 1; seed <= count; seed++) {
      const result = await simulate(file, randomMatch(file.game, seed, 480, command));
      expect(result.problems, `seed ${seed}`).toEqual([]);
      expect(result.compared, `seed ${seed}`).toBeGreaterThan(480);
      rollbacks += result.rollbacks;
      cancelled += result.cancelledEvents;
    }
    expect(rollbacks).toBeGreaterThan(count * 50);
    expect(cancelled).toBeGreaterThan(count);
  });

  test("the racer's vehicles survive rollbacks and a late join", async () => {
    const file = await GameFile.open('scaffold/racer/src/game.ts');
    const driver = (seed, joinTick) => {
      const steer = (client, tick) =>
        tick % 20 === seed && set(client, { move: [Math.sin(tick * seed), -1], boost: tick % 40 === seed });
      return player({ faults: { roundTripMs: 120, loss: 0.1 }, play: steer, joinTick });
    };
    const { problems, peers } = await play([driver(1, 0), driver(2, 0), driver(3, 200)], {
      file,
      ticks: 360,
    });
    expect([problems, ...peers.map(({ client }) => client.counts.rollbacks > 5)]).toEqual([
      [],
      true,
      true,
      true,
    ]);
  });

  test('a seed repeats exactly', async () => {
    const [a, b] = [
      await simulateMatch(tag, randomMatch(tag.game, 3, 200)),
      await simulateMatch(tag, randomMatch(tag.game, 3, 200)),
    ];
    expect([a.tape, a.bytes, a.rollbacks]).toEqual([b.tape, b.bytes, b.rollbacks]);
  });

  test('a peer that gets nothing through does not pass by confirming nothing', async () => {
    const { problems } = await play([player(), player({ partitions: [[100, 480]] })]);
    expect(problems).toEqual([expect.stringMatching(/peer 1 got no further/)]);
  });
});

describe('prediction', () => {
  test('inputs land on the ticks that they were predicted for, so a lone player never rolls back', async () => {
    const script = (client, tick) =>
      tick === 60 &&
      [100, 130].map((at) => set(client, { fire: at === 100, turn: 2.5, move: [at / 200, -1] }, at));
    const { tape, rollbacks } = await play([player({ play: script })], { settings: { players: 1 } });
    expect(tape.inputs).toEqual([
      { tick: 100, set: { move: [0.5, -1], fire: true, turn: 2.5 } },
      { tick: 101, set: { turn: 0 } },
      { tick: 130, set: { move: [0.65, -1], fire: false, turn: 2.5 } },
      { tick: 131, set: { turn: 0 } },
    ]);
    expect(rollbacks).toBe(0);
  });

  test.each([0, 5])('an input shows after a delay of %i ticks', async (delayTicks) => {
    const { seen } = await watch(
      [player(), player()],
      ([client]) =>
        client && [
          client.inputTick - Math.floor(client.pacing.present),
          client.timeline?.tick - Math.floor(client.pacing.present),
        ],
      { settings: { delayTicks } },
    );
    // The tick under way has run, so that the page can draw the moment within it.
    expect(new Set(seen.slice(120).map(String))).toEqual(new Set([`${delayTicks},1`]));
  });

  test('with no delay, an input is in the state before its tick has ended', async () => {
    const seen = [];
    function fire(client, tick) {
      if (tick !== 100) return;
      const { inputTick } = client;
      set(client, { fire: true });
      client.update();
      seen.push(client.timeline.engine.read((world) => [world.tick - inputTick, world.input(0).fire]));
    }
    const { problems } = await play([player({ play: fire })], {
      ticks: 150,
      settings: { players: 1, delayTicks: 0 },
    });
    expect([problems, seen]).toEqual([[], [[1, true]]]);
  });

  test('a tick costs at most the round trip plus 4 steps, although every guess is wrong', async () => {
    const stick = (client, tick) => set(client, { move: [Math.sin(tick / 9), Math.cos(tick / 9)] });
    const peers = [0, 1, 2].map(() => player({ faults: { roundTripMs: 150, jitterMs: 10 }, play: stick }));
    const { seen } = await watch(peers, ([client]) => client?.timeline?.counts.steps, {
      settings: { players: 3 },
    });
    const steps = seen
      .slice(121)
      .map((total, at) => total - seen[120 + at])
      .sort((a, b) => a - b);
    expect(steps[Math.floor(steps.length / 2)]).toBeGreaterThan(9);
    expect(steps[Math.floor(steps.length * 0.99)]).toBeLessThanOrEqual(9 + 4);
  });

  test('lockstep predicts nothing', async () => {
    const { ok, rollbacks, peers, compared } = await play([player(), player()], {
      settings: { predictTicks: 0 },
    });
    expect([ok, rollbacks, ...peers.map((peer) => peer.deepest)]).toEqual([true, 0, 0, 0]);
    expect(compared).toBeGreaterThan(900);
  });

  test('a line too slow for the limit gets input delay, and then seldom stalls', async () => {
    const slow = player({ faults: { roundTripMs: 300, jitterMs: 20, loss: 0.05 } });
    const { seen, peers } = await watch([slow, player()], ([client]) => client?.pacing.stalledTicks, {
      settings: { predictTicks: 6 },
    });
    expect(peers[0].client.pacing.delayTicks).toBeGreaterThan(12);
    expect(seen[479] - seen[179]).toBeLessThan(30);
  });

  test('commands are applied once, and never predicted', async () => {
    const send = (client, tick) =>
      tick % 50 === 49 &&
      tick < 400 &&
      client.queue.push([{ tick: 0, action: { command: 'plant', args: {}, player: 0 } }]);
    const lossy = player({ faults: { roundTripMs: 200, loss: 0.2, duplication: 0.3 }, play: send });
    const planted = (timeline) => timeline?.engine.read((world) => world.state).planted ?? 0;
    const { tape, seen } = await watch(
      [player(), lossy],
      ([, client], match) => planted(client?.timeline) - planted(match.timeline),
    );
    expect(tape.inputs.filter((entry) => entry.command).map((entry) => entry.player)).toEqual(
      Array(8).fill(1),
    );
    expect(Math.max(...seen)).toBe(0);
  });

  test('a hash exchanged while a rollback is pending is no desync', async () => {
    const restless = (seed) =>
      player({
        faults: { roundTripMs: 200, jitterMs: 40, loss: 0.2 },
        play: randomPlayer(tag.game, seed, 1),
      });
    const { ok, rollbacks, peers } = await play([restless(1), restless(2)]);
    expect([ok, ...peers.map((peer) => peer.client.counts.desyncs)]).toEqual([true, 0, 0]);
    expect(rollbacks).toBeGreaterThan(400);
  });

  test('a correction that arrives at the prediction limit is not lost', async () => {
    const turn = (client, tick) => tick === 100 && set(client, { move: [1, 0] }, 125);
    const { ok, seen } = await watch(
      [player({ play: undefined, partitions: [[120, 160]] }), player({ play: turn })],
      ([client]) => [
        client?.predictedTicks,
        client?.timeline?.engine.read((world) => world.state).runners[1].x === 3,
      ],
      { settings: { predictTicks: 8 } },
    );
    expect(seen[158]).toEqual([8, false]);
    expect([ok, seen[220][1]]).toEqual([true, true]);
  });

  test.each([false, true])(
    'several seconds of lag stall one player, who then recovers (reliable: %s)',
    async (reliable) => {
      const lagging = player({ faults: { roundTripMs: 100, reliable }, partitions: [[60, 300]] });
      const { ok, seen, tape } = await watch([lagging, player()], (clients, { tick }) =>
        clients.map((c) => [c?.phase, tick - c?.timeline?.tick]),
      );
      expect(seen[290][0][0]).toBe('stalled');
      expect(seen[290][0][1]).toBeGreaterThan(200);
      expect(seen[290][1]).toEqual(['playing', expect.toSatisfy((behind) => behind <= 0)]);
      expect(seen[420][0]).toEqual(['playing', expect.toSatisfy((behind) => behind <= 2)]);
      expect([ok, actionsOf(tape, 'leave')]).toEqual([true, []]);
    },
  );

  test('a tap that arrives late is kept', async () => {
    const tap = (client, tick) => tick === 110 && [true, false].map((fire) => set(client, { fire }));
    const { tape } = await play([player({ play: tap, partitions: [[100, 130]] })], {
      settings: { players: 1 },
    });
    expect(tape.inputs.map((entry) => entry.set)).toEqual([{ fire: true }, { fire: false }]);
    expect(tape.inputs[0].tick).toBeGreaterThan(130);
  });

  test("when one peer's clock runs ahead, prediction depth evens out, gently", async () => {
    const peers = [player({ drift: 0.02 }), player()];
    const { seen } = await watch(
      peers,
      (clients) => clients.map((c) => [c?.predictedTicks, c?.timeline?.tick]),
      { ticks: 1800 },
    );
    // Left alone, 2% would be 36 ticks by now.
    expect(Math.abs(seen[1799][0][0] - seen[1799][1][0])).toBeLessThanOrEqual(3);
    for (let tick = 120; tick < 1780; tick++)
      expect(Math.abs(seen[tick + 20][0][1] - seen[tick][0][1] - 20)).toBeLessThanOrEqual(1);
  });

  test('a throw on guessed inputs holds that client back, and ends nothing', async () => {
    const file = await GameFile.open(
      scratch.write(
        'fussy.ts',
        tagWith('', "if (world.tick === 203 && world.input(1).fire) throw new Error('held too long');"),
      ),
    );
    const hold = (client, tick) =>
      tick === 100 && [150, 202].map((at) => set(client, { fire: at === 150 }, at));
    const { problems, ticks, peers } = await play([player(), player({ play: hold })], { file });
    expect(problems).toEqual(['on guessed inputs, the game threw for peer 0: tick 203: held too long']);
    expect([ticks, peers[0].hashes.at(-3) > 460]).toEqual([480, true]);
  });
});

describe('coming and going', () => {
  test('a player drops from a three-player match with a spectator, and all agree on the tick of the leave', async () => {
    const peers = [
      player(),
      player(),
      player({ partitions: [[100, 480]], leaveTick: 110, seat: 2 }),
      player({ spectate: true }),
    ];
    const leftAt = ({ timeline }) =>
      Array.from({ length: timeline.finalTick }).findIndex(
        (_, tick) => timeline.log.at(tick).actions[0]?.leave === 2,
      );
    const { ok, tape, seen } = await watch(
      peers,
      (clients, { tick }) => tick === 479 && [0, 1, 3].map((index) => leftAt(clients[index])),
      {
        settings: { players: 3, graceSeconds: 2 },
      },
    );
    const [[who, tick], ...others] = actionsOf(tape, 'leave');
    expect([ok, who, others, seen[479]]).toEqual([true, 2, [], [tick, tick, tick]]);
    // Two seconds of grace, and three more because the connection went silent.
    expect(Math.abs(tick - 400)).toBeLessThan(10);
  });

  test('a join and a goodbye are log entries', async () => {
    const { ok, tape } = await play([player(), player(), player({ joinTick: 100, leaveTick: 300 })]);
    expect([ok, actionsOf(tape, 'join'), actionsOf(tape, 'leave')]).toEqual([
      true,
      [[2, expect.closeTo(110, -1.3)]],
      [[2, expect.closeTo(303, -1)]],
    ]);
  });

  test('spectators and drops are log entries, which the game sees, and a late joiner too', async () => {
    const peers = [
      player(),
      player({ partitions: [[100, 300]], seat: 1 }),
      player({ spectate: true, joinTick: 60, leaveTick: 400 }),
      player({ spectate: true, joinTick: 200 }),
    ];
    const { ok, tape, seen } = await watch(peers, (clients) => clients[3]?.timeline?.engine.observe());
    expect([ok, actionsOf(tape, 'spectators').map(([count]) => count)]).toEqual([true, [1, 2, 1]]);
    expect([seen[280], seen[479]]).toMatchObject([
      { away: [1], spectators: 2 },
      { away: [], spectators: 1 },
    ]);
  });

  test('joining costs no more late in a match than early', async () => {
    const largest = [0, 0];
    const joiner = (index, joinTick) => {
      const tap = (link) => {
        const send = link.send.bind(link);
        link.send = (packet) => {
          largest[index] = Math.max(largest[index], packet.length);
          send(packet);
        };
      };
      return { spectate: true, joinTick, tap, faults: { reliable: true } };
    };
    expect((await play([player(), player(), joiner(0, 100), joiner(1, 3000)], { ticks: 3100 })).ok).toBe(
      true,
    );
    expect(largest[1]).toBeLessThan(largest[0] * 1.5);
  });

  /** A third player arrives at tick 60, and their checkpoint is not compressed until tick 130. */
  function joinSlowly(beforeItIsDone) {
    const waiting = [];
    const slowly = (contents) =>
      new Promise((resolve) => waiting.push(() => resolve(compressCheckpoint(contents))));
    const visit = (match) => {
      match.compress = match.tick >= 50 && match.tick < 130 ? slowly : compressCheckpoint;
      if (match.tick === 100) beforeItIsDone?.(match);
      if (match.tick === 130) for (const finish of waiting) finish();
    };
    // The simulator lets promises settle only while a client loads, which the spectator does.
    const peers = [player(), player(), player({ joinTick: 60 }), player({ joinTick: 131, spectate: true })];
    return play(peers, { visit, ticks: 240 });
  }

  test('ticks go on while a checkpoint is compressed, and reach the joiner after it', async () => {
    const { problems, peers, tape } = await joinSlowly();
    expect([problems, peers[2].hashes[0] < 80, actionsOf(tape, 'join')[0][1] > 130]).toEqual([
      [],
      true,
      true,
    ]);
  });

  test('a joiner who is dismissed meanwhile is told why', async () => {
    const { peers } = await joinSlowly((match) => match.lobby.end({ cause: 'closed', reason: 'rain' }));
    expect(peers[2].client.ended).toMatchObject({ cause: 'closed', reason: 'rain' });
  });

  test('a short drop keeps the player in the game, with what they hold', async () => {
    const hold = (client, tick) => tick === 50 && set(client, { move: [0, 1] });
    const { ok, tape, peers } = await play([player(), player({ drops: [100], play: hold, seat: 1 })]);
    expect([ok, peers[1].client.counts.reconnections, actionsOf(tape, 'leave')]).toEqual([true, 1, []]);
    expect(tape.inputs.filter((entry) => entry.player === 1).map((entry) => entry.set.move[1])).toEqual([
      1, 0, 1,
    ]);
    expect(actionsOf(tape, 'away').map(([who]) => who)).toEqual([[1], []]);
  });

  test.each([
    [7, 'silent', true],
    [9, 'silent', true],
    [9.9, 'silent', true],
    [9.9, 'silent', false],
    [7, 'refused', true],
    [9.5, 'refused', true],
  ])('a cut of %d s keeps the seat (%s, reliable: %s)', async (seconds, kind, reliable) => {
    const end = 60 + seconds * 60;
    // A connection that meets the cut never recovers, as with a changed address or a long back-off.
    const tap = (link, serverTick) => {
      const send = link.send.bind(link);
      let broken = false;
      link.send = (packet) => {
        broken ||= serverTick() >= 60 && serverTick() < end;
        if (!broken) send(packet);
        else if (kind === 'refused') {
          link.close();
          link.onClose?.();
        }
      };
    };
    const cut = player({
      faults: { roundTripMs: 150, reliable },
      seat: 1,
      ...(reliable ? { tap } : { partitions: [[60, end]] }),
    });
    const { problems, tape } = await play([player({ play: undefined }), cut], { ticks: 900 });
    expect([problems, actionsOf(tape, 'leave'), actionsOf(tape, 'away').map(([who]) => who)]).toEqual([
      [],
      [],
      [[1], []],
    ]);
  });

  test('the late hello of an attempt that was given up does not take the seat from the next', async () => {
    const ends = [];
    let deliver;
    // The client's end of the second connection holds its hello back, and never tells of its close.
    const tap = (link) => {
      if (ends.push(link) !== 3) return;
      link.send = (packet) => {
        deliver ??= () => ends[3].onPacket(packet);
      };
      link.close = () => {};
    };
    const late = (_, tick) => tick === 300 && deliver();
    const faults = { roundTripMs: 50, reliable: true };
    const { problems, peers } = await play([player(), player({ faults, tap, drops: [60], play: late })]);
    expect([problems, ends.length, peers[1].client.counts.reconnections]).toEqual([[], 6, 1]);
  });

  test('a client whose packets arrive steadily but seconds late is stalled, not playing', async () => {
    const faults = { roundTripMs: 100, reliable: true };
    let held;
    // The queue before this client grows by half a second in each second, so it is never silent.
    const tap = (link, serverTick) => {
      if (held === undefined) {
        held = [];
        return;
      }
      const send = link.send.bind(link);
      link.send = (packet) => {
        const tick = serverTick();
        held.push({ packet, due: tick < 60 || tick > 400 ? 0 : tick + (tick - 60) });
        while (held.length > 0 && (held[0].due <= tick || tick > 400)) send(held.shift().packet);
      };
    };
    const { seen } = await watch(
      [player(), player({ faults, tap, seat: 1 })],
      (clients) => clients[1]?.phase,
      { ticks: 600 },
    );
    expect([seen[50], seen[300], seen[399], seen[599]]).toEqual(['playing', 'stalled', 'stalled', 'playing']);
  });

  test('after a long drop, the player leaves and joins again in the same seat', async () => {
    const peers = [player(), player({ partitions: [[60, 400]], seat: 1 }), player({ joinTick: 350 })];
    const { ok, tape } = await play(peers, { ticks: 900, settings: { graceSeconds: 1 } });
    expect([ok, ...['leave', 'join'].map((kind) => actionsOf(tape, kind).map(([who]) => who))]).toEqual([
      true,
      [1],
      [2, 1],
    ]);
  });

  test('a frozen page stalls nobody, and lets go of its controls', async () => {
    const hold = (client, tick) => tick === 50 && set(client, { fire: true });
    const { ok, seen } = await watch(
      [player(), player({ freeze: [100, 300], play: hold, seat: 1 })],
      ([client], { timeline, tick }) => [client?.pacing.stalledTicks, timeline.log.input(tick, 1)[2]],
    );
    expect([ok, seen[479][0] - seen[60][0], seen[90][1], seen[200][1], seen[400][1]]).toEqual([
      true,
      0,
      1,
      0,
      1,
    ]);
  });

  test('a full room and another build are refused with the reason', async () => {
    const other = await GameFile.open(
      scratch.write('other.ts', tagWith('', '').replace('physics: false', 'physics: false, tickRate: 30')),
    );
    const peers = [
      player(),
      player(),
      player({ joinTick: 9 }),
      player({ joinTick: 9, file: other }),
      player({ joinTick: 9, spectate: true }),
    ];
    const { problems } = await play(peers, { ticks: 90, settings: { maxPlayers: 2, maxSpectators: 0 } });
    expect(problems).toEqual([
      expect.stringMatching(/peer 2 .*full: it takes 2 players/),
      expect.stringMatching(/peer 3 .*the tick rate was 30 and is 60; the game's code was/),
      expect.stringMatching(/peer 4 .*0 spectators/),
    ]);
  });

  test('a room ends when everyone has left', async () => {
    const { problems } = await play([player({ leaveTick: 30 })], {
      settings: { players: 1, graceSeconds: 1 },
    });
    expect(problems).toEqual(['the match ended: everyone has left']);
  });
});

describe('commands', () => {
  const withNotes = (peer, { settings, ticks = 600, share = 1 } = {}) =>
    simulateWithNotes(
      tag,
      {
        seed: 1,
        ticks,
        peers: [player(), player({ seat: 1, ...peer })],
        setup: { settings: { players: 2, ...settings } },
      },
      share,
    );

  test.each([true, false])(
    'each arrives once and in order through drops (reliable: %s)',
    async (reliable) => {
      const faults = { roundTripMs: 200, loss: 0.05, reliable };
      const { problems, notes, peers } = await withNotes({
        faults,
        drops: [100, 107, 120, 200, 330],
        partitions: [[180, 260]],
      });
      expect([problems, notes[1].lost, peers[1].client.counts.reconnections >= 3]).toEqual([[], [], true]);
      expect(notes[1].applied).toEqual(notes[1].sent);
    },
  );

  test('more than a burst piles up in a long outage, and breaks no limit', async () => {
    const plan = { drops: [61], partitions: [[60, 1500]], faults: { roundTripMs: 50 } };
    const { problems, notes } = await withNotes(plan, {
      ticks: 3300,
      share: 0.75,
      settings: { graceSeconds: 60 },
    });
    expect(notes[1].applied.length).toBeGreaterThan(2000);
    expect([problems, notes[1].lost]).toEqual([[], []]);
  });

  test('those for a seat that was lost are listed, and no others', async () => {
    // The server applies a few whose confirmation the cut swallows.
    const { problems, notes, tape } = await withNotes(
      { partitions: [[100, 420]] },
      { ticks: 900, settings: { graceSeconds: 1 } },
    );
    const { sent, applied, lost } = notes[1];
    expect([problems, actionsOf(tape, 'leave').length, lost.length > 300]).toEqual([[], 1, true]);
    expect([...applied, ...lost].sort((a, b) => a - b)).toEqual(sent);
    expect(applied.at(-1)).toBe(sent.at(-1));
  });

  test('those sent just before leaving are applied before the leave', async () => {
    const { notes, tape } = await withNotes({ faults: { roundTripMs: 100, reliable: true }, leaveTick: 100 });
    expect([notes[1].applied, notes[1].lost]).toEqual([notes[1].sent, []]);
    const own = tape.inputs.filter((entry) => entry.leave === 1 || (entry.command && entry.player === 1));
    expect(own.at(-1)).toHaveProperty('leave');
  });

  test('a page that sends far more than the server takes is told so', async () => {
    const action = { command: 'plant', args: {}, player: 0 };
    const flood = (client) => client.hasArrived && client.queue.push(Array(50).fill({ tick: 0, action }));
    const { problems } = await play([player(), player({ play: flood })], { ticks: 200 });
    expect(problems).toEqual([expect.stringContaining('over 4096 commands are waiting')]);
  });
});

describe('desyncs', () => {
  test.each([
    ['buffer', 'cells', /buffers\.cells.*1499\d\d\d\S* differs/],
    ['list', 'heights', /state\.heights differs/],
    ['world, in a small part', 'score', /state\.score: 0 against 1/],
  ])('a client with a large %s recovers, and the report says where it differs', async (_, fault, summary) => {
    const peer = player({
      faults: { roundTripMs: 50, reliable: true },
      play: (client, tick) =>
        tick === 20 &&
        Object.assign(
          client.timeline.engine.read((world) => world.state),
          { fault },
        ),
    });
    const { report, peers, ticks } = await play([peer], { file: large, ticks: 60, settings: { players: 1 } });
    expect(report.summary).toMatch(summary);
    expect([peers[0].client.counts, ticks - peers[0].hashes.at(-3) < 10]).toMatchObject([
      { desyncs: 1, reconnections: 0 },
      true,
    ]);
  });

  test('a peer that cheats is found, reported by field, and recovered; the others never notice', async () => {
    const cheat = (client, tick) =>
      tick === 200 &&
      Object.assign(client.timeline.engine.read((world) => world.state).runners[1], { score: 9000 });
    const { report, peers, problems } = await play([
      player({ play: undefined }),
      player({ play: cheat, seat: 1 }),
    ]);
    expect(report.summary).toMatch(/^player 1 diverged at tick 20\d: state.runners.1.score: 0 against 9000/);
    expect([
      report.server.state.runners[1].score,
      report.client.state.runners[1].score,
      report.tape.ticks,
    ]).toEqual([0, 9000, 480]);
    expect(peers.map((peer) => peer.client.counts.desyncs)).toEqual([0, 1]);
    expect(problems).toEqual([report.summary, expect.stringMatching(/peer 1 confirmed a state/)]);
    // The last that each confirmed is true again.
    const last = peers[1].hashes.slice(-33, -30);
    expect([last[0] > 450, peers[0].hashes.slice(last[0] * 3, last[0] * 3 + 3)]).toEqual([true, last]);
  });

  test('state outside the world diverges under rollback, again and again, and the match goes on', async () => {
    const { report, peers, ticks } = await play([player(), player()], {
      file: await GameFile.open(scratch.write('leaky.ts', LEAKY)),
    });
    expect(report.differences[0].path).toBe('state.planted');
    expect([ticks, peers[0].client.counts.desyncs > 1, peers[0].hashes.at(-3) > 450]).toEqual([
      480,
      true,
      true,
    ]);
  });
});
