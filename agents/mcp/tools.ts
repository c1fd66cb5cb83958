import type { Command } from '../commands/command.js';
import { COMMANDS } from '../commands/index.js';
import { DIRECTOR } from '../director/commands.js';
import { PAGE_TOOLS } from './page-tools.js';

/** A command that has a page tool's name, such as `look`, becomes `run_look`. */
const toolName = ({ name }: Command) =>
  PAGE_TOOLS.some((tool) => tool.name === name) ? `run_${name}` : name.replace(' ', '_');

export const TOOLS: readonly Command[] = [
  ...PAGE_TOOLS,
  ...[...COMMANDS, ...DIRECTOR]
    .filter(({ mcp }) => mcp !== false)
    .map((command) => ({
      ...command,
      name: toolName(command),
    })),
];
