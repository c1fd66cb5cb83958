// Who leads, as a table for the HUD, a banner, the menu or the end of a match.
import { add } from './dom.js';

export interface Standings {
  /** The headings of each row's `values`. */
  readonly columns: readonly string[];
  /** The leader first. */
  readonly rows: readonly {
    readonly name: string;
    /** A CSS colour. */
    readonly color?: string;
    /** Marks a player at this page. */
    readonly you?: boolean;
    readonly values: readonly (string | number)[];
  }[];
}

export function standingsTable({ columns, rows }: Standings): HTMLTableElement {
  const table = Object.assign(document.createElement('table'), { className: 'standings' });
  table.ariaLabel = 'Standings';
  if (columns.length > 0) {
    const head = add(table.createTHead(), 'tr');
    for (const heading of ['', '', ...columns]) add(head, 'th', '', heading);
  }
  const body = table.createTBody();
  for (const [index, { name, color = 'transparent', you, values }] of rows.entries()) {
    const row = add(body, 'tr', you ? 'you' : '');
    add(row, 'td', '', String(index + 1));
    add(row, 'td', 'name', name).style.setProperty('--paint', color);
    for (const value of values) add(row, 'td', '', String(value));
  }
  return table;
}
