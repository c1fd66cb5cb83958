import { messageOf } from '../../kernel/data/errors.js';
import type { Tape } from '../../kernel/tape/format.js';
import { RunError } from '../page/failure.js';
import type { Run } from '../page/run.js';
import { button, element } from './dom.js';
import { DroppedTape } from './dropped-tape.js';
import { createGraphs } from './graphs.js';
import type { HotReload } from './hot-reload.js';
import { createInspector } from './inspector.js';
import { createParams } from './params.js';
import { STYLE } from './style.js';
import { createTransport, type RunJob } from './transport.js';
import type { Tuning } from './tuning.js';

const REFRESH_MS = 250;
const NOTE_MS = 6000;
/** On the root element. The test hook `hideDebugUi` sets it. */
const HIDDEN = 'data-hide-debug-ui';
const LAYOUT_KEY = 'sametick devtools';
/** The overlay keeps these events from the game. Releases get through, or a key would stay held. */
const OWN_EVENTS = ['keydown', 'pointerdown', 'mousedown', 'touchstart', 'click', 'wheel', 'contextmenu'];

interface OverlayHost {
  readonly reload: HotReload;
  /** Resolves to the path of the file. */
  save(tape: Tape): Promise<string>;
  /** The game's own code threw. */
  threw(error: RunError): void;
}

type Say = (text: string, bad?: boolean) => void;

/** Returns a function that shows a note. */
export function createOverlay(run: Run, tuning: Tuning, host: OverlayHost): Say {
  const { signal } = run;
  const layout = {
    open: false,
    tab: 'Inspect',
    colliders: false,
    ...JSON.parse(sessionStorage.getItem(LAYOUT_KEY) ?? '{}'),
  };
  const root = element('sametick-devtools' as 'div');
  const note = element('div', {
    className: 'card note',
    role: 'status',
    hidden: true,
    onclick: () => say(''),
  });
  let noteTimer: ReturnType<typeof setTimeout> | undefined;
  let selected = 0;
  let linesLoaded = false;
  let dropped: { tape: DroppedTape; tunings: number } | undefined;

  function say(text: string, bad = false): void {
    clearTimeout(noteTimer);
    note.textContent = text;
    note.hidden = !text;
    note.classList.toggle('bad', bad);
    if (text && !bad) noteTimer = setTimeout(say, NOTE_MS, '');
  }

  const attempt: RunJob = async (job) => {
    try {
      await job();
    } catch (error) {
      if (error instanceof RunError) host.threw(error);
      else say(messageOf(error), true);
    }
  };

  function arrange(changes: Partial<typeof layout> = {}): void {
    sessionStorage.setItem(LAYOUT_KEY, JSON.stringify(Object.assign(layout, changes)));
    pill.hidden = layout.open;
    bar.hidden = panel.hidden = !layout.open;
    colliders.ariaPressed = String(layout.colliders);
    for (const tab of tabs) tab.ariaPressed = String(tab.name === layout.tab);
    for (const [name, pane] of panes) pane.root.hidden = name !== layout.tab;
    transport.refresh();
    if (linesLoaded || !(layout.colliders || selected)) return;
    // A game that never shows a collider need not use three.js.
    linesLoaded = true;
    void attempt(async () => (await import('./collider-lines.js')).drawColliderLines(run, wantedLines));
  }

  function wantedLines() {
    const hidden = document.documentElement.hasAttribute(HIDDEN);
    return { all: !hidden && layout.colliders, selected: !hidden && layout.open ? selected : 0 };
  }

  async function playFile(file: File): Promise<void> {
    const own = await host.reload.ownStart(run);
    dropped = { tape: await DroppedTape.play(run, file), tunings: tuning.count };
    host.reload.forget(own);
    run.resume();
    arrange({ open: true });
    say(`Playing ${file.name}, ${run.length} ticks.`);
  }

  async function watchDropped(): Promise<void> {
    if (dropped && !dropped.tape.isPlaying) dropped = undefined;
    // A tape that was tuned is meant to differ.
    if (dropped?.tunings !== tuning.count) return;
    const warning = await dropped.tape.compare();
    if (warning && dropped?.tunings === tuning.count) say(warning, true);
  }

  /** A tape ends in a pause, in which the game's own "Play again" would go unheard. */
  function playOn(event: Event): void {
    const { target } = event;
    const isPress =
      event instanceof KeyboardEvent
        ? event.code !== 'Backquote' && !(event.ctrlKey || event.altKey || event.metaKey)
        : target instanceof Element && target.closest('button, [role=button]');
    if (isPress && target !== root && dropped?.tape.hasEnded) run.resume();
  }

  const transport = createTransport(run, tuning, attempt);
  const inspector = createInspector(run, (entity) => {
    selected = entity;
    arrange();
  });
  const panes = new Map(
    Object.entries({
      Inspect: inspector,
      Params: createParams(run, tuning, attempt),
      Graphs: createGraphs(run),
    }),
  );
  const tabs = [...panes.keys()].map((tab) =>
    button(tab, tab, '', () => arrange({ tab: layout.tab === tab ? '' : tab })),
  );
  const panel = element(
    'div',
    { className: 'card panel' },
    element('div', { className: 'tabs' }, ...tabs),
    ...[...panes.values()].map((pane) => pane.root),
  );
  const colliders = button('colliders', 'Colliders', 'Draw collider lines', () =>
    arrange({ colliders: !layout.colliders }),
  );
  const restart = button('restart', 'New run', 'Start again with an empty tape', () =>
    attempt(async () => {
      await host.reload.newRun(run);
      run.resume();
      say('');
    }),
  );
  const save = button('save', 'Save tape', 'Save the run up to this tick in the project', () =>
    attempt(async () => {
      await tuning.commit();
      const tape = await run.tape();
      say(`Saved ${await host.save(tape)}, ${tape.ticks} ticks.`);
    }),
  );
  const close = button('close', '×', 'Close (`)', () => arrange({ open: false }));
  const bar = element('div', { className: 'card bar' }, ...transport.parts, colliders, restart, save, close);
  const pill = button('open', 'devtools', 'Open the devtools (`)', () => arrange({ open: true }));
  pill.className = 'card pill';

  const shadow = root.attachShadow({ mode: 'open' });
  shadow.append(element('style', {}, STYLE), element('div', { className: 'all' }, panel, note, bar, pill));
  root.append(element('style', {}, `[${HIDDEN}] sametick-devtools { display: none }`));
  for (const type of OWN_EVENTS)
    root.addEventListener(type, (event) => event.stopPropagation(), { passive: true });
  // After a click the keys belong to the game again. Space would otherwise press the button once more.
  shadow.addEventListener('click', ({ target, detail }: Event & { detail?: number }) => {
    if (detail && target instanceof HTMLElement && target.matches('button, [type=range], [type=checkbox]'))
      target.blur();
  });
  shadow.addEventListener('change', ({ target }) => {
    if (target instanceof HTMLElement && target.matches('select, [type=text], [type=number]')) target.blur();
  });
  document.documentElement.append(root);

  const toggle = (event: KeyboardEvent) => {
    const [target] = event.composedPath();
    const typing =
      target instanceof HTMLElement && (target.isContentEditable || target.matches('input, textarea'));
    if (event.code !== 'Backquote' || event.repeat || typing) return;
    arrange({ open: !layout.open });
    if (layout.open) document.exitPointerLock?.();
  };
  addEventListener('keydown', toggle, { signal, capture: true });
  addEventListener(
    'dragover',
    (event) => event.dataTransfer?.types.includes('Files') && event.preventDefault(),
    { signal },
  );
  const drop = (event: DragEvent) => {
    const file = event.dataTransfer?.files[0];
    // The page may have its own use for a file.
    if (!file || event.defaultPrevented) return;
    event.preventDefault();
    void attempt(() => playFile(file));
  };
  addEventListener('drop', drop, { signal });
  for (const type of ['click', 'keydown']) addEventListener(type, playOn, { signal, capture: true });

  run.mirror.listen({ drawn: () => layout.open && transport.refresh() });
  async function refresh(): Promise<void> {
    if (signal.aborted) return;
    await watchDropped().catch(() => {});
    // A run whose tick has thrown may have no state to show.
    if (layout.open)
      await panes
        .get(layout.tab)
        ?.refresh()
        .catch(() => {});
    setTimeout(refresh, REFRESH_MS);
  }
  signal.addEventListener('abort', () => root.remove());
  arrange();
  void refresh();
  return say;
}
