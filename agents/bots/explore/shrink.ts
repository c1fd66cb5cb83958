// Makes a run shorter and plainer for as long as it still shows the same finding.
import { type InputValues, sameInput } from '../../../kernel/input/input.js';
import type { Sim } from '../../../kernel/sim.js';
import { gameOf, type Move } from '../playing.js';

/** An input held for some ticks. Its commands go in the first. */
export interface Stretch extends Move {
  readonly ticks: number;
}

export const lengthOf = (plan: readonly Stretch[]): number => plan.reduce((sum, { ticks }) => sum + ticks, 0);

/** The run so far, with the tick that failed if one did. */
export function planOf(sim: Sim): Stretch[] {
  const { log } = sim.timeline;
  const { codec } = gameOf(sim);
  const plan: { input: InputValues; commands: Move['commands']; ticks: number }[] = [];
  for (let tick = 0; tick < log.length; tick++) {
    const commands = log
      .at(tick)
      .actions.flatMap((action) =>
        'command' in action ? [{ command: action.command, args: action.args as never }] : [],
      );
    const last = plan.at(-1);
    if (last && commands.length === 0 && sameInput(log.input(tick, 0), log.input(tick - 1, 0))) last.ticks++;
    else plan.push({ input: codec.unpack(log.input(tick, 0), codec.neutral), commands, ticks: 1 });
  }
  return plan;
}

function* simpler({ input = {}, commands = [], ticks }: Stretch): Generator<Stretch> {
  if (ticks > 1) yield { input, commands, ticks: ticks >> 1 };
  for (const name in input)
    yield {
      input: Object.fromEntries(Object.entries(input).filter(([key]) => key !== name)),
      commands,
      ticks,
    };
  if (commands.length > 0) yield { input, ticks };
}

/** `attempt` returns the part of a plan that it took to show the finding, or undefined if it did not. */
export function shrink(
  found: Stretch[],
  attempt: (plan: Stretch[]) => Stretch[] | undefined,
  mayGoOn: () => boolean,
): Stretch[] {
  let plan = found;
  const accepts = (candidate: Stretch[]) => {
    const shown = mayGoOn() ? attempt(candidate) : undefined;
    if (shown) plan = shown;
    return shown !== undefined;
  };
  for (let before = ''; before !== JSON.stringify(plan) && mayGoOn(); ) {
    before = JSON.stringify(plan);
    for (let size = plan.length; size >= 1; size >>= 1)
      for (let at = 0; at < plan.length && mayGoOn(); ) {
        const cut = plan.slice(at, at + size);
        if (accepts(plan.toSpliced(at, size))) continue;
        // Often the first of several moves would have done alone, given the time of them all.
        const merged = { ...cut[0], ticks: lengthOf(cut) };
        at += cut.length > 1 && accepts(plan.toSpliced(at, size, merged)) ? 1 : size;
      }
    for (let at = 0; at < plan.length && mayGoOn(); )
      if (![...simpler(plan[at] as Stretch)].some((stretch) => accepts(plan.with(at, stretch)))) at++;
  }
  return plan;
}
