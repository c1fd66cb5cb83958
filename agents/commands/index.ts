import { assets } from './assets.js';
import { budget } from './budget.js';
import { check } from './check.js';
import { contract } from './contract.js';
import { diff } from './diff.js';
import { DIRECTOR } from './director.js';
import { explore } from './explore.js';
import { look } from './look.js';
import { mcp } from './mcp.js';
import { newProject } from './new.js';
import type { Operation } from './operation.js';
import { order } from './order.js';
import { play } from './play.js';
import { playtest } from './playtest.js';
import { replay } from './replay.js';
import { report } from './report.js';
import { serve } from './serve.js';
import { skillsInstall } from './skills.js';
import { soak } from './soak.js';
import { verify } from './verify.js';

/** In the order of the help. */
export const OPERATIONS = [
  newProject,
  play,
  replay,
  verify,
  check,
  diff,
  soak,
  assets,
  serve,
  playtest,
  explore,
  order,
  contract,
  look,
  budget,
  report,
  mcp,
  ...DIRECTOR,
  skillsInstall,
] as readonly Operation[];
