// One cell. Whatever it does not understand of its saved form, it keeps.
import { fileURL, join } from './api.js';
import { fill, h, icon, iconButton, randomID } from './dom.js';
import { Editor } from './editor.js';
import { attachmentURL, renderMarkdown } from './markup.js';
import { Outputs } from './outputs.js';
import { markdown, sql } from './syntax.js';

/**
 * @typedef {object} CellHost
 * @property {import('./kernel.js').Kernel} kernel
 * @property {() => boolean} isSQL
 * @property {() => string} dir The folder that relative pictures are in.
 * @property {() => void} changed
 * @property {(cell: Cell) => void} run
 * @property {(step: 1 | -1) => void} leave
 */

/** @param {number} ms */
const duration = (ms) => (ms < 1000 ? `${Math.max(1, Math.round(ms))} ms` : `${(ms / 1000).toFixed(1)} s`);

export class Cell {
  #data;
  #host;
  /** @type {Editor | undefined} */
  #editor;
  #input = h('div', { class: 'input' });
  #count = h('span', { class: 'count' });
  #elapsed = h('span', { class: 'elapsed' });
  /** The text that was last run, to which an error's place refers. */
  #sent = '';

  /** @param {CellData} data @param {CellHost} host */
  constructor(data, host) {
    this.#data = data;
    this.#host = host;
    this.type = data.cell_type;
    this.key = data.id ?? randomID();
    this.outputs = new Outputs(data.outputs ?? [], host.changed);
    const gutter = h('div', { class: 'gutter' }, ...(this.type === 'code' ? [this.#count, iconButton('Play', 'Run this cell', () => host.run(this))] : []));
    this.element = h('section', { class: 'cell', 'data-type': this.type, tabindex: -1, 'aria-label': `${this.type} cell` },
      gutter, h('div', { class: 'body' }, this.#input, this.#elapsed, this.outputs.element));
    this.#input.addEventListener('dblclick', () => this.edit());
    this.#count.textContent = String(data.execution_count ?? '');
    this.element.classList.toggle('has-error', this.outputs.failed);
    if (this.type === 'markdown') this.render();
    else if (data.metadata.jupyter?.source_hidden) this.#showFirstLine();
    else this.#showEditor();
  }

  get source() {
    return this.#data.source ?? '';
  }

  /** Markdown cells make theirs when first edited. */
  get editor() {
    const code = this.type === 'code';
    return (this.#editor ??= new Editor(this.source, {
      label: `Text of the ${this.type} cell`,
      language: this.type === 'markdown' ? markdown : code && this.#host.isSQL() ? sql : undefined,
      kernel: code ? this.#host.kernel : undefined,
      leave: this.#host.leave,
      changed: () => {
        this.#data.source = this.editor.text;
        queueMicrotask(() => this.editor.clearError());
        this.#host.changed();
      },
    }));
  }

  /** @returns {CellData} */
  toJSON() {
    return this.type === 'code' ? { ...this.#data, outputs: this.outputs.toJSON() } : { ...this.#data };
  }

  /** @returns {string[]} */
  get tags() {
    const { tags } = this.#data.metadata;
    return Array.isArray(tags) ? tags : [];
  }

  set tags(tags) {
    this.#data.metadata = { ...this.#data.metadata, tags: tags.length > 0 ? tags : undefined };
    this.#host.changed();
  }

  edit() {
    this.#showEditor();
    this.editor.view.focus();
  }

  /** Shows a Markdown cell as prose. */
  render() {
    const resolve = (/** @type {string} */ href) => {
      if (href.startsWith('attachment:')) return attachmentURL(this.#data.attachments, href.slice('attachment:'.length));
      return /^(\w+:|\/)/.test(href) ? href : fileURL(join(this.#host.dir(), '')) + href;
    };
    if (this.#input.contains(document.activeElement)) this.element.focus({ preventScroll: true });
    this.#input.classList.remove('editing');
    fill(this.#input, this.source.trim() ? renderMarkdown(this.source, resolve) : h('div', { class: 'prose hint' }, 'Double-click, or press Enter, to write here.'));
  }

  /** Forgets the last run. */
  reset() {
    if (this.type !== 'code') return;
    this.#sent = this.source;
    this.setCount(null);
    this.outputs.clear();
    this.editor.clearError();
    this.finish(undefined);
  }

  /** @param {number} count */
  begin(count) {
    this.setCount(count);
    this.setProgress('running');
  }

  /** @param {number | null | undefined} count */
  setCount(count) {
    this.#data.execution_count = count ?? null;
    this.#count.textContent = String(count ?? '');
    this.#host.changed();
  }

  /** @param {'queued' | 'running'} progress */
  setProgress(progress) {
    this.element.dataset.progress = progress;
  }

  /** @param {number | undefined} ms */
  finish(ms) {
    delete this.element.dataset.progress;
    this.outputs.dismissPrompt();
    this.#elapsed.textContent = ms === undefined ? '' : duration(ms);
    this.element.classList.toggle('has-error', this.outputs.failed);
  }

  /** @param {number} start @param {number} end @param {string} message */
  markError(start, end, message) {
    if (this.source === this.#sent) this.editor.markError(start, end, message);
  }

  #showFirstLine() {
    fill(this.#input, h('button', { class: 'quiet collapsed', title: 'Show the cell', onclick: () => this.edit() }, icon('ChevronRight'), this.source.split('\n')[0]));
  }

  #showEditor() {
    if (this.#input.classList.contains('editing')) return;
    this.#input.classList.add('editing');
    fill(this.#input, this.editor.view.dom);
  }
}
