import { newProject } from '../new.js';
import type { Operation } from '../operation.js';

export const SCAFFOLD = [newProject] as readonly Operation[];
