// A notebook's kernel: its session on the server, its state, and questions put to it.
import { basename, call, listSpecs } from './api.js';
import { Channel } from './channel.js';
import { randomID } from './dom.js';

/**
 * @typedef {object} KernelListener
 * @property {() => void} changed The state or the spec has changed.
 * @property {(message: KernelMessage) => void} message
 * @property {(crashed: boolean) => void} lost The process has gone, with whatever it was running.
 */

export class Kernel {
  /** @type {KernelSpec | undefined} */
  spec;
  /** @type {Session | undefined} */
  #session;
  /** @type {Channel | undefined} */
  #channel;
  /** @type {Promise<void> | undefined} */
  #starting;
  /** @type {Map<string | undefined, (content: unknown) => void>} */
  #questions = new Map();
  #state = 'stopped';
  #linked = true;
  #closed = false;
  #listener;

  /** @param {KernelListener} listener */
  constructor(listener) {
    this.#listener = listener;
  }

  /** One of starting, idle, busy, restarting, reconnecting, dead and stopped. */
  get state() {
    return this.#linked ? this.#state : 'reconnecting';
  }

  /**
   * Joins the notebook's running kernel, or starts one. It does nothing when there is one already.
   * @param {string} path @param {string | undefined} name
   */
  start(path, name) {
    return (this.#starting ??= this.#join({ path, name: basename(path), type: 'notebook', kernel: { name } }));
  }

  /** @param {string} path @param {string} name */
  async change(path, name) {
    await this.shutdown();
    await this.start(path, name);
  }

  async interrupt() {
    if (this.#session) await call('POST', `/api/kernels/${this.#session.kernel.id}/interrupt`);
  }

  async restart() {
    if (!this.#session) return;
    this.#setState('restarting');
    const restarted = call('POST', `/api/kernels/${this.#session.kernel.id}/restart`).then(() => this.#lose('idle', false));
    this.#starting = restarted.catch(() => {}); // Cells that are run meanwhile wait for the new process.
    await restarted;
  }

  async shutdown() {
    const session = this.#session;
    this.#leave();
    if (session) await call('DELETE', `/api/sessions/${session.id}`);
  }

  /** Leaves the kernel running, for start to join again. */
  disconnect() {
    this.#channel?.close();
    this.#channel = this.#starting = undefined;
  }

  /** Disconnects for good, even if a start is under way. */
  close() {
    this.#closed = true;
    this.disconnect();
  }

  /** @type {Channel['send']} */
  send(type, content, envelope) {
    this.#channel?.send(type, content, envelope);
  }

  /**
   * Resolves to the reply's content, or to undefined if there is no kernel to answer.
   * @param {string} type @param {object} content
   * @returns {Promise<any>}
   */
  async ask(type, content = {}) {
    if (!this.#channel || this.#state === 'dead') return undefined;
    const id = randomID();
    this.send(type, content, { id });
    return new Promise((resolve) => this.#questions.set(id, resolve));
  }

  /** @returns {Promise<Table[] | undefined>} */
  async tables() {
    if (this.spec?.spec.language !== 'sql') return [];
    const request = { code: '', silent: true, store_history: false, allow_stdin: false, stop_on_error: false, user_expressions: { all: 'tables' } };
    return (await this.ask('execute_request', request))?.user_expressions?.all?.data?.['application/json']?.tables;
  }

  /** @param {object} request */
  async #join(request) {
    this.#setState('starting');
    try {
      const [session, specs] = await Promise.all([/** @type {Promise<Session>} */ (call('POST', '/api/sessions', request)), listSpecs()]);
      if (this.#closed) return;
      this.#session = session;
      this.spec = specs.find(({ name }) => name === session.kernel.name);
      this.#channel = new Channel(session.kernel.id, { message: (message) => this.#receive(message), link: (state) => this.#link(state) });
      this.#setState(session.kernel.execution_state);
    } catch (error) {
      this.#leave();
      throw error;
    }
  }

  #leave() {
    this.disconnect();
    this.#session = undefined;
    this.#linked = true;
    this.#lose('stopped', false);
  }

  /** @param {'up' | 'down' | 'gone'} state */
  #link(state) {
    if (state === 'gone') return this.#leave();
    this.#linked = state === 'up';
    this.#listener.changed();
  }

  /** @param {KernelMessage} message */
  #receive(message) {
    const { header, parent_header: parent, content } = message;
    if (header.msg_type === 'status') {
      const state = content.execution_state;
      // A status with no parent is the server's own.
      if (!parent.msg_id && ['restarting', 'dead'].includes(state)) this.#lose(state, state === 'restarting');
      else if (!parent.msg_id || parent.msg_type === 'execute_request') this.#setState(state);
    }
    if (message.channel === 'shell') {
      this.#questions.get(parent.msg_id)?.(content);
      this.#questions.delete(parent.msg_id);
    }
    this.#listener.message(message);
  }

  /** @param {string} state @param {boolean} crashed */
  #lose(state, crashed) {
    for (const resolve of this.#questions.values()) resolve(undefined);
    this.#questions.clear();
    this.#setState(state);
    this.#listener.lost(crashed);
  }

  /** @param {string} state */
  #setState(state) {
    this.#state = state;
    this.#listener.changed();
  }
}
