import type { Run } from '../page/run.js';
import { button, element, setText } from './dom.js';
import type { Tuning } from './tuning.js';

const SPEEDS = [0.1, 0.25, 0.5, 1, 2, 4];

/** Runs a job, and shows its failure. */
export type RunJob = (job: () => unknown) => Promise<void>;

/** Pause, step, speed and the timeline. */
export function createTransport(
  run: Run,
  tuning: Tuning,
  attempt: RunJob,
): { parts: HTMLElement[]; refresh(): void } {
  let wanted: number | undefined;

  /** A drag asks for more ticks than the worker can visit, so it goes only to the newest. */
  async function scrub(tick: number): Promise<void> {
    const busy = wanted !== undefined;
    wanted = Math.max(0, tick);
    if (busy) return;
    run.pause();
    await attempt(async () => {
      await tuning.commit();
      for (let reached: number | undefined; reached !== wanted; await run.seek(reached))
        reached = wanted as number;
    });
    wanted = undefined;
  }

  const play = button('play', '', 'Pause or play', () => (run.paused ? run.resume() : run.pause()));
  const back = button('back', '−1', 'One tick back', () => scrub((wanted ?? run.latest.tick) - 1));
  const step = button('step', '+1', 'One tick on', () => attempt(() => run.step()));
  const timeline = element('input', {
    type: 'range',
    name: 'timeline',
    ariaLabel: 'Timeline',
    oninput: () => scrub(timeline.valueAsNumber),
  });
  const position = element('output');
  const speed = element(
    'select',
    { name: 'speed', title: 'Speed', onchange: () => Object.assign(run, { speed: Number(speed.value) }) },
    ...SPEEDS.map((value) => element('option', { value: String(value) }, `${value}×`)),
  );
  const takeOver = button('take-over', 'Take over', 'Drop the rest of the tape, and play on from here', () =>
    attempt(async () => {
      await tuning.commit();
      await run.takeOver();
      run.resume();
    }),
  );
  return {
    parts: [play, back, step, timeline, position, speed, takeOver],
    refresh() {
      setText(play, run.paused ? 'Play' : 'Pause');
      setText(position, `${run.latest.tick} / ${run.length}`);
      Object.assign(timeline, { max: run.length, value: wanted ?? run.latest.tick });
      takeOver.disabled = run.latest.tick >= run.length;
      if (!speed.matches(':focus')) speed.value = String(run.speed);
    },
  };
}
