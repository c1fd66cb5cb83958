import type { Operation } from '../operation.js';

export const AGENTS = [] as readonly Operation[];
