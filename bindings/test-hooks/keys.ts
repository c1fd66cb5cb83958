import { show, UsageError } from '../../kernel/data/errors.js';

const SIDED = ['Shift', 'Control', 'Alt', 'Meta'];

/** Takes a `KeyboardEvent`'s `code` or its `key`, and gives both. */
export function nameKey(name: unknown): { code: string; key: string } {
  if (typeof name !== 'string' || name === '')
    throw new UsageError(`key must be a name such as "KeyW" or "Space", got ${show(name)}`);
  if (name === ' ' || name.toLowerCase() === 'space') return { code: 'Space', key: ' ' };
  const [, letter, digit] = /^(?:(?:Key)?([a-zA-Z])|(?:Digit)?(\d))$/.exec(name) ?? [];
  if (letter) return { code: `Key${letter.toUpperCase()}`, key: letter.toLowerCase() };
  if (digit) return { code: `Digit${digit}`, key: digit };
  const sided = SIDED.find((key) => name.startsWith(key));
  return sided ? { code: name === sided ? `${sided}Left` : name, key: sided } : { code: name, key: name };
}
