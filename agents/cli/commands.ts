import type { Operation } from '../commands/command.js';
import { OPERATIONS } from '../commands/index.js';
import { DIRECTOR } from '../director/commands.js';
import { mcp } from '../mcp/command.js';

export const ALL_COMMANDS: readonly Operation[] = [...OPERATIONS, mcp, ...DIRECTOR];
