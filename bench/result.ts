import type { Timing } from './measure.js';

interface Figure {
  readonly what: string;
  readonly value: number;
  readonly unit: string;
  /** Absent for a figure that is only reported. */
  readonly target?: { readonly bound: 'at least' | 'at most'; readonly value: number };
}

export type Target = Pick<Figure, 'target'>;

export interface Result {
  readonly work: string;
  readonly timings: readonly Timing[];
  readonly figures: readonly Figure[];
}

export interface Settings {
  readonly quick: boolean;
  /** How long one race lasts. */
  readonly budgetMs: number;
}

export type Suite = (settings: Settings) => AsyncIterable<Result>;

export const atLeast = (value: number) => ({ target: { bound: 'at least', value } }) as const;
export const atMost = (value: number) => ({ target: { bound: 'at most', value } }) as const;

export function isMet({ value, target }: Figure): boolean {
  return !target || (target.bound === 'at least' ? value >= target.value : value <= target.value);
}

export const digits = (value: number): string =>
  Math.abs(value) >= 100 ? Math.round(value).toLocaleString('en') : String(Number(value.toPrecision(3)));

export function figureRow(work: string, figure: Figure): string[] {
  const { what, value, unit, target } = figure;
  return [
    work,
    what,
    digits(value) + unit,
    target ? `${target.bound} ${digits(target.value)}${unit}` : '',
    target ? (isMet(figure) ? 'met' : 'MISSED') : '',
  ];
}
