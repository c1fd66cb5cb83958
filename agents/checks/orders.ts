import { z } from 'zod';
import { carryOut, type OrderReport } from '../bots/orders/orders.js';
import { type Order, orderSchema } from '../bots/orders/schema.js';
import { startPlaying } from '../bots/playing.js';
import { parseJson, readAs, readJson, saveEvidence } from '../project/files.js';
import { openProject } from '../project/project.js';
import { type Result, resultOf } from './result.js';

interface OrdersOptions {
  /** JSON, or the path of a file of it. */
  orders: string;
  tape?: string | undefined;
  seed: number;
  out?: string | undefined;
}

export interface OrdersResult extends Result {
  readonly reports: readonly (OrderReport & Pick<Order, 'order'>)[];
  readonly ticks: number;
  readonly tape: string;
}

/** Carries out orders in turn, up to the first that is not done. */
export async function giveOrders(
  path: string,
  { orders: source, tape, seed, out }: OrdersOptions,
): Promise<OrdersResult> {
  const given = /^\s*[[{]/.test(source) ? parseJson(source, 'orders') : await readJson(source);
  const orders = readAs(z.array(orderSchema).min(1), [given].flat(), 'orders');
  const project = await openProject(path);
  const { sim, playing } = await startPlaying(project.file, tape ? await project.tape(tape) : { seed });
  try {
    const reports = [];
    const problems = [];
    for (const order of orders) {
      const report = carryOut(sim, playing, order);
      reports.push({ order: order.order, ...report });
      if (report.outcome === 'done') continue;
      problems.push(`${order.order}: ${report.reason}`);
      break;
    }
    const saved = await saveEvidence(project.evidence('order', out), 'orders.json', sim.tape());
    return { ...resultOf(problems), reports, ticks: sim.tick, tape: saved };
  } finally {
    sim.dispose();
  }
}
