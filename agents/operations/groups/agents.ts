import { DIRECTOR } from '../director.js';
import { mcp } from '../mcp.js';
import type { Operation } from '../operation.js';
import { skillsInstall } from '../skills.js';

export const AGENTS = [mcp, ...DIRECTOR, skillsInstall] as readonly Operation[];
