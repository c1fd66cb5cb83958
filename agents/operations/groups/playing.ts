import { contract } from '../contract.js';
import { explore } from '../explore.js';
import type { Operation } from '../operation.js';
import { order } from '../order.js';
import { playtest } from '../playtest.js';

export const PLAYING = [playtest, explore, order, contract] as readonly Operation[];
