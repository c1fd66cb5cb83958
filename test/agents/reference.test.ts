// docs/commands.md is made from the table of commands. `npx vitest run test/agents/reference -u` writes it again.
import { expect, test } from 'vitest';
import { ALL_COMMANDS } from '#dist/agents/cli/commands.js';
import { fieldsOf } from '#dist/agents/cli/fields.js';

const PREFACE = `# Commands

In a project, run each as \`npx sametick COMMAND\`. Every command takes \`--help\`, and \`--json\` to print one JSON object.
A list is separated by commas. Results go to standard output; progress and whatever a game logs go to standard error.

A check prints its measurements, a \`note:\` for each warning, a \`problem:\` for each fault, and last its verdict: \`ok\`, \`FAILS\`,
\`THROWS\`, \`DIFFERS at tick N\` or, if nothing failed but something was not checked, \`incomplete\`.
Its JSON has \`ok\`, \`problems\` and \`warnings\`, beside its measurements.

| exit status | meaning |
| --- | --- |
| 0 | the check holds |
| 1 | the game fails the check |
| 2 | the call, a file or the harness is at fault |

[The MCP server](agents.md) offers the commands marked below as tools, with the same arguments.`;

const cell = (text) => text.replace(/[|<*]/g, '\\$&');
const table = (...rows) =>
  [rows[0], rows[0].map(() => '---'), ...rows.slice(1)].map((row) => `| ${row.join(' | ')} |`).join('\n');

function section(command) {
  const { name, summary } = command;
  const fields = fieldsOf(command);
  const needed = fields
    .filter(({ isPositional, isRequired }) => isPositional || isRequired)
    .map(({ spelling }) => spelling);
  return [
    `## ${name}`,
    `${summary[0].toUpperCase()}${summary.slice(1)}.`,
    `\`\`\`text\n${['sametick', name, ...needed].join(' ')}\n\`\`\``,
    table(['argument', 'meaning'], ...fields.map(({ spelling, help }) => [`\`${spelling}\``, cell(help)])),
  ];
}

test('every argument is described', () => {
  for (const command of ALL_COMMANDS)
    for (const { key, schema } of fieldsOf(command))
      expect(schema.description, `${command.name}: ${key}`).toBeTruthy();
});

test('the command reference is current', async () => {
  const index = ALL_COMMANDS.map(({ name, summary, mcp }) => [
    `[${name}](#${name.replace(' ', '-')})`,
    cell(summary),
    mcp === false ? '' : 'yes',
  ]);
  const page = [PREFACE, table(['command', 'does', 'MCP'], ...index), ...ALL_COMMANDS.flatMap(section)].join(
    '\n\n',
  );
  await expect(`${page}\n`).toMatchFileSnapshot('../../docs/commands.md');
});
