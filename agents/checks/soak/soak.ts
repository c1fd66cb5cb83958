import { join } from 'node:path';
import { requireFile } from '../../../bindings/node/files.js';
import { GameFile } from '../../../bindings/node/game-file.js';
import { UsageError } from '../../../kernel/data/errors.js';
import { openTape } from '../../project/tapes.js';
import { type BrowserOptions, type Result, resultOf } from '../result.js';
import { isCensus, type SoakPhase } from './growth.js';
import { soakInNode } from './in-node.js';

export interface SoakPlan extends BrowserOptions {
  /** Of game time. */
  readonly minutes: number;
  readonly rollbacks: number;
  readonly restarts: number;
  readonly cycles: number;
  readonly nodeOnly?: boolean | undefined;
  readonly dist?: string | undefined;
}

export interface SoakResult extends Result {
  readonly phases: readonly SoakPhase[];
}

function describeGrowth({ name, count, unit, gauges }: SoakPhase): string[] {
  const growing = gauges.filter(({ grows }) => grows);
  const piles = growing.filter((gauge) => isCensus(gauge.name));
  // Entities that pile up explain every size that grows with them.
  return (piles.length > 0 ? piles : growing).map((gauge) => {
    const rate = Number(((gauge.to - gauge.from) / (count / 2)).toPrecision(2));
    return `${name}: ${gauge.name} grew from ${gauge.from} to ${gauge.to}, about ${rate} per ${unit.slice(0, -1)}${piles.length > 0 ? '; despawn them' : ''}`;
  });
}

export async function soak(tapeFile: string, gameFile: string, plan: SoakPlan): Promise<SoakResult> {
  const file = await GameFile.open(gameFile);
  const tape = await openTape(tapeFile, file.game);
  if (tape.ticks === 0) throw new UsageError('soak needs a tape with at least one tick');
  if (plan.dist) await requireFile(join(plan.dist, 'index.html'));
  const phases = await soakInNode(file, tape, plan);
  if (!plan.nodeOnly)
    phases.push(...(await (await import('./in-browser.js')).soakInBrowser(file, tape, plan)));
  return { ...resultOf(phases.flatMap(describeGrowth)), phases };
}
