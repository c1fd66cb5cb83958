import { Argument, Option, type Command as Program } from 'commander';
import type { z } from 'zod';
import { UsageError } from '../../kernel/data/errors.js';
import type { Command } from '../commands/command.js';
import { fieldsOf, flagOf, type Schema } from './fields.js';

const GROUPS: Record<string, string> = {
  skills: 'install the skills for coding agents',
  director: 'lead a coding agent from an idea to a release, through gates',
};

/** A flag's text as its field's type. Lists are separated by commas, which PowerShell hands on as spaces. */
function fromText(text: string, { type, items }: Schema): unknown {
  if (type === 'array')
    return text
      .trim()
      .split(/\s*,\s*|\s+/)
      .map((item) => fromText(item, items as Schema));
  return (type === 'number' || type === 'integer') && text.trim() !== '' && !Number.isNaN(Number(text))
    ? Number(text)
    : text;
}

/** The subcommand that a command's name stands for. The first of two words is a group, made on first use. */
function commandFor(program: Program, name: string): Program {
  const [first = name, second] = name.split(' ');
  if (second === undefined) return program.command(first);
  const group = program.commands.find((command) => command.name() === first) ?? program.command(first);
  return group.description(GROUPS[first] ?? '').command(second);
}

/** Derives a subcommand's arguments, flags and help from a command's schema. */
export function addCommand(
  program: Program,
  command: Command,
  run: (args: Record<string, unknown>) => Promise<void>,
): void {
  const { positional = [] } = command;
  const subcommand = commandFor(program, command.name).description(command.summary);
  for (const { spelling, help, isPositional, isRequired, schema } of fieldsOf(command)) {
    if (isPositional) {
      subcommand.addArgument(new Argument(spelling, help));
      continue;
    }
    const option = new Option(spelling, help).makeOptionMandatory(isRequired);
    subcommand.addOption(
      schema.type === 'boolean' ? option : option.argParser((text) => fromText(text, schema)),
    );
  }
  subcommand.option('--json', 'print one JSON object').action(() => {
    const given = Object.fromEntries(positional.map((key, index) => [key, subcommand.processedArgs[index]]));
    const parsed = command.args.safeParse({ ...subcommand.opts(), ...given });
    if (parsed.success) return run(parsed.data);
    const [{ path, message }] = parsed.error.issues as [z.core.$ZodIssue];
    const key = String(path[0]);
    throw new UsageError(
      `${positional.includes(key) ? key : flagOf(key)}: ${message}; see sametick ${command.name} --help`,
    );
  });
}
