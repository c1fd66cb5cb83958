// A whole match in one process: the real server and clients, on a faulty network in memory, against a straight replay.
import type { GameFile } from '../../../bindings/node/game-file.js';
import { GameError } from '../../../kernel/data/errors.js';
import type { Client } from '../../../kernel/net/client/client.js';
import { Loopback } from '../../../kernel/net/protocol/loopback.js';
import { type Desync, type DesyncReport, reportDesync } from '../../../kernel/net/server/desync.js';
import { Match, type MatchSetup } from '../../../kernel/net/server/match.js';
import type { Tape } from '../../../kernel/tape/format.js';
import { readTape } from '../../../kernel/tape/read.js';
import { seededRandom } from '../mispredict.js';
import { errorField, type Outcome, resultOf } from '../result.js';
import { compareHashes, runStraight } from '../straight-run.js';
import { Peer, type PeerPlan } from './peer.js';

export interface MatchPlan {
  /** Of the network's faults. */
  readonly seed: number;
  readonly ticks: number;
  readonly setup?: MatchSetup;
  readonly peers: readonly PeerPlan[];
  /** Runs before each of the simulator's steps. */
  visit?(match: Match, clients: readonly (Client | undefined)[], network: Loopback): void;
}

interface SimulatedMatch extends Outcome {
  readonly tape: Tape;
  readonly peers: readonly Peer[];
  readonly rollbacks: number;
  readonly cancelledEvents: number;
  /** Of the first desync. */
  readonly report: DesyncReport | undefined;
  /** Sent by everyone, lost or not. */
  readonly bytes: number;
}

const STEPS_PER_TICK = 2;
/** A match that has not started by then never will. */
const PATIENCE_MS = 60_000;

export async function simulateMatch(file: GameFile, plan: MatchPlan): Promise<SimulatedMatch> {
  const network = new Loopback(seededRandom(plan.seed));
  const match = await Match.open(await file.load(), () => network.nowMs, plan.setup);
  const peers = plan.peers.map((peer, index) => new Peer(peer, `peer ${index}`, file, match, network));
  let desync: Desync | undefined;
  match.onDesync = (found) => {
    desync ??= found;
  };
  try {
    while (match.tick < plan.ticks && !match.ended && (match.tick > 0 || network.nowMs < PATIENCE_MS)) {
      plan.visit?.(
        match,
        peers.map(({ client }) => client),
        network,
      );
      network.advance(1000 / file.game.tickRate / STEPS_PER_TICK);
      match.update();
      for (const peer of peers) {
        // Loading takes no simulated time, so a seed repeats exactly.
        for (let busy = peer.busy(); busy; busy = peer.busy()) await busy;
        peer.update();
      }
    }
    for (const peer of peers) await peer.busy();
    const tape: Tape = JSON.parse(JSON.stringify(match.tape()));
    const report = desync && (await reportDesync(await file.load(), tape, desync));
    return {
      ...(await judge(file, match, tape, peers, report)),
      tape,
      peers,
      report,
      bytes: network.counts.bytes,
    };
  } finally {
    for (const peer of peers) peer.client?.dispose();
    match.dispose();
  }
}

async function judge(
  file: GameFile,
  match: Match,
  tape: Tape,
  peers: readonly Peer[],
  report: DesyncReport | undefined,
) {
  const opened = readTape(tape, file.game);
  const straight = await runStraight(file, opened);
  const faults: [tick: number, problem: string][] = [];
  const error = match.ended?.error instanceof GameError ? match.ended.error : undefined;
  if (match.ended && match.ended.cause !== 'finished')
    faults.push([match.tick, `the match ended: ${match.ended.reason}`]);
  else if (match.tick === 0) faults.push([0, 'the match never started']);
  const { firstMismatch } = compareHashes(opened.hashes ?? new Int32Array(), straight.hashes);
  if (firstMismatch !== null)
    faults.push([
      firstMismatch,
      `tick ${firstMismatch}: the server differs from a straight replay of its tape`,
    ]);
  if (report) faults.push([report.tick, report.summary]);
  for (const peer of peers) faults.push(...peer.faults(straight.hashes));
  faults.sort((a, b) => a[0] - b[0]);
  const sum = (count: (peer: Peer) => number) => peers.reduce((total, peer) => total + count(peer), 0);
  return {
    ...resultOf(faults.map(([, problem]) => problem)),
    ticks: match.tick,
    hash: straight.hash,
    firstMismatch: faults[0]?.[0] ?? null,

    compared: sum((peer) => peer.hashes.length / 3),
    rollbacks: sum((peer) => peer.client?.counts.rollbacks ?? 0),
    cancelledEvents: sum((peer) => peer.events.cancelled),
    ...errorField(error),
  };
}
