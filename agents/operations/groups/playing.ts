import type { Operation } from '../operation.js';

export const PLAYING = [] as readonly Operation[];
