import { Argument, type Command, Option } from 'commander';
import { z } from 'zod';
import { UsageError } from '../../kernel/errors.js';
import type { Operation } from '../operations/operation.js';

type Field = z.core.JSONSchema.JSONSchema;

const flagOf = (key: string) => `--${key.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`)}`;

/** A flag's text as its field's type. Lists are separated by commas. */
function fromText(text: string, { type, items }: Field): unknown {
  if (type === 'array') return text.split(',').map((item) => fromText(item.trim(), items as Field));
  return (type === 'number' || type === 'integer') && text.trim() !== '' && !Number.isNaN(Number(text)) ? Number(text) : text;
}

/** The command that an operation's name stands for. The first of two words is a group, made on first use. */
function commandFor(program: Command, name: string): Command {
  const [first = name, second] = name.split(' ');
  if (second === undefined) return program.command(first);
  const group = program.commands.find((command) => command.name() === first) ?? program.command(first);
  const command = group.command(second);
  group.description(group.commands.map((member) => member.name()).join(', '));
  return command;
}

/** Derives a subcommand's arguments, flags and help from an operation's schema. */
export function addCommand(program: Command, operation: Operation, run: (args: Record<string, unknown>) => Promise<void>): void {
  const { properties = {}, required = [] } = z.toJSONSchema(operation.args, { io: 'input' });
  const fields = properties as Record<string, Field>;
  const command = commandFor(program, operation.name).description(operation.summary);
  for (const key of operation.positional) {
    const name = fields[key]?.type === 'array' ? `${key}...` : key;
    command.addArgument(new Argument(required.includes(key) ? `<${name}>` : `[${name}]`, fields[key]?.description));
  }
  for (const [key, field] of Object.entries(fields)) {
    if (operation.positional.includes(key)) continue;
    const help = `${field.description}${field.enum ? `: ${field.enum.join(', ')}` : ''}${field.default === undefined ? '' : ` (default: ${field.default})`}`;
    const option = new Option(
      field.type === 'boolean' ? flagOf(key) : `${flagOf(key)} <${field.type === 'array' ? 'list' : 'value'}>`,
      help,
    );
    if (field.type !== 'boolean') option.argParser((text) => fromText(text, field));
    command.addOption(option.makeOptionMandatory(required.includes(key)));
  }
  command.option('--json', 'print one JSON object').action(() => {
    const given = Object.fromEntries(operation.positional.map((key, index) => [key, command.processedArgs[index]]));
    const parsed = operation.args.safeParse({ ...command.opts(), ...given });
    if (parsed.success) return run(parsed.data);
    const [{ path, message }] = parsed.error.issues as [z.core.$ZodIssue];
    const key = String(path[0]);
    throw new UsageError(`${operation.positional.includes(key) ? key : flagOf(key)}: ${message}; see sametick ${operation.name} --help`);
  });
}
