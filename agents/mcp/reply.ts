import { readFile } from 'node:fs/promises';

export const MAX_TEXT_LENGTH = 6000;
const MAX_PICTURES = 4;
const MAX_PICTURE_BYTES = 3 << 20;

/** A tool's result, in MCP's form. */
export type ToolReply = {
  isError: boolean;
  content: ({ type: 'text'; text: string } | { type: 'image'; mimeType: 'image/png'; data: string })[];
};

/** Keeps both ends of a long text: a verdict comes first, and a summary last. */
function bounded(text: string): string {
  if (text.length <= MAX_TEXT_LENGTH) return text;
  const kept = MAX_TEXT_LENGTH - 100;
  const head = text.slice(0, kept * 0.75);
  const tail = text.slice(-kept * 0.25);
  // A cut may split a surrogate pair.
  return `${head}\n[${text.length - kept} characters left out; ask for less]\n${tail}`.replace(
    /\p{Surrogate}/gu,
    '',
  );
}

export const textReply = (ok: boolean, text: string): ToolReply => ({
  isError: !ok,
  content: [{ type: 'text', text: bounded(text) }],
});

/** Pictures past the limits are named instead. */
export async function reply(ok: boolean, text: string, pictures: readonly string[]): Promise<ToolReply> {
  const images: ToolReply['content'] = [];
  const left: string[] = [];
  let room = MAX_PICTURE_BYTES;
  for (const path of pictures) {
    const bytes = images.length < MAX_PICTURES ? await readFile(path) : undefined;
    if (bytes && bytes.length <= room) {
      room -= bytes.length;
      images.push({ type: 'image', mimeType: 'image/png', data: bytes.toString('base64') });
    } else left.push(path);
  }
  const { content } = textReply(ok, left.length > 0 ? `${text}\nnot attached: ${left.join(', ')}` : text);
  return { isError: !ok, content: [...content, ...images] };
}

/** JSON with numbers cut to three decimals, which is all that a reader needs. */
export const brief = (value: unknown): string =>
  JSON.stringify(value, (_, item: unknown) =>
    typeof item === 'number' && !Number.isInteger(item) ? Number(item.toFixed(3)) : item,
  ) ?? 'undefined';
