import { show } from './errors.js';

/** What hashes and checkpoints hold for. */
export interface Build {
  readonly simulation: number;
  readonly core: string;
  /** The flavour of Rapier, and the digest of its binary. */
  readonly physics: string | null;
  readonly tickRate: number;
  readonly input: Readonly<Record<string, string>>;
  /** Null for a game that was imported as it is, not bundled. */
  readonly game: string | null;
  readonly assets: string | null;
}

interface BuildChange {
  readonly part: 'engine' | 'game';
  readonly detail: string;
}

const canonical = (value: unknown) =>
  JSON.stringify(typeof value === 'object' && value ? Object.entries(value).sort() : value);

/** How the present build differs from a recorded one. */
export function compareBuilds(recorded: Partial<Build>, present: Build): BuildChange[] {
  const sameFlavour = recorded.physics?.split(' ')[0] === present.physics?.split(' ')[0];
  const parts: [keyof Build, BuildChange['part'], string][] = [
    ['simulation', 'engine', 'the simulation version'],
    ['core', 'engine', "sametick's core"],
    ['physics', sameFlavour ? 'engine' : 'game', "Rapier's build"],
    ['tickRate', 'game', 'the tick rate'],
    ['input', 'game', 'the input schema'],
    ['game', 'game', "the game's code"],
    ['assets', 'game', "the game's assets"],
  ];
  return parts.flatMap(([key, part, name]) => {
    const was = recorded[key];
    const is = present[key];
    const unknown = was === undefined || (key === 'game' && (was === null || is === null));
    return unknown || canonical(was) === canonical(is)
      ? []
      : [{ part, detail: `${name} was ${show(was)} and is ${show(is)}` }];
  });
}
