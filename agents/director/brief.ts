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

const HEADING = /^ {0,3}(#+)\s*(.*)/;
/** Also with the bullets and spaces that a word processor leaves. */
const LIST_ITEM = /^(\s*)(?:[*+]\s|-(?!-)|[•–—]|\d+[.)]\s)\s*(\S.*)/;

/** The lines with text under each of the brief's headings. A lesser heading of another name does not end one. */
function readSections(text: string): Map<string, string[]> {
  const sections = new Map(BRIEF_HEADINGS.map((heading) => [heading, [] as string[]]));
  let section: string[] | undefined;
  let level = 0;
  for (const line of text.split(/[\r\n]+/)) {
    const [, marks, title = ''] = HEADING.exec(line) ?? [];
    if (!marks) {
      if (line.trim()) section?.push(line);
      continue;
    }
    const heading = BRIEF_HEADINGS.find((name) => new RegExp(`^${name}\\b`, 'i').test(title));
    if (!heading && marks.length > level) continue;
    section = heading === undefined ? undefined : sections.get(heading);
    level = marks.length;
  }
  return sections;
}

/** An item that is indented two places further than the first is a detail of the one above. */
function topItems(lines: readonly string[]): string[] {
  const items = lines.flatMap((line) => {
    const [, indent = '', words] = LIST_ITEM.exec(line) ?? [];
    return words ? [{ indent: indent.replaceAll('\t', '    ').length, words }] : [];
  });
  const top = items[0]?.indent ?? 0;
  return items.filter(({ indent }) => indent < top + 2).map(({ words }) => words);
}

export async function readBrief(project: string): Promise<Brief> {
  const text = await readText(join(project, 'director/brief.md'));
  const sections = readSections(text);
  const under = (heading: string) => sections.get(heading) ?? [];
  const problems = BRIEF_HEADINGS.filter((heading) => under(heading).length === 0).map(
    (heading) => `director/brief.md has no text under a heading "${heading}"`,
  );
  const features = topItems(under('Features')).map((line) => {
    const name = featureName(line.split(/[:(]/)[0] as string);
    return { name, shows: /\(shows:[ `]*([^)`]+)/i.exec(line)?.[1]?.trim() ?? name };
  });
  if (features.length === 0 || features.some(({ name }) => !name || name.length > MAX_NAME_LENGTH))
    problems.push(
      'list each feature of the request under "Features", with a short name first: "- windmill: its blades block the ball"',
    );
  const asksForPhone =
    /\b((smart)?phones?|mobile|tablets?|touchscreen)\b/i.test(text) ||
    /\btouch\b/i.test(under('Controls').join(' '));
  return { features, asksForPhone, problems };
}
