import type { Run, RunStats } from '../page/run.js';
import { element, type Pane, setText } from './dom.js';

const SAMPLES = 120;
const WIDTH = 600;
const HEIGHT = 88;
const MEGABYTE = 1024 * 1024;

interface Series {
  readonly title: string;
  readonly unit?: string;
  readonly color: string;
  read(stats: RunStats): number;
}

const SERIES: readonly Series[] = [
  { title: 'Tick', unit: 'ms', color: '#6cc4ff', read: (stats) => stats.tickMs },
  { title: 'Wasm memory', unit: 'MB', color: '#8be28b', read: (stats) => stats.wasmBytes / MEGABYTE },
  { title: "Rapier's heap", unit: 'MB', color: '#ffcf6b', read: (stats) => stats.heapBytes / MEGABYTE },
  { title: 'Snapshots', unit: 'MB', color: '#d7a4ff', read: (stats) => stats.snapshotBytes / MEGABYTE },
  {
    title: 'Entities',
    color: '#ff9a8a',
    read: (stats) => stats.entities.reduce((sum, [, count]) => sum + count, 0),
  },
];

function plot(canvas: HTMLCanvasElement, values: readonly number[], color: string): void {
  const context = canvas.getContext('2d') as CanvasRenderingContext2D;
  const top = Math.max(...values) * 1.2 || 1;
  const left = WIDTH * (1 - (values.length - 1) / (SAMPLES - 1));
  context.reset();
  for (const [index, value] of values.entries())
    context.lineTo(left + (index * WIDTH) / (SAMPLES - 1), HEIGHT * (1 - value / top));
  Object.assign(context, { strokeStyle: color, fillStyle: `${color}30`, lineWidth: 3 }).stroke();
  context.lineTo(WIDTH, HEIGHT);
  context.lineTo(left, HEIGHT);
  context.fill();
}

/** The worker's time per tick and its memory, over the last samples in which the run moved. */
export function createGraphs(run: Run): Pane {
  const history: RunStats[] = [];
  const graphs = SERIES.map((series) => ({
    ...series,
    label: element('output'),
    canvas: element('canvas', { width: WIDTH, height: HEIGHT }),
  }));
  const footer = element('div', { className: 'dim' });
  const parts = graphs.flatMap(({ title, label, canvas }) => [
    element('div', { className: 'row' }, element('span', {}, title), label),
    canvas,
  ]);
  return {
    root: element('div', { className: 'pane' }, ...parts, footer),
    async refresh() {
      if (history.at(-1)?.tick === run.latest.tick) return;
      const stats = await run.stats();
      if (history.push(stats) > SAMPLES) history.shift();
      for (const { unit, color, read, label, canvas } of graphs) {
        const values = history.map(read);
        const amount = (value: number) => (unit ? `${value.toFixed(2)} ${unit}` : value);
        setText(label, `${amount(read(stats))}, peak ${amount(Math.max(...values))}`);
        plot(canvas, values, color);
      }
      setText(
        footer,
        `A tick may take ${(1000 / run.game.tickRate).toFixed(1)} ms. Ticks dropped after stalls: ${stats.droppedTicks}.`,
      );
    },
  };
}
