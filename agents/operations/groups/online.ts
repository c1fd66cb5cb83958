import type { Operation } from '../operation.js';

export const ONLINE = [] as readonly Operation[];
