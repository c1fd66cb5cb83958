// Changes an input in every frame, as a mouse does, and notes where the puck was drawn.
import { start } from 'sametick/page';

declare global {
  var record: (options: object, frames: number) => Promise<Recording>;
}

export interface Recording {
  readonly drawn: { timeMs: number; x: number; y: number }[];
  readonly tickMs: number;
}

globalThis.record = async (options, frames) => {
  const online = location.search.includes('room') ? (await import('sametick/net')).online() : undefined;
  const run = await start({ ...options, online });
  const drawn: Recording['drawn'] = [];
  while (drawn.length < frames) {
    const timeMs = await new Promise<number>(requestAnimationFrame);
    run.frame(timeMs);
    run.input.set({ look: 1 + (drawn.length % 5) });
    const { x = 0, y = 0 } = run.entity(1)?.position() ?? {};
    drawn.push({ timeMs, x, y });
  }
  const { tickMs } = await run.stats();
  run.dispose();
  return { drawn, tickMs };
};
