import type { Operation } from '../operation.js';

export const SCAFFOLD = [] as readonly Operation[];
