import type { CheckName } from './checks.js';
import type { Phase } from './machine.js';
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

export const BRIEF_HEADINGS = ['Goal', 'Controls', 'Win', 'Lose', 'Look'];

const RULES = ['win', 'test plan', 'replay', 'check', 'contract', 'explore'] as const;

const BUILD: Record<Exclude<Phase, 'patch'>, Assignment> = {
  brief: {
    owner: 'director',
    task: `Write director/brief.md, with a few lines under each of these headings: ${BRIEF_HEADINGS.join(', ')}. Choose the smallest game that keeps the point of the request.`,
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
    task: "Add scoring, a win, a loss and a retry. Record a win as tapes/win.json, and delete the template's other tapes if they no longer apply. Rewrite contract.json for this game before you run the gate, because its first run locks it.",
    page: 'testing.md',
    checks: RULES,
  },
  art: {
    owner: 'art',
    task: "Give the game the brief's look. Then run `sametick director pictures`, study them, and give ten scores with `sametick director score`.",
    page: 'page.md',
    checks: ['scorecard', 'look', 'budget'],
  },
  polish: {
    owner: 'art',
    task: 'Add feedback for every event, touch controls and a readable HUD on a phone. If you change anything, take pictures and score again.',
    page: 'page.md',
    checks: ['scorecard', 'phone playtest'],
  },
  release: {
    owner: 'playtest',
    task: 'Change nothing unless the gate finds a fault. It runs every check on the finished game.',
    page: 'shipping.md',
    checks: ['scorecard', ...RULES, 'look', 'budget', 'playtest', 'phone playtest', 'verify'],
  },
};

const PATCH: Record<Specialist, { smokeTest: CheckName; page: string }> = {
  gameplay: { smokeTest: 'replay', page: 'writing-games.md' },
  art: { smokeTest: 'playtest', page: 'page.md' },
  playtest: { smokeTest: 'replay', page: 'testing.md' },
  netcode: { smokeTest: 'check', page: 'online.md' },
};

export function assignment(phase: Phase, { patch }: ProgressRecord): Assignment {
  if (phase !== 'patch') return BUILD[phase];
  const { file, owner } = patch as NonNullable<typeof patch>;
  const { smokeTest, page } = PATCH[owner];
  return { owner, page, task: `Make the requested change in ${file}, and no other.`, checks: [smokeTest] };
}
