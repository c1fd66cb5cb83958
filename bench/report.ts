import type { Timing } from './measure.js';
import { digits, figureRow, isMet, type Result } from './result.js';

const text = (value: string) => value.replace(/[&<>"]/g, (mark) => `&#${mark.charCodeAt(0)};`);
const LABEL_PX = 190;
const BAR_PX = 300;
const ROW_PX = 24;

/** A bar for each median, with a line from the 10th to the 90th percentile. */
function plot(timings: readonly Timing[]): string {
  const scale = BAR_PX / Math.max(...timings.map(({ p90 }) => p90));
  const rows = timings.map(({ name, median, p10, p90 }, index) => {
    const y = index * ROW_PX;
    return `<text x="${LABEL_PX - 8}" y="${y + 16}" text-anchor="end">${text(name)}</text>
<rect x="${LABEL_PX}" y="${y + 3}" width="${Math.max(1, median * scale)}" height="18" fill="${index === 0 ? '#e8622c' : '#9aa5b5'}"/>
<path d="M${LABEL_PX + p10 * scale} ${y + 12}H${LABEL_PX + p90 * scale}" stroke="#223"/>
<text x="${LABEL_PX + p90 * scale + 6}" y="${y + 16}">${digits(median)} ms</text>`;
  });
  return timings.length > 0
    ? `<svg viewBox="0 0 ${LABEL_PX + BAR_PX + 90} ${timings.length * ROW_PX}" role="img">${rows.join('')}</svg>`
    : '';
}

export function htmlReport(machine: string, results: readonly Result[]): string {
  const sections = results.map(({ work, timings, figures }) => {
    const rows = figures.map(
      (figure) =>
        `<tr${isMet(figure) ? '' : ' class="missed"'}>${figureRow('', figure)
          .slice(1)
          .map((cell) => `<td>${text(cell)}`)
          .join('')}`,
    );
    return `<section><h2>${text(work)}</h2>${plot(timings)}<table>${rows.join('')}</table></section>`;
  });
  return `<!doctype html><html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width"><title>sametick benchmarks</title>
<style>body{font:14px system-ui;margin:2em;color:#223}main{display:grid;gap:1em 3em;grid-template-columns:repeat(auto-fill,minmax(min(520px,100%),1fr))}
h2{font-size:15px}svg{font-size:13px;max-width:580px}td{padding:2px 14px 2px 0}.missed{color:#c00;font-weight:600}</style>
<h1>sametick benchmarks</h1><p>${text(machine)}. Bars are medians, and lines span the 10th to the 90th percentile. Shorter is faster.</p>
<main>${sections.join('\n')}</main></html>\n`;
}
