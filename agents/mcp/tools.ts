import type { Operation } from '../commands/command.js';
import { OPERATIONS } from '../commands/index.js';
import { DIRECTOR } from '../director/commands.js';
import { PAGE_TOOLS } from './page-tools.js';

/** A command that has a page tool's name, such as `look`, becomes `run_look`. */
const toolName = ({ name }: Operation) =>
  PAGE_TOOLS.some((tool) => tool.name === name) ? `run_${name}` : name.replace(' ', '_');

export const TOOLS: readonly Operation[] = [
  ...PAGE_TOOLS,
  ...[...OPERATIONS, ...DIRECTOR]
    .filter(({ mcp }) => mcp !== false)
    .map((operation) => ({
      ...operation,
      name: toolName(operation),
    })),
];
