// Makes the kernel's result tables sortable and downloadable. Both act on the rows that are shown.
import { downloadText, h, icon } from './dom.js';

const decimal = /^-?\d*\.?\d+$/;

/** @param {HTMLTableCellElement | undefined} cell @returns {string | null} */
const valueOf = (cell) => (!cell || cell.classList.contains('lakebook-null') ? null : cell.textContent);

/** @param {HTMLTableCellElement | undefined} cell */
const isNumeric = (cell) => cell?.style.textAlign === 'right';

/** @template {string | number | bigint} T @param {T} a @param {T} b */
const order = (a, b) => (a < b ? -1 : a > b ? 1 : 0);

/** Compares numbers by all of their digits, with NaN highest, as SQL does. @param {string} a @param {string} b */
function compareNumbers(a, b) {
  if (!decimal.test(a) || !decimal.test(b)) {
    const [x, y] = [a, b].map((text) => Number(text.replace(/Inf$/, 'Infinity')));
    return order(Number(Number.isNaN(x)), Number(Number.isNaN(y))) || order(x, y);
  }
  const [x, y] = [a, b].map((text) => text.split('.'));
  const scale = Math.max(x[1]?.length ?? 0, y[1]?.length ?? 0);
  const scaled = (/** @type {string[]} */ [whole, fraction = '']) => BigInt(whole + fraction.padEnd(scale, '0'));
  return order(scaled(x), scaled(y));
}

/** @param {HTMLTableRowElement[]} rows @param {number} column @param {1 | -1} direction */
function sorted(rows, column, direction) {
  const compare = rows.some((row) => isNumeric(row.cells[column])) ? compareNumbers : order;
  return rows.toSorted((first, second) => {
    const [a, b] = [first, second].map((row) => valueOf(row.cells[column]));
    return direction * (a === null || b === null ? order(Number(a === null), Number(b === null)) : compare(a, b));
  });
}

/** Text that a spreadsheet would take for a formula gets an apostrophe. @param {string | null} value @param {boolean} numeric */
function csvField(value, numeric) {
  if (value === null) return '';
  const isNumber = numeric && !Number.isNaN(Number(value));
  const text = !isNumber && /^\s*[=+\-@]|^[\t\r]/.test(value) ? `'${value}` : value;
  return /[",;\t\r\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}

/** @param {HTMLTableElement} table */
export function enhanceTable(table) {
  const [body] = table.tBodies;
  const headers = [...(table.tHead?.rows[0]?.cells ?? [])];
  if (!body || body.rows.length === 0) return;
  const original = [...body.rows];
  const names = headers.map((header) => header.firstChild?.textContent?.trim() ?? '');

  headers.forEach((header, column) => {
    const cycle = () => {
      const was = header.ariaSort;
      for (const other of headers) other.ariaSort = null;
      header.ariaSort = was === 'descending' ? null : was ? 'descending' : 'ascending';
      body.append(...(header.ariaSort ? sorted(original, column, was ? -1 : 1) : original));
    };
    header.append(h('button', { class: 'sort', title: `Sort the rows shown by ${names[column]}`, onclick: cycle }, ...header.childNodes));
  });

  const save = () => {
    const lines = [...body.rows].map((row) => [...row.cells].map((cell) => csvField(valueOf(cell), isNumeric(cell))));
    // The byte order mark tells Excel that this is UTF-8.
    downloadText(`\ufeff${[names.map((name) => csvField(name, false)), ...lines].map((line) => `${line.join(',')}\r\n`).join('')}`, 'result.csv');
  };
  const label = `Download the ${original.length} rows shown as CSV; %export writes a whole result`;
  table.closest('.output')?.append(h('button', { class: 'quiet save-table', title: label, onclick: save }, icon('Download'), 'CSV'));
}
