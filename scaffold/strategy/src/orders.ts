// What a side can order, and how the rival chooses. You and the rival play by the same rules.
import { BRIGHTEN_COST, isGreat, type Mere, roomAt, SITES, TOP_LEVEL, WILD } from './mere.js';
import { sendMoths, spendMoths } from './moths.js';

export type Order =
  | { command: 'send'; args: { from: readonly number[]; to: number; share: number } }
  | { command: 'brighten'; args: { lantern: number } };

/** An order may name a lantern that was lost a moment ago, or anything at all. That part of it is ignored. */
export function obey(world: Mere, side: number, order: Order): void {
  const { lanterns } = world.state;
  const siteOf = (entity: number) => lanterns.findIndex((lantern) => lantern.entity === entity);
  if (order.command === 'brighten') {
    const site = siteOf(order.args.lantern);
    if (
      lanterns[site]?.side !== side ||
      lanterns[site].level === TOP_LEVEL ||
      !spendMoths(world, site, BRIGHTEN_COST)
    )
      return;
    world.emit('brightened', { site, side, level: ++lanterns[site].level });
    return;
  }
  const to = siteOf(order.args.to);
  for (const from of new Set(order.args.from.map(siteOf))) {
    if (to < 0 || from === to || lanterns[from]?.side !== side) continue;
    if (sendMoths(world, from, to, order.args.share) > 0) world.emit('sent', { from, to, side });
  }
}

const distance = (a: number, b: number) => Math.hypot(SITES[a].x - SITES[b].x, SITES[a].z - SITES[b].z);

/** Saves a lantern under attack, or takes the cheapest one in reach, or brightens its fullest. It changes nothing. */
export function plan(world: Mere, side: number): Order | undefined {
  const lanterns = world.state.lanterns.map((lantern, site) => ({ ...lantern, site }));
  const calm = lanterns.filter((lantern) => lantern.side === side && lantern.attackers === 0);
  const share = 0.75;
  const raids = lanterns.flatMap((target) => {
    const own = target.side === side;
    if (own ? target.attackers <= target.moths : target.attackers > target.moths * 1.2) return [];
    const needed = own
      ? target.attackers - target.moths
      : target.moths + (target.side === WILD ? 8 : 20 + target.level * 10);
    const from = [];
    let gathered = 0;
    let furthest = 0;
    for (const source of calm.toSorted(
      (a, b) => distance(a.site, target.site) - distance(b.site, target.site),
    )) {
      if (gathered >= needed) break;
      if (source.moths < (isGreat(source.site) ? 70 : 20)) continue;
      from.push(source.entity);
      gathered += source.moths * share;
      furthest = distance(source.site, target.site);
    }
    const cost = own ? -(isGreat(target.site) ? 2 : 1) : needed + furthest * 6;
    return gathered >= needed ? [{ cost, args: { from, to: target.entity, share } }] : [];
  });
  const [raid] = raids.sort((a, b) => a.cost - b.cost);
  const full = calm.find(({ level, moths }) => level < TOP_LEVEL && moths >= roomAt(level) - 10);
  if (full && !(raid?.cost < 0)) return { command: 'brighten', args: { lantern: full.entity } };
  return raid && { command: 'send', args: raid.args };
}
