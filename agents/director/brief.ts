// What director/brief.md asks for.
import { join } from 'node:path';
import { readText } from '../../bindings/node/files.js';

export const BRIEF_HEADINGS = ['Goal', 'Features', 'Controls', 'Win', 'Lose', 'Look'];

export interface Feature {
  /** In lower case, with hyphens. */
  readonly name: string;
  /** The object that shows it in a picture. */
  readonly shows: string;
}

export interface Brief {
  readonly features: readonly Feature[];
  readonly asksForPhone: boolean;
  /** Why it cannot be approved. */
  readonly problems: readonly string[];
}

const MAX_NAME_LENGTH = 40;

export const featureName = (words: string): string =>
  words
    .toLowerCase()
    .match(/[\p{L}\p{N}]+/gu)
    ?.join('-') ?? '';

export async function readBrief(project: string): Promise<Brief> {
  const text = await readText(join(project, 'director/brief.md'));
  const sections = text.split(/^#+[ \t]*/m).slice(1);
  const under = (heading: string) =>
    sections
      .filter((section) => new RegExp(`^${heading}\\b`, 'i').test(section))
      .map((section) => section.replace(/^[^\n]*/, '').trim())
      .join('\n');
  const problems = BRIEF_HEADINGS.filter((heading) => !under(heading)).map(
    (heading) => `director/brief.md has no text under a heading "${heading}"`,
  );
  const items = [...under('Features').matchAll(/^(?:[-*+]|\d+[.)])[ \t]+(.+)/gm)];
  const features = items.map(([, line = '']) => {
    const name = featureName(line.split(/[:(]/)[0] as string);
    return { name, shows: /\(shows:[ `]*([^)`]+)/i.exec(line)?.[1]?.trim() ?? name };
  });
  if (features.length === 0 || features.some(({ name }) => !name || name.length > MAX_NAME_LENGTH))
    problems.push(
      'list each feature of the request under "Features", with a short name first: "- windmill: its blades block the ball"',
    );
  const asksForPhone =
    /\b((smart)?phones?|mobile|tablets?|touchscreen)\b/i.test(text) || /\btouch\b/i.test(under('Controls'));
  return { features, asksForPhone, problems };
}
