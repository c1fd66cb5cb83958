// How each check's result is shown.

import type { BudgetResult } from '../budget/budget.js';
import { formatAmount, formatShares, MEASURES } from '../budget/limits.js';
import type { ContractResult } from '../contract/contract.js';
import type { ExploreResult } from '../explore.js';
import type { LookResult } from '../look/look.js';
import type { PlaytestResult } from '../playtest/playtest.js';
import { type Html, html, plot, rows } from './html.js';

/** Puts files into the page. Null stands for a capture that failed. */
export interface Embedder {
  picture(path: string | null, caption: string): Html;
  tape(path: string | null): Html;
}

const playtest = (result: PlaytestResult, files: Embedder) => html`
  ${rows(
    [
      'frames',
      'distance',
      'peak displacement',
      'longest stuck run',
      'score',
      'loss',
      'retry',
      'displacement by step',
      'tape',
    ],
    [
      [
        result.framesAdvanced,
        formatAmount(result.distanceTravelled),
        formatAmount(result.peakDisplacement),
        result.longestStuckRun,
        `${result.scoreBefore} to ${result.scoreAfter}`,
        result.loss,
        result.retry,
        plot(result.displacements, result.neededDisplacement, 'displacement by step'),
        files.tape(result.tape),
      ],
    ],
  )}
  <div class="pictures">${result.pictures.map((path, at) => files.picture(path, at === 0 ? 'after the script' : 'after the loss'))}</div>
  <p class="aside">Renderer: ${result.renderer}</p>`;

const explore = (result: ExploreResult, files: Embedder) => html`
  <p>${Math.round(result.gameSeconds)} s of play in ${result.seconds.toFixed(1)} s, over ${result.states} distinct states.</p>
  ${rows(
    ['finding', 'what', 'ticks', 'tape'],
    result.findings.map(({ kind, message, ticks, tape }) => [kind, message, ticks, files.tape(tape)]),
  )}
  <div class="pictures">${result.map && files.picture(result.map, 'From above. Blue: visited. Green: the win. Red: faults.')}</div>`;

const contract = (result: ContractResult, files: Embedder) => html`
  ${rows(
    ['keypoint', 'title', 'outcome', 'tape'],
    result.keypoints.map(({ id, title, outcome, tape }) => [id, title, outcome, files.tape(tape)]),
  )}
  <p class="aside">SHA-256: ${result.sha256}</p>`;

const look = (result: LookResult, files: Embedder) => html`
  <div class="pictures">${result.captures.map(({ tick, outcome, screenshot, baseline, webgpu }) => [
    files.picture(outcome === 'failed' ? null : screenshot, `tick ${tick}: ${outcome}`),
    baseline?.heatMap && files.picture(baseline.heatMap, `tick ${tick} against the baseline`),
    webgpu && files.picture(webgpu.picture, `tick ${tick} on WebGPU`),
    webgpu?.heatMap && files.picture(webgpu.heatMap, `tick ${tick}, WebGL against WebGPU`),
  ])}</div>
  <p class="aside">Along ${files.tape(result.tape)}. WebGPU: ${result.webgpu}. Renderer: ${result.renderer}</p>`;

const budget = (result: BudgetResult, files: Embedder) => html`
  ${rows(
    ['device', 'measure', 'measured', 'budget', 'along the tape', 'the most'],
    result.lines.map(({ device, measure, value, limit, series, offenders }) => [
      device,
      MEASURES[measure],
      html`<span class="${value > limit && 'failed'}">${formatAmount(value)}</span>`,
      formatAmount(limit),
      series.length > 0 && plot(series, limit, MEASURES[measure]),
      formatShares(offenders),
    ]),
  )}
  <p class="aside">Along ${files.tape(result.tape)}. Counts and memory are at their peak. Renderer: ${result.renderer}</p>`;

export const SECTIONS = {
  'playtest-desktop': playtest,
  'playtest-phone': playtest,
  explore,
  contract,
  look,
  budget,
};
