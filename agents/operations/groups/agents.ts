import { mcp } from '../mcp.js';
import type { Operation } from '../operation.js';
import { skillsInstall } from '../skills.js';

export const AGENTS = [mcp, skillsInstall] as readonly Operation[];
