// One puck moved by sametick and one by a plain fixed-step loop, on the same page and by the same key.
import { start } from 'sametick/page';

declare global {
  /** For each press: from its timestamp to the first frame that drew each puck elsewhere, in milliseconds. */
  var latencies: { sametick: number[]; plain: number[] } | undefined;
}

const TICK_MS = 1000 / 60;
const query = new URLSearchParams(location.search);
const online = query.has('room') ? (await import('sametick/net')).online() : undefined;
const run = await start({ online });
const context = document.body.appendChild(document.createElement('canvas')).getContext('2d');
const samples = { sametick: [] as number[], plain: [] as number[] };
const drawn = { sametick: 0, plain: 0 };
const pressedMs = new Map<keyof typeof samples, number>();
const plain = { x: 0, held: false, ticks: 0, originMs: Number.NaN };

addEventListener('keydown', ({ timeStamp }) => {
  plain.held = true;
  pressedMs.set('sametick', timeStamp).set('plain', timeStamp);
});
addEventListener('keyup', () => {
  plain.held = false;
});

/** The loop at its quickest: it draws its newest tick, with no interpolation. */
function stepPlain(nowMs: number): number {
  plain.originMs ||= nowMs;
  for (; (plain.ticks + 1) * TICK_MS <= nowMs - plain.originMs + 0.2; plain.ticks++) plain.x += +plain.held;
  return plain.x;
}

function draw(name: keyof typeof samples, x: number, timeMs: number): void {
  const since = pressedMs.get(name);
  if (since !== undefined && x > drawn[name] + 1e-3) {
    samples[name].push(timeMs - since);
    pressedMs.delete(name);
  }
  drawn[name] = x;
  context?.fillRect(x % 280, name === 'plain' ? 0 : 40, 20, 20);
}

requestAnimationFrame(function loop(nowMs) {
  requestAnimationFrame(loop);
  const timeMs = query.has('driven') ? nowMs : performance.now();
  run.frame(nowMs);
  context?.reset();
  draw('plain', stepPlain(nowMs), timeMs);
  draw('sametick', run.entity(1)?.position().x ?? 0, timeMs);
  globalThis.latencies = samples;
});
