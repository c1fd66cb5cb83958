import type { StateValue } from 'xstate';
import type { Tree } from '../../kernel/data/data.js';
import type { Dump } from '../../kernel/game/dump.js';
import type { Entity } from '../../kernel/world/world.js';
import type { Run } from '../page/run.js';
import { ChartHistory, stateName } from './chart-history.js';
import { button, element, type Pane, setText } from './dom.js';
import { outlineText } from './outline-text.js';

const MAX_LISTED = 100;
const GAME = { entity: 0, name: 'game' };

/** In a dump, `dueAt` counts thousandths of a tick. */
function describeTimers(timers: unknown, tick: number, tickRate: number): string[] {
  return (timers as { event: { type: string }; dueAt: number }[]).map(({ event, dueAt }) => {
    const due = Math.max(tick + 1, Math.ceil(Math.round(dueAt) / 1000));
    return `${event.type} in ${((due - tick) / tickRate).toFixed(2)} s, at tick ${due}`;
  });
}

/** The state of the game, or of one entity, and its chart. Entity 0 is the game. */
export function createInspector(run: Run, onSelect: (entity: Entity) => void): Pane {
  let selected = GAME;
  const history = new ChartHistory(run);
  let dumped: { dump: Dump; at: Run['latest'] } | undefined;
  const filter = element('input', {
    type: 'search',
    name: 'filter',
    placeholder: 'Filter by kind, number or state',
  });
  const list = element('div', { className: 'list' });
  const count = element('div', { className: 'dim' });
  const details = element('div', { id: 'details' });
  const chips = new Map<string, HTMLButtonElement>();

  function showList(): void {
    const all = run.entities().map(({ entity, kind, chart }) => ({
      entity,
      name: `${kind} ${entity}`,
      state: chart ? stateName(chart) : '',
    }));
    const matching = all.filter(({ name, state }) => `${name} ${state}`.includes(filter.value.trim()));
    const listed = matching.slice(0, MAX_LISTED);
    const shown = [GAME, ...listed];
    // Buttons are kept, because a click on one that is replaced while it is down would be lost.
    for (const [name, chip] of chips)
      if (!shown.some((item) => item.name === name) && chips.delete(name)) chip.remove();
    for (const item of shown) {
      const select = () => {
        selected = item;
        onSelect(item.entity);
      };
      const chip = chips.get(item.name) ?? list.appendChild(button(item.name, item.name, '', select));
      chip.ariaPressed = String(item.entity === selected.entity);
      chips.set(item.name, chip);
    }
    setText(count, `${listed.length < all.length ? `${listed.length} of ` : ''}${all.length} entities`);
  }

  function sections(dump: Dump): Tree {
    const whole = { observed: run.latest.observed, state: dump.state, inputs: dump.inputs };
    const entity = dump.entities[selected.name];
    const { chart, ...fields } = selected.entity === 0 ? { chart: dump.chart } : (entity ?? {});
    const { name, value, context, timers } = (chart ?? {}) as Tree;
    return {
      ...(chart !== undefined && {
        [`chart ${name}`]: { state: stateName(value as StateValue), context },
        timers: describeTimers(timers, run.latest.tick, run.game.tickRate).join('\n'),
        transitions: history.of(selected.entity),
      }),
      ...(selected.entity === 0 ? whole : { [selected.name]: entity ? fields : 'not alive at this tick' }),
    };
  }

  return {
    root: element('div', { className: 'pane' }, filter, list, count, details),
    async refresh() {
      if (dumped?.at !== run.latest) dumped = { dump: await run.dump(), at: run.latest };
      showList();
      const parts = Object.entries(sections(dumped.dump)).flatMap(([title, value]) =>
        value === undefined
          ? []
          : [element('h4', {}, title), element('pre', {}, outlineText(value) || 'none')],
      );
      if (parts.map((part) => part.textContent).join('') !== details.textContent)
        details.replaceChildren(...parts);
    },
  };
}
