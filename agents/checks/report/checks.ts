export const CHECKS = [
  'playtest-desktop',
  'playtest-phone',
  'explore',
  'contract',
  'look',
  'budget',
] as const;
export type CheckName = (typeof CHECKS)[number];
