// The page behind `sametick play` and `sametick verify`: any game, drawn from its colliders.
import { start } from '../../../bindings/page/index.js';

import { messageOf } from '../../../kernel/data/errors.js';
import { createPanel } from './panel.js';
import { isDriven, show } from './show.js';

const panel = createPanel();

try {
  const {
    start: own,
    tape,
    notes = [],
  } = isDriven ? ({} as Record<string, never>) : await (await fetch('/options')).json();
  const source = typeof tape === 'string' ? new Uint8Array(await (await fetch(tape)).arrayBuffer()) : tape;
  const run = await start(source ? { tape: source } : own);
  panel.say(notes.join('\n'));
  show(run, () => {
    if (!isDriven) panel.update(run);
  });
  panel.describe(run);
  run.onError((error) => panel.say(`${error.stack}\nT saves the tape that leads here.`));

  addEventListener('keydown', async ({ code, repeat, ctrlKey, altKey, metaKey }) => {
    if (repeat || ctrlKey || altKey || metaKey) return;
    if (code === 'KeyP') run.paused ? run.resume() : run.pause();
    if (code === 'Period') await run.step();
    if (code === 'Backspace') await run.restart({ saved: undefined, ...own }).then(() => run.resume());
    if (code !== 'KeyT') return;
    const saving = fetch('/tape', { method: 'POST', body: JSON.stringify(await run.tape()) });
    panel.say(
      await saving.then(
        (response) => response.text(),
        () => 'Not saved: sametick play has stopped.',
      ),
    );
  });
} catch (error) {
  panel.say(messageOf(error));
  throw error;
}
