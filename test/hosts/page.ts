// Plays the golden tape, or joins the match that its address names, and tells the top window how that went.
import { online } from 'sametick/net';
import { start } from 'sametick/page';
import golden from '../fixtures/everything/tapes/golden.json';

const tell = (result) => top.postMessage(result, '*');
addEventListener('error', ({ message }) => tell({ error: message }));
addEventListener('unhandledrejection', ({ reason }) => tell({ error: String(reason) }));

const server = new URLSearchParams(location.search).get('server');
const match = server ? online({ server, room: `room-${Math.floor(Math.random() * 1e9)}` }) : undefined;
const run = await start(match ? { online: match } : { tape: golden, paused: true });
if (!match) await run.seek(golden.ticks);
const hashes = match ? [] : (await run.tape()).hashes;

// Live play, in which an input has the guessed poses corrected.
const until = run.latest.tick + 10;
const [button] = Object.entries(run.game.input).find(([, { kind }]) => kind === 'button');
run.resume();
const timer = setInterval(() => {
  run.frame(performance.now());
  run.input.set({ [button]: run.frames % 2 === 0 });
  if (run.latest.tick < until) return;
  clearInterval(timer);
  tell({
    origin,
    ...(match ? { phase: match.status.phase } : { golden: `${hashes}` === `${golden.hashes}` }),
  });
}, 16);
