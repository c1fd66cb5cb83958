// Joins the match at its address, and compares its copy of the buffer with the game's own on every tick on screen.
import { online } from 'sametick/net';
import { start } from 'sametick/page';

const match = online();
const failures = [];
Object.assign(globalThis, { match, failures });

start({ online: match, buffers: ['steps'] }).then(
  (run) => {
    const view = run.buffer('steps');
    const heard = new Uint16Array(view.cells.length);
    view.subscribe((ranges) =>
      ranges.map(([start, end]) => heard.set(view.cells.subarray(start, end), start)),
    );
    run.subscribe(({ checksum }) => {
      if (heard.reduce((sum, value, index) => sum + value * index, 0) !== checksum)
        failures.push(`the buffer differs at tick ${run.tick}`);
    });
    run.onError((error) => failures.push(error.message));
    setInterval(() => run.frame(performance.now()), 16);
    Object.assign(globalThis, { run });
  },
  (error) => failures.push(error.message),
);
