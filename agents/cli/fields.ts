import { z } from 'zod';
import type { Command } from '../commands/command.js';

export type Schema = z.core.JSONSchema.JSONSchema;

/** One of a command's arguments, as the command line spells and explains it. */
interface Field {
  readonly key: string;
  /** Such as `<tapes...>` or `--game <value>`. */
  readonly spelling: string;
  readonly help: string;
  readonly isPositional: boolean;
  readonly isRequired: boolean;
  readonly schema: Schema;
}

export const flagOf = (key: string) => `--${key.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`)}`;

function spell(key: string, { type }: Schema, isPositional: boolean, isRequired: boolean): string {
  const name = type === 'array' ? `${key}...` : key;
  if (isPositional) return isRequired ? `<${name}>` : `[${name}]`;
  return type === 'boolean' ? flagOf(key) : `${flagOf(key)} <${type === 'array' ? 'list' : 'value'}>`;
}

/** The positional ones come first, in their order. */
export function fieldsOf({ args, positional = [] }: Command): Field[] {
  const { properties = {}, required = [] } = z.toJSONSchema(args, { io: 'input' });
  return [...new Set([...positional, ...Object.keys(properties)])].map((key) => {
    const schema = properties[key] as Schema;
    const isPositional = positional.includes(key);
    const isRequired = required.includes(key);
    const choices = schema.enum ? `: ${schema.enum.join(', ')}` : '';
    const fallback = schema.default === undefined ? '' : ` (default: ${schema.default})`;
    const help = `${schema.description}${choices}${fallback}`;
    return {
      key,
      spelling: spell(key, schema, isPositional, isRequired),
      help,
      isPositional,
      isRequired,
      schema,
    };
  });
}
