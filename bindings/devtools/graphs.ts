import type { Run, RunStats } from '../page/run.js';
import { element, type Pane, setText } from './dom.js';

const SAMPLES = 120;
const WIDTH = 600;
const HEIGHT = 88;
const MEGABYTE = 1024 * 1024;

const SERIES: readonly [title: string, unit: string, color: string, read: (stats: RunStats) => number][] = [
  ['Tick', 'ms', '#6cc4ff', ({ tickMs }) => tickMs],
  ['Wasm memory', 'MB', '#8be28b', ({ wasmBytes }) => wasmBytes / MEGABYTE],
  ["Rapier's heap", 'MB', '#ffcf6b', ({ heapBytes }) => heapBytes / MEGABYTE],
  ['Snapshots', 'MB', '#d7a4ff', ({ snapshotBytes }) => snapshotBytes / MEGABYTE],
  ['Entities', '', '#ff9a8a', ({ entities }) => entities.reduce((sum, [, count]) => sum + count, 0)],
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
    series,
    label: element('output'),
    canvas: element('canvas', { width: WIDTH, height: HEIGHT }),
  }));
  const footer = element('div', { className: 'dim' });
  const parts = graphs.flatMap(({ series, label, canvas }) => [
    element('div', { className: 'row' }, element('span', {}, series[0]), label),
    canvas,
  ]);
  return {
    root: element('div', { className: 'pane' }, ...parts, footer),
    async refresh() {
      if (history.at(-1)?.tick === run.latest.tick) return;
      const stats = await run.stats();
      if (history.push(stats) > SAMPLES) history.shift();
      for (const { series, label, canvas } of graphs) {
        const [, unit, color, read] = series;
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
