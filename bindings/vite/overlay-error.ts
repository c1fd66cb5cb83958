import { dirname, resolve } from 'node:path';
import { type ErrorPayload, normalizePath } from 'vite';
import { stackFrames } from '../../kernel/data/errors.js';
import { readText } from '../node/files.js';
import { STAND_INS } from './linked-game.js';

const LOCATION = /(?:^\s+at (?:[^(]*\()?|^[^@]*@)(.+):(\d+):(\d+)\)?$/;

function codeFrame(source: string, line: number, column: number): string {
  const width = String(line + 2).length;
  return source
    .split(/\r?\n/)
    .flatMap((text, index) => {
      if (Math.abs(index + 1 - line) > 2) return [];
      const numbered = `${String(index + 1).padStart(width)} | ${text}`;
      return index + 1 === line ? [numbered, `${' '.repeat(width)} | ${'^'.padStart(column)}`] : [numbered];
    })
    .join('\n');
}

/** A page's report of a failure, for Vite's overlay. It keeps the game's own frames, and quotes no file but the game's. */
export async function overlayError(
  failure: unknown,
  gameFiles: ReadonlySet<string>,
): Promise<ErrorPayload['err']> {
  const { message, stack } = Object(failure);
  const frames = stackFrames(String(stack)).flatMap((text) => {
    const [, source = '', line, column] = LOCATION.exec(text) ?? [];
    // Vite writes a map's sources as paths from the module.
    const file = normalizePath(resolve(dirname(STAND_INS.game), source));
    const loc = { file, line: Number(line), column: Math.min(Number(column), 1000) };
    return gameFiles.has(file) ? [{ loc, text: text.replace(source, () => file) }] : [];
  });
  const loc = frames.find(({ loc }) => !loc.file.includes('/node_modules/'))?.loc;
  const source = loc && (await readText(loc.file).catch(() => {}));
  return {
    plugin: 'sametick',
    message: String(message),
    stack: (frames.length > 0 ? frames.map(({ text }) => text) : stackFrames(String(stack))).join('\n'),
    ...(loc && source && { id: loc.file, loc, frame: codeFrame(source, loc.line, loc.column) }),
  };
}
