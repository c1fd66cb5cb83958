import type { Command } from '../commands/command.js';
import { COMMANDS } from '../commands/index.js';
import { DIRECTOR } from '../director/commands.js';
import { mcp } from '../mcp/command.js';

export const ALL_COMMANDS: readonly Command[] = [...COMMANDS, mcp, ...DIRECTOR];
