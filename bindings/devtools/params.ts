import { dequal } from 'dequal';
import type { Tree } from '../../kernel/data/data.js';
import type { Run } from '../page/run.js';
import { button, element, type Pane } from './dom.js';
import type { RunJob } from './transport.js';
import type { Tuning } from './tuning.js';

/** Reaches about three times the default, in round steps. */
function sliderRange(initial: number): { min: string; max: string; step: string } {
  const power = Math.floor(Math.log10(Math.abs(initial) || 1));
  const reach = String(Number((Math.abs(initial) * 3 || 1).toPrecision(1)));
  // A whole default may be a count.
  const step = `1e${Number.isInteger(initial) && initial !== 0 ? Math.max(0, power - 2) : power - 2}`;
  return initial < 0 ? { min: `-${reach}`, max: '0', step } : { min: '0', max: reach, step };
}

/** A control for each param. A change goes on the tape. */
export function createParams(run: Run, tuning: Tuning, attempt: RunJob): Pane {
  /** A change takes effect in the next tick. Until then, the controls show what was asked. */
  let asked: { params: Tree; tick: number } | undefined;
  let dumped: { params: Readonly<Tree>; at: Run['latest'] } | undefined;

  const rows = Object.entries(run.game.params).map(([name, initial]) => {
    const type = typeof initial === 'number' ? 'number' : typeof initial === 'boolean' ? 'checkbox' : 'text';
    const set = (read: () => unknown) =>
      attempt(async () => {
        const params = { [name]: read() };
        const { tick } = run.latest;
        await tuning.set(params);
        asked = { tick, params: { ...(asked?.tick === tick && asked.params), ...params } };
      });
    const read = () => {
      if (type === 'checkbox') return field.checked;
      if (type === 'number') return field.valueAsNumber;
      return typeof initial === 'string' ? field.value : JSON.parse(field.value);
    };
    const field = element('input', {
      type,
      name: `param ${name}`,
      ariaLabel: name,
      step: 'any',
      onchange: () => set(read),
    });
    const sliders =
      typeof initial === 'number'
        ? [element('input', { type: 'range', ariaLabel: name, ...sliderRange(initial) })]
        : [];
    for (const slider of sliders) {
      // Each change in the past costs a replay, so there it waits for the end of the drag.
      slider.oninput = () => run.latest.tick >= run.length && set(() => slider.valueAsNumber);
      slider.onchange = () => run.latest.tick < run.length && set(() => slider.valueAsNumber);
    }
    const reset = button(`reset ${name}`, '↺', 'Back to the default', () => set(() => initial));
    return {
      root: element(
        'div',
        { className: 'row' },
        element('span', { title: name }, name),
        ...sliders,
        field,
        reset,
      ),
      show(params: Readonly<Tree>) {
        const value = params[name];
        reset.disabled = dequal(value, initial);
        for (const input of [field, ...sliders])
          if (!input.matches(':focus'))
            Object.assign(input, {
              checked: value === true,
              value: typeof initial === 'string' ? value : JSON.stringify(value),
            });
      },
    };
  });

  const hint =
    rows.length > 0
      ? 'A change goes on the tape at this tick.'
      : 'Declare `params` in defineGame to tune them here.';
  return {
    root: element(
      'div',
      { className: 'pane' },
      ...rows.map(({ root }) => root),
      element('div', { className: 'dim' }, hint),
    ),
    async refresh() {
      if (dumped?.at !== run.latest) dumped = { params: (await run.dump()).params, at: run.latest };
      if (asked?.tick !== run.latest.tick) asked = undefined;
      for (const { show } of rows) show({ ...dumped.params, ...asked?.params });
    },
  };
}
