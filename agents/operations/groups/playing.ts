import { budget } from '../budget.js';
import { contract } from '../contract.js';
import { explore } from '../explore.js';
import { look } from '../look.js';
import type { Operation } from '../operation.js';
import { order } from '../order.js';
import { playtest } from '../playtest.js';
import { report } from '../report.js';

export const PLAYING = [playtest, explore, order, contract, look, budget, report] as readonly Operation[];
