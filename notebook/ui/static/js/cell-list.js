// The cells in order: the selection, and changes to the list, which can be undone.
import { Cell } from './cell.js';
import { h, randomID } from './dom.js';

/** @typedef {{cells: Cell[], index: number}} Snapshot */

const undoDepth = 100;

/** Cut and copied cells last from one notebook to the next. @type {CellData[]} */
let clipboard = [];

export class CellList {
  element = h('div', { class: 'cells' });
  /** Replaced on every change and never altered, so that undo can keep it. @type {Cell[]} */
  all = [];
  index = 0;
  #anchor = 0;
  /** @type {Snapshot[]} */
  #undo = [];
  /** @type {Snapshot[]} */
  #redo = [];
  #host;
  #withIDs;
  #tools;

  /** @param {NotebookData} data @param {import('./cell.js').CellHost} host @param {HTMLElement} tools Shown on the active cell. */
  constructor(data, host, tools) {
    this.#host = host;
    this.#tools = tools;
    this.#withIDs = data.nbformat_minor >= 5;
    this.#show({ cells: data.cells.map((cell) => new Cell(cell, host)), index: 0 });
    this.element.addEventListener('focusin', (event) => this.#follow(event, false));
    this.element.addEventListener('mousedown', (event) => this.#follow(event, event.shiftKey));
  }

  /** @returns {Cell | undefined} */
  get active() {
    return this.all[this.index];
  }

  get selected() {
    return this.all.slice(...this.#range());
  }

  /** @param {number} index @param {boolean} [extend] */
  select(index, extend = false) {
    this.#mark(index, extend);
    this.active?.element.focus({ preventScroll: true });
    this.active?.element.querySelector('.input')?.scrollIntoView({ block: 'nearest' });
  }

  selectAll() {
    this.#anchor = this.all.length - 1;
    this.select(0, true);
  }

  /** @param {number} at @param {string} [type] */
  insert(at, type = 'code') {
    this.#splice(at, 0, [this.#create({ cell_type: type, source: '', metadata: {} })]);
  }

  /** @param {0 | 1} side 0 for above the selection, 1 for below. */
  insertBeside(side) {
    this.insert(this.#range()[side]);
  }

  remove() {
    const [from, to] = this.#range();
    const last = to - from === this.all.length;
    this.#splice(from, to - from, last ? [this.#create({ cell_type: 'code', source: '', metadata: {} })] : []);
  }

  copy() {
    clipboard = this.selected.map((cell) => cell.toJSON());
  }

  /** @param {0 | 1} side */
  paste(side) {
    if (clipboard.length > 0) this.#splice(this.#range()[side], 0, clipboard.map((data) => this.#create({ ...data, id: undefined })));
  }

  /** @param {1 | -1} step */
  move(step) {
    const [from, to] = this.#range();
    if (!this.all[step < 0 ? from - 1 : to]) return;
    const anchor = this.#anchor + step;
    this.#change({ cells: this.all.toSpliced(from, to - from).toSpliced(from + step, 0, ...this.selected), index: this.index + step });
    this.#anchor = anchor;
    this.#mark(this.index, true);
  }

  /** @param {string} type */
  convert(type) {
    const { selected } = this;
    if (selected.every((cell) => cell.type === type)) return;
    this.#splice(this.#range()[0], selected.length, selected.map((cell) => {
      const { id, source, metadata, attachments } = cell.toJSON();
      return cell.type === type ? cell : this.#create({ id, source, metadata, cell_type: type, attachments });
    }));
  }

  /** Joins the selected cells, or the active one and the next. */
  merge() {
    const [from, to] = this.#range();
    const parts = this.all.slice(from, Math.max(to, from + 2)).map((cell) => cell.toJSON());
    if (parts.length < 2) return;
    const attachments = parts.some((part) => part.attachments) ? Object.assign({}, ...parts.map((part) => part.attachments)) : undefined;
    this.#splice(from, parts.length, [this.#unrun({ ...parts[0], attachments, source: parts.map(({ source }) => source).join('\n\n') })]);
  }

  split() {
    if (!this.active) return;
    const data = this.active.toJSON();
    const { text, cursor } = this.active.editor;
    const halves = [{ ...data, source: text.slice(0, cursor).trimEnd() }, { ...data, id: undefined, source: text.slice(cursor).replace(/^\n+/, '') }];
    this.#splice(this.index, 1, halves.map((half) => this.#unrun(half)));
    this.select(this.index + 1);
    this.active.edit();
  }

  undo() {
    this.#travel(this.#undo, this.#redo);
  }

  redo() {
    this.#travel(this.#redo, this.#undo);
  }

  /** @returns {[number, number]} */
  #range() {
    return [Math.min(this.index, this.#anchor), Math.min(Math.max(this.index, this.#anchor) + 1, this.all.length)];
  }

  /** Makes a cell with exactly the keys that the format allows for its type. @param {CellData} data */
  #create(data) {
    const own = data.cell_type === 'code' ? { outputs: data.outputs ?? [], execution_count: data.execution_count ?? null, attachments: undefined } : {};
    return new Cell({ ...data, ...own, id: this.#withIDs ? (data.id ?? randomID()) : undefined }, this.#host);
  }

  /** @param {CellData} data */
  #unrun(data) {
    return this.#create({ ...data, outputs: undefined, execution_count: undefined });
  }

  /** @param {number} at @param {number} count @param {Cell[]} added */
  #splice(at, count, added) {
    this.#change({ cells: this.all.toSpliced(at, count, ...added), index: at });
  }

  /** @param {Snapshot} next */
  #change(next) {
    this.#redo = [];
    this.#travel([next], this.#undo);
    this.#undo = this.#undo.slice(-undoDepth);
  }

  /** @param {Snapshot[]} from @param {Snapshot[]} to */
  #travel(from, to) {
    const next = from.pop();
    if (!next) return;
    to.push({ cells: this.all, index: this.index });
    this.#show(next);
    this.select(this.index);
    this.#host.changed();
  }

  /** Touches only the elements that are out of place, so the others keep their scroll positions. @param {Snapshot} snapshot */
  #show({ cells, index }) {
    for (const cell of this.all) if (!cells.includes(cell)) cell.element.remove();
    cells.forEach(({ element }, i) => {
      const there = this.element.children[i] ?? null;
      if (there !== element) this.element.insertBefore(element, there);
    });
    this.all = cells;
    this.#mark(index, false);
  }

  /** @param {number} index @param {boolean} extend */
  #mark(index, extend) {
    this.index = Math.max(0, Math.min(index, this.all.length - 1));
    if (!extend) this.#anchor = this.index;
    const [from, to] = this.#range();
    this.all.forEach(({ element }, i) => {
      element.classList.toggle('active', i === this.index);
      element.classList.toggle('selected', to - from > 1 && i >= from && i < to);
      element.tabIndex = i === this.index ? 0 : -1;
    });
    if (this.#tools.parentElement !== this.active?.element) this.active?.element.append(this.#tools);
  }

  /** @param {Event} event @param {boolean} extend */
  #follow(event, extend) {
    const index = this.all.findIndex(({ element }) => element.contains(/** @type {Node} */ (event.target)));
    if (index < 0 || index === this.index) return;
    if (!extend) return this.#mark(index, false);
    event.preventDefault();
    this.select(index, true);
  }
}
