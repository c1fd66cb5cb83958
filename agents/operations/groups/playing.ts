import type { Operation } from '../operation.js';
import { order } from '../order.js';

export const PLAYING = [order] as readonly Operation[];
