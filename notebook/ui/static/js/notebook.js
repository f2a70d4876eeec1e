// An open notebook: its cells, its file and its kernel, tied together.
import { call, contentsURL, dirname, listSpecs, pageURL } from './api.js';
import { CellList } from './cell-list.js';
import { ask, confirm, pick, toast } from './dialogs.js';
import { h, icon, iconButton } from './dom.js';
import { Kernel } from './kernel.js';
import { Runs } from './runs.js';
import { Saver } from './saver.js';

/** @import { Cell } from './cell.js' */

/**
 * @typedef {object} NotebookListener
 * @property {() => void} status The kernel's or the file's state has changed.
 * @property {() => void} settled The kernel has nothing left to run, and its tables may have changed.
 * @property {() => Promise<void>} reload
 */

export class Notebook {
  #data;
  #runs;
  #listener;

  /** @param {Entry<NotebookData>} entry @param {NotebookListener} listener */
  constructor(entry, listener) {
    this.#data = entry.content;
    this.#listener = listener;
    this.file = new Saver(entry, () => this.toJSON(), listener.status);
    this.kernel = new Kernel({
      changed: listener.status,
      message: (message) => this.#runs.receive(message),
      lost: (crashed) => {
        if (crashed) toast('The kernel died and is being restarted. Tables and variables that it held in memory are gone.');
        this.#runs.abandon();
        listener.settled();
      },
    });
    this.#runs = new Runs(this.kernel, { cells: () => this.cells.all, settled: listener.settled });
    /** @type {CellList} */
    this.cells = new CellList(this.#data, {
      kernel: this.kernel,
      isSQL: () => (this.#data.metadata.kernelspec?.language ?? 'sql') === 'sql',
      dir: () => dirname(this.file.path),
      changed: () => this.file.changed(),
      run: (cell) => this.run([cell]),
      leave: (step) => this.#editNeighbour(step),
    }, this.#cellTools());
    this.element = h('div', { class: 'notebook', onclick: (event) => this.#followLink(event) }, this.cells.element,
      h('div', { class: 'append' }, this.#appendButton('code', 'Code'), this.#appendButton('markdown', 'Markdown')));
  }

  /** @returns {NotebookData} */
  toJSON() {
    return { ...this.#data, cells: this.cells.all.map((cell) => cell.toJSON()) };
  }

  connect() {
    return this.kernel.start(this.file.path, this.#data.metadata.kernelspec?.name);
  }

  /** Disconnects first, so that output which comes too late for this save is kept by the server. */
  saveForLeaving() {
    this.kernel.disconnect();
    return this.file.save();
  }

  close() {
    this.file.close();
    this.kernel.close();
  }

  /** @param {Cell[]} cells */
  async run(cells) {
    for (const cell of cells) if (cell.type === 'markdown') cell.render();
    const code = cells.filter(({ type }) => type === 'code');
    if (code.length === 0) return;
    await this.connect();
    if (this.kernel.state === 'dead') await this.kernel.restart();
    for (const cell of code) this.#runs.run(cell);
    if (!this.#data.metadata.language_info) await this.#recordKernel();
  }

  /** Runs the selection and moves on, adding a cell when asked to or when there is no next one. @param {boolean} insert */
  runAndAdvance(insert) {
    const { selected, all } = this.cells;
    const next = all.indexOf(selected[selected.length - 1]) + 1;
    const running = this.run(selected);
    if (insert || next === all.length) this.#insertAndEdit(next, 'code');
    else this.cells.select(next);
    return running;
  }

  /** @param {boolean} runAll */
  async restart(runAll) {
    const action = runAll ? 'Restart and run all' : 'Restart';
    if (!(await confirm('Restart the kernel?', 'Tables and variables that it holds in memory will be lost.', action))) return;
    await this.kernel.restart();
    await (runAll ? this.run(this.cells.all) : this.connect());
  }

  async chooseKernel() {
    await pick('Change the kernel to…', (await listSpecs()).map(({ name, spec }) => ({
      label: spec.display_name,
      run: async () => {
        await this.kernel.change(this.file.path, name);
        await this.#recordKernel();
        if (await this.file.save()) await this.#listener.reload();
      },
    })));
  }

  async saveWithCheckpoint() {
    if (await this.file.save()) await call('POST', `${contentsURL(this.file.path)}/checkpoints`);
  }

  async revert() {
    const url = `${contentsURL(this.file.path)}/checkpoints`;
    const [checkpoint] = await call('GET', url);
    if (!checkpoint) return toast('There is no checkpoint yet. Saving by hand makes one.');
    const when = new Date(checkpoint.last_modified).toLocaleString();
    if (!(await confirm('Revert to the checkpoint?', `Changes made since ${when} will be lost.`, 'Revert'))) return;
    await this.file.inTurn(() => call('POST', `${url}/${checkpoint.id}`));
    await this.#listener.reload();
  }

  async editTags() {
    const cell = this.cells.active;
    const answer = cell && (await ask('Tags, separated by spaces', cell.tags.join(' '), 'Set'));
    if (cell && answer !== undefined) cell.tags = [...new Set(answer.split(/[\s,]+/).filter(Boolean))];
  }

  /** Notes in the file which kernel it is for, as other Jupyter tools expect. */
  async #recordKernel() {
    const { spec } = this.kernel;
    const info = await this.kernel.ask('kernel_info_request');
    if (!spec || !info) return;
    const kernelspec = { name: spec.name, display_name: spec.spec.display_name, language: spec.spec.language };
    Object.assign(this.#data.metadata, { kernelspec, language_info: info.language_info });
    this.file.changed();
  }

  /** @param {number} at @param {string} type */
  #insertAndEdit(at, type) {
    this.cells.insert(at, type);
    this.cells.active?.edit();
  }

  /** @param {1 | -1} step */
  #editNeighbour(step) {
    const cell = this.cells.all[this.cells.index + step];
    if (!cell) return;
    this.cells.select(this.cells.index + step);
    if (cell.type === 'markdown') return;
    cell.edit();
    cell.editor.moveTo(step < 0 ? Infinity : 0);
  }

  /** Opens relative links inside the application. @param {MouseEvent} event */
  #followLink(event) {
    const href = /** @type {Element} */ (event.target).closest('a:not([target])')?.getAttribute('href');
    if (!href) return;
    event.preventDefault();
    const { pathname, hash } = new URL(href, `file:///${pageURL(this.file.path).slice(2)}`);
    if (!href.startsWith('#')) return void (pathname.endsWith('.ipynb') ? (location.hash = pathname) : open(`/files${pathname}`, '_blank', 'noopener'));
    const slug = (/** @type {string} */ text) => text.toLowerCase().replace(/[^\p{L}\p{N}]/gu, '');
    const headings = [...this.element.querySelectorAll('.prose :is(h1, h2, h3, h4, h5, h6)')];
    headings.find((heading) => slug(heading.textContent) === slug(decodeURIComponent(hash)))?.scrollIntoView();
  }

  /** @param {string} type @param {string} label */
  #appendButton(type, label) {
    return h('button', { class: 'quiet', onclick: () => this.#insertAndEdit(this.cells.all.length, type) }, icon('Plus'), label);
  }

  #cellTools() {
    return h('div', { class: 'cell-tools', role: 'group', 'aria-label': 'Cell' },
      iconButton('Plus', 'Add a cell below', () => this.#insertAndEdit(this.cells.index + 1, 'code')),
      iconButton('ArrowUp', 'Move up', () => this.cells.move(-1)),
      iconButton('ArrowDown', 'Move down', () => this.cells.move(1)),
      iconButton('Type', 'Switch between code and Markdown', () => this.cells.convert(this.cells.active?.type === 'code' ? 'markdown' : 'code')),
      iconButton('Trash2', 'Delete the cell', () => this.cells.remove()));
  }
}
