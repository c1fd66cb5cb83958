import { existsSync } from 'node:fs';
import { readdir, readFile, rm } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { writeAtomically } from '../../../bindings/node/files.js';
import { UsageError } from '../../../kernel/data/errors.js';
import { followTape } from '../../browser/follow.js';
import { saveEvidence } from '../../project/files.js';
import type { Project } from '../../project/project.js';
import { type BrowserOptions, type Result, resultOf } from '../result.js';
import { comparePictures, decodePicture, isBlank, MAX_TILE_DIFFERENCE, type Picture } from './compare.js';
import { type Unseen, Visibility } from './visibility.js';

export interface LookOptions extends BrowserOptions {
  tape?: string | undefined;
  /** Default: those that have baselines, else four spread over the tape. */
  ticks?: readonly number[] | undefined;
  /** Makes these pictures the baselines. */
  update?: boolean | undefined;
  /** Fails unless the page has a WebGPU path to compare. */
  webgpu?: boolean | undefined;
}

export interface PictureDifference {
  /** The mean CIEDE2000 difference in the worst tile. */
  readonly worst: number;
  readonly heatMap: string | null;
}

interface LookCapture {
  readonly tick: number;
  readonly outcome: 'matches' | 'differs' | 'new' | 'updated' | 'blank' | 'failed';
  /** The canvas, which is what is compared, and the whole page. */
  readonly picture: string | null;
  readonly screenshot: string | null;
  readonly baseline?: PictureDifference;
  readonly webgpu?: PictureDifference & { readonly picture: string };
}

export interface LookResult extends Result {
  readonly renderer: string;
  readonly tape: string;
  readonly captures: readonly LookCapture[];
  readonly unseen: readonly Unseen[];
  readonly webgpu: 'compared' | 'not used';
}

const SURVEYS_PER_SECOND = 5;
/** The two paths smooth edges and filter shadows in their own ways. */
const MAX_PATH_DIFFERENCE = 8;

async function baselineTicks(folder: string): Promise<number[]> {
  return (existsSync(folder) ? await readdir(folder) : []).flatMap(
    (name) => /^(\d+)\.png$/.exec(name)?.slice(1).map(Number) ?? [],
  );
}

async function readBaseline(path: string): Promise<Picture> {
  try {
    return decodePicture(await readFile(path));
  } catch {
    throw new UsageError(`${path} is not a PNG; restore it, or record it again with --update`);
  }
}

/** Takes pictures at exact ticks of a tape, and compares them with the project's baselines. */
export async function look(project: Project, folder: string, options: LookOptions = {}): Promise<LookResult> {
  const { update, browser, progress } = options;
  const { game } = project.file;
  const tape = await project.tape(options.tape);
  const baselines = project.path(join('pictures', basename(tape.path || game.name, '.json')));
  const stored = await baselineTicks(baselines);
  const chosen = options.ticks ?? (options.tape ? undefined : project.settings.look?.ticks);
  const spread = [0.1, 0.4, 0.7, 1].map((share) => Math.round(tape.ticks * share));
  const kept = stored.length > 0 && !(update && stored.some((tick) => tick > tape.ticks));
  const ticks = [...new Set(chosen ?? (kept ? stored : spread))].sort((a, b) => a - b);
  const late = ticks.find((tick) => tick > tape.ticks);
  if (late !== undefined)
    throw new UsageError(
      `tick ${late} is past the tape's end at ${tape.ticks}; choose other --ticks, or pass --update`,
    );

  const problems: string[] = [];
  const warnings: string[] = [];
  async function judge(
    tick: number,
    name: string,
    actual: Picture,
    expected: Picture,
    most: number,
  ): Promise<PictureDifference> {
    if (actual.width !== expected.width || actual.height !== expected.height) {
      problems.push(
        `tick ${tick}: the canvas is ${actual.width} x ${actual.height}, and the ${name} ${expected.width} x ${expected.height}`,
      );
      return { worst: 100, heatMap: null };
    }
    const { worst, x, y, heatMap } = comparePictures(actual, expected);
    if (worst <= most) return { worst, heatMap: null };
    const path = await saveEvidence(folder, `${tick}-against-${name}.png`, heatMap());
    problems.push(
      `tick ${tick} differs from the ${name} by ${worst.toFixed(1)} at pixel (${x}, ${y}); the limit is ${most} (${path})`,
    );
    return { worst, heatMap: path };
  }

  const visibility = new Visibility();
  const stride = Math.ceil(game.tickRate / SURVEYS_PER_SECOND);
  const shots = new Map<number, { canvas: Uint8Array | undefined; page: Uint8Array }>();
  let hasWebgpuPath = false;
  const followed = await followTape(
    project,
    tape,
    { browser, progress, stride, stops: ticks },
    async (page, tick) => {
      await visibility.add(page);
      if (!ticks.includes(tick)) return;
      shots.set(tick, { canvas: await page.canvas(), page: await page.driver.screenshot() });
      hasWebgpuPath = await page.call(({ three }) => 'isWebGPURenderer' in (three.renderer ?? {}));
    },
  );
  problems.push(...followed.problems);

  const onWebgpu = new Map<number, Uint8Array | undefined>();
  if (hasWebgpuPath) {
    const again = await followTape(
      project,
      tape,
      { browser, progress, stride, stops: ticks, webgpu: true },
      async (page, tick) => {
        if (!ticks.includes(tick)) return;
        if (await page.call(({ three }) => !Reflect.get(three.renderer ?? {}, 'backend')?.isWebGPUBackend))
          throw new UsageError(
            'the page did not take its WebGPU path; remove forceWebGL, or name a browser that has WebGPU with --browser',
          );
        onWebgpu.set(tick, await page.canvas());
      },
    );
    problems.push(...again.problems.map((problem) => `on WebGPU: ${problem}`));
  } else if (options.webgpu)
    problems.push('the page draws with no WebGPURenderer, so it has no WebGPU path to compare');

  const captures: LookCapture[] = [];
  for (const tick of ticks) {
    const { canvas, page } = shots.get(tick) ?? {};
    const screenshot = page ? await saveEvidence(folder, `${tick}-page.png`, page) : null;
    if (!canvas) {
      problems.push(`tick ${tick}: no picture could be taken${page ? ', as the page has no canvas' : ''}`);
      captures.push({ tick, outcome: 'failed', picture: null, screenshot });
      continue;
    }
    const actual = decodePicture(canvas);
    const picture = await saveEvidence(folder, `${tick}.png`, canvas);
    const blank = isBlank(actual);
    if (blank) problems.push(`tick ${tick}: the canvas is blank (${picture})`);
    const isCompared = !blank && !update && stored.includes(tick);
    if (!blank && !update && !isCompared && stored.length > 0)
      problems.push(`tick ${tick} has no baseline in ${baselines}; record it with --update`);
    const baseline = isCompared
      ? await judge(
          tick,
          'baseline',
          actual,
          await readBaseline(join(baselines, `${tick}.png`)),
          MAX_TILE_DIFFERENCE,
        )
      : undefined;
    const other = onWebgpu.get(tick);
    const webgpu = other && {
      picture: await saveEvidence(folder, `${tick}-webgpu.png`, other),
      ...(await judge(tick, 'WebGPU picture', actual, decodePicture(other), MAX_PATH_DIFFERENCE)),
    };
    let outcome: LookCapture['outcome'] = blank ? 'blank' : 'new';
    if (baseline) outcome = baseline.worst > MAX_TILE_DIFFERENCE ? 'differs' : 'matches';
    captures.push({
      tick,
      outcome,
      picture,
      screenshot,
      ...(baseline && { baseline }),
      ...(webgpu && { webgpu }),
    });
  }

  const unseen = visibility.unseen.filter(({ name }) => !project.settings.look?.unseen?.includes(name));
  // What is out of view on one tape may be in view on another. What is in view and cannot be seen has the wrong scale.
  for (const { name, why } of unseen) {
    const list = why === 'too small' || why === 'surrounds the camera' ? problems : warnings;
    list.push(`"${name}" is never visible: ${why}`);
  }
  const ok = problems.length === 0;
  if (update && ok) {
    for (const [tick, { canvas }] of shots)
      await writeAtomically(join(baselines, `${tick}.png`), canvas as Uint8Array);
    if (!options.ticks)
      for (const tick of stored) if (!ticks.includes(tick)) await rm(join(baselines, `${tick}.png`));
  } else if (update) warnings.push('the baselines are left as they were');
  else if (stored.length === 0)
    warnings.push(`there are no baselines, so nothing was compared; --update writes them to ${baselines}`);
  return {
    ...resultOf(problems, warnings),
    ...(ok && !update && stored.length === 0 && { incomplete: 'no baselines' }),
    unseen,
    renderer: followed.renderer,
    webgpu: hasWebgpuPath ? 'compared' : 'not used',
    tape: await saveEvidence(folder, tape.compact ? 'tape.tape' : 'tape.json', tape.source),
    captures: update && ok ? captures.map((capture) => ({ ...capture, outcome: 'updated' })) : captures,
  };
}
