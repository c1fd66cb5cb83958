// Numbered commands, to see that each reaches the log once and in order. The game needs `note: command({ number: 'u32' })`.
import { seededRandom } from '#dist/agents/checks/mispredict.js';
import type { PeerPlan } from '#dist/agents/checks/online/peer.js';
import { type MatchPlan, simulateMatch } from '#dist/agents/checks/online/simulate.js';
import type { GameFile } from '#dist/bindings/node/game-file.js';

/** Notes stop this long before the match does, so that all have time to arrive. */
const TAIL_TICKS = 90;
const NUMBERS_PER_PEER = 1_000_000;

/** Plays a match in which each player also sends a note on a share of ticks, connected or not. */
export async function simulateWithNotes(file: GameFile, plan: MatchPlan, share = 0.2) {
  const random = seededRandom(plan.seed);
  const sent = plan.peers.map((): number[] => []);
  const peers = plan.peers.map(
    (peer, index): PeerPlan => ({
      ...peer,
      play(client, tick) {
        peer.play?.(client, tick);
        const own = sent[index] as number[];
        const plays = client.hasArrived && client.player !== null && !client.ended;
        if (!plays || tick >= plan.ticks - TAIL_TICKS || random() >= share) return;
        const number = index * NUMBERS_PER_PEER + own.length;
        own.push(number);
        client.queue.push([{ tick: 0, action: { command: 'note', args: { number }, player: 0 } }]);
      },
    }),
  );
  const result = await simulateMatch(file, { ...plan, peers });
  const logged = (result.tape.inputs ?? []).flatMap((entry) =>
    'command' in entry && entry.command === 'note' ? [Number((entry.args as { number: number }).number)] : [],
  );
  const notes = sent.map((numbers, index) => ({
    sent: numbers,
    applied: logged.filter((number) => Math.floor(number / NUMBERS_PER_PEER) === index),
    lost: (result.peers[index]?.client?.commands.lost ?? [])
      .filter(({ command }) => command === 'note')
      .map(({ args }) => Number(args.number)),
  }));
  const problems = notes.flatMap(({ sent, applied, lost }, index) => {
    const due = sent.filter((number) => !lost.includes(number));
    // A goodbye is sent once, so on a link that loses packets, the last notes may go missing with it.
    const { leaveTick, faults } = plan.peers[index] as PeerPlan;
    const mayBeCut = leaveTick !== undefined && !faults?.reliable;
    if (String(applied) === String(mayBeCut ? due.slice(0, applied.length) : due)) return [];
    return [
      `peer ${index}'s ${due.length} notes are not in the log once each and in order; it has ${applied.length}`,
    ];
  });
  return {
    ...result,
    notes,
    ok: result.ok && problems.length === 0,
    problems: [...result.problems, ...problems],
  };
}
