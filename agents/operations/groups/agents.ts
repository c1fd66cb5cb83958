import type { Operation } from '../operation.js';
import { skillsInstall } from '../skills.js';

export const AGENTS = [skillsInstall] as readonly Operation[];
