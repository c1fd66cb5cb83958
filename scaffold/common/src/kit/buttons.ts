// Keys and gamepad buttons that work the page and not the game. They go on no tape.
import type { Controls, Source } from 'sametick/page';

/** The part of a run that the kit needs. Every game's run has it. */
export interface KitRun {
  readonly input: Pick<Controls, 'level' | 'muted' | 'onPoll'>;
  readonly signal: AbortSignal;
  readonly paused: boolean;
  pause(): void;
  resume(): void;
}

const MAX_PADS = 4;

/** False for a repeat, a shortcut of the browser's, or a key typed into a field. */
export function isPlainPress(event: KeyboardEvent): boolean {
  const [target] = event.composedPath();
  const typing =
    target instanceof HTMLElement &&
    (target.isContentEditable ||
      target.matches(
        'textarea, select, input:not([type=button], [type=checkbox], [type=radio], [type=range])',
      ));
  return !(typing || event.repeat || event.ctrlKey || event.metaKey || event.altKey);
}

/** Tells `listener` when one of these goes down on the first gamepad to press it, or up on the last to let go. */
export function onPad(
  { input }: KitRun,
  sources: readonly Source[],
  listener: (source: Source, down: boolean) => void,
  signal: AbortSignal,
): void {
  const isDown = (source: Source) => {
    for (let pad = 0; pad < MAX_PADS; pad++) if (input.level(source, pad) > 0.6) return true;
    return false;
  };
  const held = new Set(sources.filter(isDown));
  input.onPoll(() => {
    for (const source of sources) {
      const down = isDown(source);
      if (down === held.has(source)) continue;
      held[down ? 'add' : 'delete'](source);
      listener(source, down);
    }
  }, signal);
}

/** Presses and releases one of the game's buttons, so that a click goes on the tape as a key would. */
export function tap<Name extends string>(
  run: { input: { set(values: Record<Name, boolean>): void } },
  button: Name,
): void {
  for (const down of [true, false]) run.input.set({ [button]: down } as Record<Name, boolean>);
}
