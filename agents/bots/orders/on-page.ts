import type { TapeEntry } from '../../../kernel/tape/format.js';
import { readTape } from '../../../kernel/tape/read.js';
import type { GamePage } from '../../browser/game-page.js';
import { startPlaying } from '../playing.js';
import { carryOut, type OrderReport } from './orders.js';
import type { Order } from './schema.js';

/** Works the order out in Node, then plays it on the page. Every input is neutral afterwards. */
export async function carryOutOnPage(page: GamePage, order: Order): Promise<OrderReport> {
  const { file } = page.project;
  const { codec } = file.game;
  // Node starts from the page's tape, so that must be complete.
  await page.flush();
  const { sim, playing } = await startPlaying(file, readTape(await page.tape(), file.game));
  try {
    const from = sim.tick;
    const report = carryOut(sim, playing, order);
    const { log } = sim.timeline;
    const entries: TapeEntry[] = [];
    // Every input on every tick, because the page spends a delta in one.
    for (let tick = from; tick < log.length; tick++)
      for (const fields of [{ set: codec.unpack(log.input(tick, 0)) }, ...log.at(tick).actions])
        entries.push({ tick: tick - from, ...fields });
    await page.play(log.length - from, entries);
    await page.releaseInputs();
    return { ...report, observed: await page.observe() };
  } finally {
    sim.dispose();
  }
}
