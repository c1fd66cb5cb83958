import { BRIEF_HEADINGS } from './brief.js';
import type { CheckName } from './checks.js';
import type { BuildPhase } from './machine.js';
import type { ProgressRecord } from './progress.js';
import type { Specialist } from './specialists.js';

interface Assignment {
  readonly owner: Specialist | 'director';
  readonly task: string;
  /** The page of the manual that the work needs. */
  readonly page?: string;
  /** The gate, cheapest first. */
  readonly checks: readonly CheckName[];
}

const RULES = ['win', 'features', 'test plan', 'replay', 'check'] as const;

const BUILD: Record<Exclude<BuildPhase, 'patch'>, Assignment> = {
  brief: {
    owner: 'director',
    task: `Write director/brief.md, with a few lines under each of these headings: ${BRIEF_HEADINGS.join(', ')}. Under Features, list everything that the request asks for, as "- windmill: its blades block the ball". Say so if it is for phones. Add nothing that the request does not need.`,
    checks: ['brief'],
  },
  prototype: {
    owner: 'gameplay',
    task: "Make the brief's controls move the player in src/game.ts, with plain shapes. Leave winning and art for later. If WASD does not steer it, write a playtest script and name it in sametick.json (see testing.md).",
    page: 'writing-games.md',
    checks: ['playtest'],
  },
  'core-loop': {
    owner: 'gameplay',
    task: "Add the brief's features, scoring, a win, a loss and a retry. Give each feature a keypoint or a tape of its name, which the template would fail. Record a win as tapes/win.json, and delete the template's other tapes if they no longer apply. Rewrite contract.json for this game before you run the gate, because its first run locks it. Make `sametick playthrough` win by real input.",
    page: 'testing.md',
    checks: [...RULES, 'contract', 'explore'],
  },
  art: {
    owner: 'art',
    task: "Give the game the brief's look. Name an object after each feature, so that the gate can find it in a picture.",
    page: 'page.md',
    checks: ['scorecard', 'look', 'budget'],
  },
  polish: {
    owner: 'art',
    task: 'Add feedback for every event, touch controls and a readable HUD on a phone.',
    page: 'page.md',
    checks: ['scorecard', 'phone playtest'],
  },
  release: {
    owner: 'playtest',
    task: 'Rewrite README.md for this game. Change nothing else unless the gate finds a fault. It runs every check on the finished game.',
    page: 'shipping.md',
    checks: [
      'readme',
      ...RULES,
      'playthrough',
      'phone playthrough',
      'scorecard',
      'contract',
      'explore',
      'look',
      'budget',
      'playtest',
      'phone playtest',
      'verify',
    ],
  },
};

const PATCH: Record<Specialist, { smokeTest: CheckName; page: string }> = {
  gameplay: { smokeTest: 'replay', page: 'writing-games.md' },
  art: { smokeTest: 'playtest', page: 'page.md' },
  playtest: { smokeTest: 'replay', page: 'testing.md' },
  netcode: { smokeTest: 'check', page: 'online.md' },
};

export function assignment(phase: BuildPhase, { patch, phone }: ProgressRecord): Assignment {
  if (phase !== 'patch') {
    const { checks, ...rest } = BUILD[phase];
    return { ...rest, checks: checks.filter((name) => phone || name !== 'phone playthrough') };
  }
  const { file, owner } = patch as NonNullable<typeof patch>;
  const { smokeTest, page } = PATCH[owner];
  if (file === undefined) {
    const task =
      'Find where the request applies, and make that change and no other. For another game, start again with --fresh.';
    return { owner, page, task, checks: ['replay', 'playtest'] };
  }
  return { owner, page, task: `Make the requested change in ${file}, and no other.`, checks: [smokeTest] };
}
