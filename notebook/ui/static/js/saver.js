// Saves a notebook soon after it changes, and never over a change made on disk.
import { call, contentsURL, hasStatus } from './api.js';
import { messageOf } from './dialogs.js';

const autosaveDelay = 1000;
const retryDelay = 5000;

export class Saver {
  /** @type {'saved' | 'unsaved' | 'failed' | 'conflict'} */
  state = 'saved';
  problem = '';
  #hash;
  #edits = 0;
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  #timer;
  #closed = false;
  /** Saves take turns, since each needs the hash that the last one made. @type {Promise<unknown>} */
  #turn = Promise.resolve();
  #content;
  #listener;

  /** @param {Entry} entry @param {() => NotebookData} content @param {() => void} listener Told when the state changes. */
  constructor({ path, hash }, content, listener) {
    this.path = path;
    this.#hash = hash;
    this.#content = content;
    this.#listener = listener;
  }

  changed() {
    this.#edits++;
    if (this.state === 'saved') this.#setState('unsaved');
    this.#schedule(autosaveDelay);
  }

  /** Resolves to whether everything is now on disk. @param {{overwrite?: boolean}} [options] */
  save({ overwrite = false } = {}) {
    return this.inTurn(async () => {
      if (overwrite || this.state === 'unsaved' || this.state === 'failed') await this.#write(overwrite);
      return this.state === 'saved';
    });
  }

  /** Resolves to whether someone else has changed the file. */
  isStale() {
    return this.inTurn(() => call('GET', `${contentsURL(this.path)}?content=0&hash=1`).then(({ hash }) => hash !== this.#hash, () => false));
  }

  /** Runs a task while no save is under way. @template T @param {() => Promise<T>} task */
  inTurn(task) {
    const result = this.#turn.then(task);
    this.#turn = result.catch(() => {});
    return result;
  }

  close() {
    this.#closed = true;
    clearTimeout(this.#timer);
  }

  /** @param {number} delay */
  #schedule(delay) {
    if (this.#closed) return;
    this.#timer ??= setTimeout(() => {
      this.#timer = undefined;
      this.save();
    }, delay);
  }

  /** @param {boolean} overwrite */
  async #write(overwrite) {
    const edits = this.#edits;
    try {
      const body = { type: 'notebook', format: 'json', content: this.#content() };
      this.#hash = (await call('PUT', contentsURL(this.path), body, overwrite ? {} : { 'If-Match': `"${this.#hash}"` })).hash;
      this.#setState(edits === this.#edits ? 'saved' : 'unsaved');
    } catch (error) {
      this.problem = messageOf(error);
      this.#setState(hasStatus(error, 412) ? 'conflict' : 'failed');
      this.#schedule(retryDelay);
    }
  }

  /** @param {Saver['state']} state */
  #setState(state) {
    this.state = state;
    this.#listener();
  }
}
