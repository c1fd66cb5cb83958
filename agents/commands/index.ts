import { assets } from './assets.js';
import { budget } from './budget.js';
import { check } from './check.js';
import type { Command } from './command.js';
import { contract } from './contract.js';
import { convert } from './convert.js';
import { diff } from './diff.js';
import { explore } from './explore.js';
import { look } from './look.js';
import { newProject } from './new.js';
import { order } from './order.js';
import { play } from './play.js';
import { playtest } from './playtest.js';
import { playthrough } from './playthrough.js';
import { replay } from './replay.js';
import { report } from './report.js';
import { serve } from './serve.js';
import { skillsInstall } from './skills.js';
import { soak } from './soak.js';
import { verify } from './verify.js';

/** In the order of the help. The director and the MCP server are built on these, and add their own. */
export const COMMANDS: readonly Command[] = [
  newProject,
  play,
  replay,
  verify,
  check,
  diff,
  convert,
  soak,
  assets,
  serve,
  playtest,
  playthrough,
  explore,
  order,
  contract,
  look,
  budget,
  report,
  skillsInstall,
];
