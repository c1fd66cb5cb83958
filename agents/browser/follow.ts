import { unmet } from '../../kernel/tape/expect.js';
import type { Progress } from '../project/progress.js';
import type { Project } from '../project/project.js';
import type { TapeFile } from '../project/tapes.js';
import { LaunchError, PageGameError } from './driver.js';
import { type GamePage, type GamePageOptions, withGamePage } from './game-page.js';

interface FollowOptions extends GamePageOptions {
  /** `visit` is called at every multiple of this, at the tape's end and at each of `stops`. */
  stride: number;
  stops?: readonly number[];
  progress?: Progress | undefined;
}

/** Plays a tape on the game's page, a frame for each tick. What goes wrong on the way comes back as problems. */
export async function followTape(
  project: Project,
  { source: tape, ticks, expect }: TapeFile,
  { stride, stops = [], progress, ...options }: FollowOptions,
  visit: (page: GamePage, tick: number) => Promise<void>,
): Promise<{ problems: string[]; renderer: string }> {
  const regular = Array.from({ length: Math.ceil(ticks / stride) }, (_, index) => index * stride);
  const visits = new Set([...regular, ticks, ...stops]);
  const halts = [...new Set([...visits, ...expect.map(({ tick }) => tick)])].sort((a, b) => a - b);
  try {
    return await withGamePage(project, { ...options, tape }, async (page) => {
      const problems: string[] = [];
      let at = 0;
      try {
        for (const tick of halts) {
          progress?.('following the tape', tick, ticks);
          await page.step(tick - at);
          at = tick;
          const claims = expect.filter((claim) => claim.tick === tick);
          const observed = claims.length > 0 ? await page.observe() : undefined;
          for (const problem of claims.flatMap((claim) => unmet(observed, claim) ?? []))
            problems.push(`the tape no longer does what it claims; tick ${tick}: ${problem}`);
          if (visits.has(tick)) await visit(page, tick);
        }
      } catch (error) {
        if (!(error instanceof PageGameError)) throw error;
        problems.push(`the game threw: ${error.message}`);
      }
      return { problems: [...problems, ...page.driver.errors], renderer: await page.driver.rendererName() };
    });
  } catch (error) {
    if (error instanceof LaunchError) return { problems: [error.message], renderer: 'unknown' };
    throw error;
  }
}
