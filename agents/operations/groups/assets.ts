import type { Operation } from '../operation.js';

export const ASSETS = [] as readonly Operation[];
