import { check } from './check.js';
import { diff } from './diff.js';
import { AGENTS } from './groups/agents.js';
import { ASSETS } from './groups/assets.js';
import { ONLINE } from './groups/online.js';
import { PLAYING } from './groups/playing.js';
import { SCAFFOLD } from './groups/scaffold.js';
import type { Operation } from './operation.js';
import { play } from './play.js';
import { replay } from './replay.js';
import { soak } from './soak.js';
import { verify } from './verify.js';

export const OPERATIONS = [
  ...SCAFFOLD,
  play,
  replay,
  verify,
  check,
  diff,
  soak,
  ...ASSETS,
  ...ONLINE,
  ...PLAYING,
  ...AGENTS,
] as readonly Operation[];
