// Finds the commands that a page of Markdown quotes.

import { ALL_COMMANDS } from '#dist/agents/cli/commands.js';
import { fieldsOf, flagOf } from '#dist/agents/cli/fields.js';

const FENCE = /^( *)```(.*)\n([\s\S]*?)^ *```$/gm;

/** In order: each block with a `title="path"`, as a file, and each line of an `sh` block, as a command. */
export function stepsOf(markdown) {
  return [...markdown.matchAll(FENCE)].flatMap(([, , info, body]) => {
    const path = /title="(.+)"/.exec(info)?.[1];
    if (path) return [{ path, text: body }];
    if (!/^(sh|bash|shell|console)\b/.test(info)) return [];
    return body
      .replace(/\\\n/g, ' ')
      .split('\n')
      .flatMap((line) => {
        const [, command, comment = ''] = /^\s*(.*?)\s*(?:(?<!\S)#(.*))?$/.exec(line);
        const status = Number(/\bexits (\d)/.exec(comment)?.[1] ?? 0);
        return command ? [{ command, status, serves: comment.includes('serves until stopped') }] : [];
      });
  });
}

/** What is wrong with the names and flags of every `sametick` command in blocks and in inline code. */
export function misspeltIn(markdown) {
  const blocks = [...markdown.matchAll(FENCE)].flatMap(([, , info, body]) =>
    /^(sh|text)\b/.test(info) ? body.split('\n') : [],
  );
  const spans = [...markdown.replace(FENCE, '').matchAll(/`([^`]+)`/g)].map(([, code]) => code);
  return [...blocks, ...spans].flatMap((code) => {
    const words = /^\s*(?:npx )?sametick ([a-z].*)/.exec(code.replace(/"[^"]*"|'[^']*'|#.*/g, ''))?.[1];
    if (!words) return [];
    const command = ALL_COMMANDS.find(({ name }) => `${words} `.startsWith(`${name} `));
    if (!command)
      return ALL_COMMANDS.some(({ name }) => name.startsWith(`${words.trim()} `))
        ? []
        : [`${code}: no such command`];
    const flags = [
      '--json',
      '--help',
      ...fieldsOf(command).flatMap(({ key, isPositional }) => (isPositional ? [] : [flagOf(key)])),
    ];
    return (words.match(/--[a-z-]+/g) ?? [])
      .filter((flag) => !flags.includes(flag))
      .map((flag) => `${code}: no flag ${flag}`);
  });
}
