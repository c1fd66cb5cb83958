// Keeps the saved game in localStorage. What goes into it is the game's `save`, in game.ts.
import type { SaveSource } from 'sametick';
import { SaveError } from 'sametick/page';

/** A save that cannot be opened may be a newer build's. It is left as it is, and the game goes on in the next slot. */
const SLOTS = ['skerry-post', 'skerry-post spare'];

interface Saving {
  saveGame(): Promise<Uint8Array>;
}

/** Earlier builds stored the progress as JSON. */
function fromJson(text: string): SaveSource {
  try {
    const { version, level, flag, letters } = JSON.parse(text);
    if ([version, level, flag].every(Number.isInteger) && version > 0 && Array.isArray(letters))
      return { version, data: { level, flag, letters } };
  } catch {
    // It is refused below.
  }
  throw new SaveError('this save is damaged');
}

function read(slot: string): SaveSource | undefined {
  let text: string | null;
  try {
    text = localStorage.getItem(slot);
  } catch {
    return undefined;
  }
  return text?.startsWith('{') ? fromJson(text) : (text ?? undefined);
}

async function write(slot: string, run: Saving): Promise<boolean> {
  try {
    const bytes = await run.saveGame();
    localStorage.setItem(slot, btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join('')));
    return true;
  } catch {
    return false;
  }
}

/** Starts from the stored game. `save` resolves to whether the browser stored it. `refusal` says why one was not opened. */
export async function startSaved<Run extends Saving>(start: (saved?: SaveSource) => Promise<Run>) {
  let refusal: string | undefined;
  for (const slot of SLOTS) {
    try {
      const run = await start(read(slot));
      return { run, refusal, save: () => write(slot, run) };
    } catch (error) {
      if (!(error instanceof SaveError)) throw error;
      refusal ??= error.message;
    }
  }
  return { run: await start(), refusal, save: async () => false };
}
