// Cells that have been sent to the kernel, and the routing of its messages back to them.
import { randomID } from './dom.js';

/** @import { Cell } from './cell.js' */
/** @import { Kernel } from './kernel.js' */

/** @typedef {{cell: Cell, started?: number, awaitsReply: boolean, idle: boolean}} Run */

export class Runs {
  /** @type {Map<string, Run>} */
  #pending = new Map();
  /** The newest request of each cell. Messages of earlier ones are ignored. @type {WeakMap<Cell, string>} */
  #latest = new WeakMap();
  #opened = new Date().toISOString();
  #kernel;
  #notebook;

  /** @param {Kernel} kernel @param {{cells: () => Cell[], settled: () => void}} notebook */
  constructor(kernel, notebook) {
    this.#kernel = kernel;
    this.#notebook = notebook;
  }

  /** @param {Cell} cell */
  run(cell) {
    cell.reset();
    if (!cell.source.trim()) return;
    // The cell's ID is part of the request's, so a reloaded page can tell where output belongs.
    const id = `${cell.key}.${randomID()}`;
    this.#track(id, cell, true);
    const stop_on_error = !cell.tags.includes('raises-exception');
    const request = { code: cell.source, silent: false, store_history: true, user_expressions: {}, allow_stdin: true, stop_on_error };
    this.#kernel.send('execute_request', request, { id });
  }

  /** Gives up on every run, because the kernel has gone. */
  abandon() {
    for (const id of this.#pending.keys()) this.#finish(id);
  }

  /** @param {KernelMessage} message */
  receive({ header, parent_header: parent, content }) {
    if (parent.msg_type !== 'execute_request' || !parent.msg_id) return;
    const id = parent.msg_id;
    const run = this.#pending.get(id) ?? (String(parent.date) < this.#opened ? this.#adopt(id, header.msg_type) : undefined);
    if (!run) return;
    const { cell } = run;
    switch (header.msg_type) {
      case 'execute_input':
        run.started = performance.now();
        cell.begin(content.execution_count);
        break;
      case 'input_request':
        cell.outputs.prompt(content.prompt, content.password, (value) => this.#kernel.send('input_reply', { value }, { id: randomID(), channel: 'stdin', parent: header }));
        break;
      case 'update_display_data':
        for (const other of this.#notebook.cells()) other.outputs.update(content);
        break;
      case 'execute_reply':
        run.awaitsReply = false;
        if (content.status !== 'aborted') cell.setCount(content.execution_count);
        if (content.lakebook) cell.markError(content.lakebook.start, content.lakebook.end, content.evalue);
        break;
      case 'status':
        run.idle = content.execution_state === 'idle';
        break;
      default:
        cell.outputs.receive(header.msg_type, content);
    }
    if (run.idle && !run.awaitsReply) this.#finish(id);
  }

  /** @param {string} id @param {Cell} cell @param {boolean} awaitsReply */
  #track(id, cell, awaitsReply) {
    /** @type {Run} */
    const run = { cell, awaitsReply, idle: false };
    this.#pending.delete(this.#latest.get(cell) ?? '');
    this.#pending.set(id, run);
    this.#latest.set(cell, id);
    cell.setProgress('queued');
    return run;
  }

  /**
   * Takes over a run that was started before this page was opened.
   * @param {string} id @param {string} type
   */
  #adopt(id, type) {
    const cell = this.#notebook.cells().find(({ key }) => id.startsWith(`${key}.`));
    if (!cell || type === 'status' || type === 'execute_reply') return undefined;
    if (this.#latest.has(cell)) return undefined;
    if (type === 'execute_input') cell.reset();
    const run = this.#track(id, cell, false);
    cell.setProgress('running');
    return run;
  }

  /** @param {string} id */
  #finish(id) {
    const run = this.#pending.get(id);
    this.#pending.delete(id);
    run?.cell.finish(run.started && performance.now() - run.started);
    if (this.#pending.size === 0) this.#notebook.settled();
  }
}
