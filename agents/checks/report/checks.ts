export const REPORTED_CHECKS = [
  'playtest-desktop',
  'playtest-phone',
  'explore',
  'contract',
  'look',
  'budget',
] as const;
export type ReportedCheck = (typeof REPORTED_CHECKS)[number];
