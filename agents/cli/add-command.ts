import { Argument, type Command, Option } from 'commander';
import type { z } from 'zod';
import { UsageError } from '../../kernel/data/errors.js';
import type { Operation } from '../commands/command.js';
import { fieldsOf, flagOf, type Schema } from './fields.js';

/** A flag's text as its field's type. Lists are separated by commas. */
function fromText(text: string, { type, items }: Schema): unknown {
  if (type === 'array') return text.split(',').map((item) => fromText(item.trim(), items as Schema));
  return (type === 'number' || type === 'integer') && text.trim() !== '' && !Number.isNaN(Number(text))
    ? Number(text)
    : text;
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
export function addCommand(
  program: Command,
  operation: Operation,
  run: (args: Record<string, unknown>) => Promise<void>,
): void {
  const command = commandFor(program, operation.name).description(operation.summary);
  for (const { spelling, help, isPositional, isRequired, schema } of fieldsOf(operation)) {
    if (isPositional) {
      command.addArgument(new Argument(spelling, help));
      continue;
    }
    const option = new Option(spelling, help).makeOptionMandatory(isRequired);
    command.addOption(
      schema.type === 'boolean' ? option : option.argParser((text) => fromText(text, schema)),
    );
  }
  command.option('--json', 'print one JSON object').action(() => {
    const given = Object.fromEntries(
      operation.positional.map((key, index) => [key, command.processedArgs[index]]),
    );
    const parsed = operation.args.safeParse({ ...command.opts(), ...given });
    if (parsed.success) return run(parsed.data);
    const [{ path, message }] = parsed.error.issues as [z.core.$ZodIssue];
    const key = String(path[0]);
    throw new UsageError(
      `${operation.positional.includes(key) ? key : flagOf(key)}: ${message}; see sametick ${operation.name} --help`,
    );
  });
}
