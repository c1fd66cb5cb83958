import { join } from 'node:path';
import { requireFile } from '../../../bindings/node/files.js';
import type { GameFile } from '../../../bindings/node/game-file.js';
import type { TimedChange } from '../../../bindings/page/run.js';
import { compareBuilds } from '../../../kernel/data/build-info.js';
import { describeDifference } from '../../../kernel/data/diff.js';
import { UsageError } from '../../../kernel/data/errors.js';
import { hashToHex } from '../../../kernel/data/hasher.js';
import { tapeInCheckpoint } from '../../../kernel/tape/checkpoint.js';
import type { TapeSource } from '../../../kernel/tape/format.js';
import type { OpenTape } from '../../../kernel/tape/read.js';
import { entriesOf } from '../../../kernel/tape/write.js';
import { type Launched, launchBrowser } from '../../browser/browser.js';
import { Driver, LaunchError } from '../../browser/driver.js';
import { findBrowser } from '../../browser/find-browser.js';
import type { Progress } from '../../project/progress.js';
import { servePage } from '../../project/server.js';
import { asWritten, compareEntries } from '../diff.js';
import { type BrowserOptions, errorField, type Outcome, resultOf } from '../result.js';
import { compareHashes, runStraight, type StraightRun } from '../straight-run.js';
import { type NetworkOptions, type OnlineResult, verifyOnline } from './online.js';
import { frameTimes, type Rate, readRate, timedChanges } from './schedule.js';

export interface VerifyOptions extends BrowserOptions, NetworkOptions {
  /** Default 30, 60 and 144. */
  hz?: readonly (string | number)[] | undefined;
  /** The game's own build folder. Default: a build of the default page. */
  dist?: string | undefined;
  base?: string | undefined;
}

interface VerifyRun extends Omit<Outcome, 'ticks'> {
  readonly hz: Rate;
  readonly frames: number;
}

export interface VerifyResult extends Outcome {
  readonly runs: readonly VerifyRun[];
  readonly browser: string | null;
  readonly clock: 'real' | 'injected' | null;
  /** The same as `warnings`. */
  readonly notes: readonly string[];
  /** Present if `latency` or `loss` was given. */
  readonly online?: OnlineResult;
}

const STATE_DIFFERS =
  "the state differs from Node's on the same inputs; the game uses something that engines do differently (see docs/determinism.md)";
/** Wider than the coarsening of timestamps and the pacer's tolerance together. */
const TIME_SLACK_MS = 0.5;

/** The first frame after which the page was not at the tick that its time calls for. */
function findPacingFault(
  frames: readonly [number, number][],
  times: readonly number[],
  tickRate: number,
  ticks: number,
): [number, string] | undefined {
  const tickAt = (timeMs: number) => Math.max(0, Math.min(ticks, Math.floor((timeMs * tickRate) / 1000)));
  for (const [index, timeMs] of [0, ...times].entries()) {
    const [seenMs, tick] = frames[index] ?? [];
    const least = tickAt(timeMs - TIME_SLACK_MS);
    const most = tickAt(timeMs + TIME_SLACK_MS);
    if (seenMs === undefined || tick === undefined)
      return [frames.at(-1)?.[1] ?? 0, `the page asked for no frame after frame ${index - 1}`];
    if (Math.abs(seenMs - timeMs) > TIME_SLACK_MS)
      throw new UsageError(
        `the browser ran frame ${index} at ${seenMs} ms, not ${timeMs}; name another with --browser`,
      );
    if (tick < least || tick > most)
      return [
        Math.min(tick, most),
        `after ${timeMs.toFixed(1)} ms, ${tick} ticks had run instead of ${most}; pass run.frame the timestamp of each animation frame`,
      ];
  }
  return undefined;
}

/** The page is given the changes of this many frames at a time. */
const FRAMES_PER_BATCH = 64;

async function playFrames(
  driver: Driver,
  times: readonly number[],
  changes: Iterator<TimedChange>,
  progress: (done: number) => void,
): Promise<void> {
  let next = changes.next();
  for (let first = 0; first < times.length; first += FRAMES_PER_BATCH) {
    const batch = times.slice(first, first + FRAMES_PER_BATCH);
    const endMs = Math.max(...batch) + TIME_SLACK_MS;
    const due: TimedChange[] = [];
    for (; !next.done && next.value.timeMs <= endMs; next = changes.next()) due.push(next.value);
    await driver.call((harness, more) => harness.addChanges(more), due);
    await driver.frames(batch, (done) => progress(first + done));
  }
}

/** A compact tape may be too long to list as format 1, so the page's record of one is taken from a checkpoint. */
async function recordedTape(driver: Driver, compact: boolean): Promise<TapeSource | undefined> {
  if (!compact || (await driver.failure()))
    return driver.call(({ run }) => run?.tape().catch(() => undefined));
  const base64 = await driver.call(async ({ run }) => {
    const bytes = await run?.checkpoint().catch(() => undefined);
    return bytes && btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(''));
  });
  return base64 === undefined ? undefined : tapeInCheckpoint(Buffer.from(base64, 'base64'));
}

async function playAtRate(
  launched: Launched,
  url: string,
  file: GameFile,
  tape: OpenTape,
  node: StraightRun,
  hz: Rate,
  progress?: Progress,
): Promise<VerifyRun> {
  const { codec, tickRate } = file.game;
  const rate = typeof hz === 'number' ? `${hz} Hz` : hz;
  const driver = await Driver.open(launched, url, {
    start: { ...tape.start, controls: false, paused: false },
    changes: [],
    stopAt: tape.ticks,
  }).catch((error) => {
    const isMissing = error instanceof LaunchError && /answered 404/.test(error.message);
    throw isMissing ? new UsageError(`${error.message}; check the build's base against --base`) : error;
  });
  const times = frameTimes(hz, (tape.ticks * 1000) / tickRate);
  await playFrames(driver, times, timedChanges(tape, codec, tickRate), (done) =>
    progress?.(`playing at ${rate}`, done, times.length),
  );
  const source = await recordedTape(driver, tape.compact);
  const { frames, frameCount, failure } = await driver.call(({ run, frames, failure }) => ({
    frames,
    frameCount: run?.frames ?? 0,
    failure,
  }));
  await driver.page.close();
  if (!source)
    throw new UsageError(`the page lost its run: ${failure ?? driver.errors[0] ?? 'it was disposed of'}`);
  const recorded = asWritten(source);
  const [change] = compareBuilds(recorded.head.build ?? {}, node.build);
  if (change)
    throw new UsageError(
      `the page's build is not of this game file (in it, ${change.detail} now); build it again`,
    );

  const { hashes = new Int32Array() } = recorded;
  const { compared, firstMismatch } = compareHashes(hashes, node.hashes);
  const input = compareEntries(entriesOf(tape.log, codec, tape.ticks), recorded.entries);
  const pacing = findPacingFault(frames, times, tickRate, tape.ticks);
  const faults: [tick: number, problem: string][] = [];
  if (failure !== undefined) faults.push([compared, `the page failed: ${failure}`]);
  if (pacing) faults.push(pacing);
  if (input) faults.push([input.tick, `the page recorded another tape (${describeDifference(input)})`]);
  if (firstMismatch !== null) faults.push([firstMismatch, STATE_DIFFERS]);
  if (compared < tape.ticks || frameCount !== times.length + 1)
    faults.push([
      compared,
      `the page ran ${recorded.ticks} ticks in ${frameCount} frames, not ${tape.ticks} in ${times.length + 1}`,
    ]);
  // The earliest fault is the cause. At one tick, the order above goes from cause to effect.
  const [first] = faults.sort((a, b) => a[0] - b[0]);
  const problems = first ? [`${rate}, tick ${first[0]}: ${first[1]}`, ...driver.errors.slice(0, 3)] : [];
  const hash = hashes.length > 0 ? hashToHex(hashes.at(-2) as number, hashes.at(-1) as number) : '';
  return { hz, frames: frameCount, hash, compared, firstMismatch: first?.[0] ?? null, ...resultOf(problems) };
}

/** Plays a tape through the real page and worker at each rate, against a fresh run in Node, and if asked as an online match. */
export async function verifyTape(
  file: GameFile,
  tape: OpenTape,
  options: VerifyOptions = {},
): Promise<VerifyResult> {
  const isOnline = options.latency !== undefined || options.loss !== undefined;
  const online = isOnline ? await verifyOnline(file, tape, options, options.progress) : undefined;
  const rates = await verifyRates(file, tape, options);
  const warnings = [...rates.warnings, ...(online?.warnings ?? [])];
  return {
    ...rates,
    ...resultOf([...rates.problems, ...(online?.problems ?? [])], warnings),
    ...(online && { online }),
    firstMismatch: rates.firstMismatch ?? online?.firstMismatch ?? null,
    notes: warnings,
  };
}

async function verifyRates(
  file: GameFile,
  tape: OpenTape,
  options: VerifyOptions,
): Promise<Omit<VerifyResult, 'notes'>> {
  const { hz = [30, 60, 144], dist, base = dist ? '/' : '/any/subpath/', progress } = options;
  const rates = hz.map(readRate);
  if (tape.ticks === 0 || rates.length === 0)
    throw new UsageError(
      'there is nothing to verify: give a tape with at least one tick, and at least one rate',
    );
  if (dist) await requireFile(join(dist, 'index.html'));
  const found = await findBrowser(options.browser);
  const node = await runStraight(file, tape, { progress, label: 'running in Node' });
  const { ticks, hash } = node;
  if (node.error)
    return {
      ...resultOf([node.error.message]),
      ticks,
      hash,
      compared: 0,
      firstMismatch: null,
      runs: [],
      browser: null,
      clock: null,
      ...errorField(node.error),
    };

  const site = await servePage(file.bundle.file, { dist, base });
  let launched: Launched | undefined;
  try {
    launched = await launchBrowser(found);
    const runs: VerifyRun[] = [];
    for (const rate of rates)
      runs.push(await playAtRate(launched, site.url, file, tape, node, rate, progress));
    const mismatches = runs.flatMap((run) => run.firstMismatch ?? []);
    const stale = tape.hashes ? compareHashes(tape.hashes, node.hashes).firstMismatch : null;
    const warnings =
      stale === null
        ? []
        : [`The tape's stored hashes differ from Node's from tick ${stale}; sametick replay says why.`];
    return {
      ...resultOf(
        runs.flatMap((run) => run.problems),
        warnings,
      ),
      ticks,
      hash,
      compared: Math.min(...runs.map((run) => run.compared)),
      firstMismatch: mismatches.length > 0 ? Math.min(...mismatches) : null,
      runs,
      browser: launched.name,
      clock: launched.clock === 'vsync' ? 'real' : 'injected',
    };
  } finally {
    await launched?.browser.close();
    await site.close();
  }
}
