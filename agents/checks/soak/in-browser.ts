import { fileURLToPath } from 'node:url';
import type { CDPSession } from 'puppeteer-core';
import type { WebGLRenderer } from 'three';
import type { GameFile } from '../../../bindings/node/game-file.js';
import type { Run } from '../../../bindings/page/index.js';
import { UsageError } from '../../../kernel/data/errors.js';
import type { OpenTape } from '../../../kernel/tape/read.js';
import { type Launched, launchBrowser } from '../../browser/browser.js';
import { Driver } from '../../browser/driver.js';
import { findBrowser } from '../../browser/find-browser.js';
import type { Harness } from '../../browser/harness.js';

import { servePage } from '../../project/server.js';
import type { Cycle } from './cycle-page.js';
import {
  census,
  floorOf,
  type Gauges,
  type Meter,
  SAMPLE_TICKS,
  type SoakPhase,
  watchPhase,
} from './growth.js';
import { liveBytes } from './heap-snapshot.js';
import { LAP_TICKS } from './in-node.js';
import type { SoakPlan } from './soak.js';

type SoakHarness = Harness & { renderers?: WebGLRenderer[]; cycle?: Cycle };

/** A worker keeps each tick's hash and entry for the tape. */
const TAPE_BYTES_PER_TICK = 48;
/** It packs old entries into ArrayBuffers: a byte for an idle tick, and the held inputs once in a page. */
const PACKED_BYTES_PER_TICK = 2;

/** Each cycle runs the page's code only a few times, so the compiler takes this many to settle. */
const WARM_UP_CYCLES = 24;

const TICKS_PER_DRAW = 600;

/** Runs in the page. */
async function stepAndSample(
  { run }: Harness,
  { ticks, sampleTicks }: { ticks: number; sampleTicks: number },
) {
  const samples = [];
  for (let left = ticks; run && left > 0; left -= sampleTicks) {
    await run.step(Math.min(left, sampleTicks));
    samples.push(await run.stats());
  }
  return samples;
}

function watchRenderers(harness: SoakHarness): void {
  harness.renderers = [];
  globalThis.__THREE_DEVTOOLS__ ??= new EventTarget();
  __THREE_DEVTOOLS__?.addEventListener('observe', (event) => {
    const { detail } = event as CustomEvent;
    if (detail?.isWebGLRenderer || detail?.isWebGPURenderer) harness.renderers?.push(detail);
  });
}

const heapName = (owner: string) => `the ${owner}'s JS heap (bytes)`;
const buffersName = (owner: string) => `the ${owner}'s ArrayBuffers (bytes)`;

async function readHeap(owner: string, session: CDPSession): Promise<Gauges> {
  await session.send('HeapProfiler.collectGarbage');
  const { usedSize, backingStorageSize } = await session.send('Runtime.getHeapUsage');
  return {
    [heapName(owner)]: usedSize,
    [buffersName(owner)]: backingStorageSize,
  };
}

async function readHeapExactly(owner: string, session: CDPSession): Promise<Gauges> {
  const chunks: string[] = [];
  const keep = ({ chunk }: { chunk: string }) => void chunks.push(chunk);
  session.on('HeapProfiler.addHeapSnapshotChunk', keep);
  await session.send('HeapProfiler.takeHeapSnapshot');
  session.off('HeapProfiler.addHeapSnapshotChunk', keep);
  return { [heapName(owner)]: liveBytes(chunks.join('')) };
}

function readStats(stats: Awaited<ReturnType<Run['stats']>> | undefined): Gauges {
  return {
    "Rapier's allocator (bytes)": stats?.heapBytes ?? 0,
    'Wasm memory (bytes)': stats?.wasmBytes ?? 0,
    ...census(stats?.entities ?? []),
  };
}

async function readPage(driver: Driver, session: CDPSession): Promise<Gauges> {
  const { geometries, textures } = await driver.call(({ renderers = [] }: SoakHarness) => {
    const total = (key: 'geometries' | 'textures') =>
      renderers.reduce((sum, { info }) => sum + info.memory[key], 0);
    return { geometries: total('geometries'), textures: total('textures') };
  });
  return {
    ...(await readHeap('page', session)),
    'three.js geometries': geometries,
    'three.js textures': textures,
    workers: driver.page.workers().length,
  };
}

async function soakRun(
  launched: Launched,
  url: string,
  file: GameFile,
  tape: OpenTape,
  { minutes, rollbacks, restarts, progress }: SoakPlan,
): Promise<SoakPhase[]> {
  const driver = await Driver.open(launched, url, {
    start: { tape: tape.source, paused: true, controls: false },
    viewport: { width: 160, height: 100 },
    prepare: watchRenderers,
  });
  const { page } = driver;
  const session = await page.createCDPSession();
  let frames = 0;
  const draw = () => driver.frames([++frames * 16]);
  const read = async (): Promise<Gauges> => {
    await draw();
    const stats = await driver.call(({ run }) => run?.stats());
    const worker = page.workers().at(-1);
    return {
      ...(await readPage(driver, session)),
      ...(worker && (await readHeap('worker', worker.client))),
      ...readStats(stats),
    };
  };
  const readHeapsExactly = async (): Promise<Gauges> => {
    const worker = page.workers().at(-1);
    return {
      ...(await readHeapExactly('page', session)),
      ...(worker && (await readHeapExactly('worker', worker.client))),
    };
  };
  const meter: Meter = { read, readHeapsExactly };
  const playFromStart = () => driver.call(({ run }, json) => run?.play(json), tape.source);
  const step = (ticks: number) => driver.call(({ run }, count) => run?.step(count), ticks).then(draw);

  const lap = async (count: number): Promise<undefined> => {
    for (let done = 0; done < count; done++)
      await playFromStart().then(() => step(Math.min(tape.ticks, LAP_TICKS)));
  };
  const restarted = await watchPhase(
    { name: 'restarts, in a browser', count: restarts, unit: 'restarts' },
    lap,
    meter,
    progress,
  );

  await playFromStart().then(() => step(tape.ticks));
  await driver.call(({ run }) => run?.restart());
  const rollBack = (count: number) =>
    driver.call(async ({ run }, total): Promise<undefined> => {
      for (let done = 0; run && done < total; done++) {
        const mark = await run.mark();
        await run.step(8);
        await run.rewind(mark);
        mark.release();
      }
    }, count);
  const rolled = await watchPhase(
    { name: 'rollbacks, in a browser', count: rollbacks, unit: 'rollbacks' },
    rollBack,
    meter,
    progress,
  );

  const ticks = Math.round(minutes * 60 * file.game.tickRate);
  const allowances = {
    [heapName('worker')]: ticks * TAPE_BYTES_PER_TICK,
    [buffersName('worker')]: ticks * PACKED_BYTES_PER_TICK,
  };
  const run = async (count: number) => {
    const samples: Gauges[] = [];
    for (let left = count; left > 0; left -= TICKS_PER_DRAW) {
      const stats = await driver.call(stepAndSample, {
        ticks: Math.min(left, TICKS_PER_DRAW),
        sampleTicks: SAMPLE_TICKS,
      });
      samples.push(...stats.map(readStats));
      await draw();
    }
    return floorOf(samples);
  };
  const long = await watchPhase(
    { name: 'a long idle run, in a browser', count: ticks, unit: 'ticks', allowances },
    run,
    meter,
    progress,
  );
  await page.close();
  return [long, rolled, restarted];
}

async function soakCycles(
  launched: Launched,
  url: string,
  { cycles, progress }: SoakPlan,
): Promise<SoakPhase> {
  const driver = await Driver.open(launched, url, {
    clock: 'real',
    prepare: watchRenderers,
    ready: { holds: (harness) => 'cycle' in harness, advice: 'its page did not load' },
  });
  const session = await driver.page.createCDPSession();
  const cycle = async (count: number): Promise<undefined> => {
    for (let done = 0; done < count; done++)
      await driver.call(({ cycle }: SoakHarness, ticks) => cycle?.(ticks), LAP_TICKS);
  };
  await cycle(WARM_UP_CYCLES);
  return watchPhase(
    { name: 'start and dispose, in a browser', count: cycles, unit: 'cycles' },
    cycle,
    { read: () => readPage(driver, session), readHeapsExactly: () => readHeapExactly('page', session) },
    progress,
  );
}

export async function soakInBrowser(file: GameFile, tape: OpenTape, plan: SoakPlan): Promise<SoakPhase[]> {
  const found = await findBrowser(plan.browser);
  if (found.family !== 'chromium')
    throw new UsageError('soak reads heaps through Chrome or Chromium; name one with --browser');
  const launched = await launchBrowser(found, { clock: 'injected' });
  try {
    const game = file.bundle.file;
    const own = await servePage(game, { dist: plan.dist });
    const phases = await soakRun(launched, own.url, file, tape, plan).finally(own.close);
    const cycling = await servePage(game, {
      page: fileURLToPath(new URL('./cycle-page.js', import.meta.url)),
    });
    return [...phases, await soakCycles(launched, cycling.url, plan).finally(cycling.close)];
  } finally {
    await launched.browser.close();
  }
}
