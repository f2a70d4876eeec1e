// A kernel's WebSocket, which reconnects by itself. The server keeps what is missed meanwhile.
import { call, hasStatus, parseExactly } from './api.js';
import { randomID } from './dom.js';

const longestRetry = 3000;

export class Channel {
  #session = randomID();
  /** @type {WebSocket | undefined} */
  #socket;
  /** @type {string[]} */
  #unsent = [];
  #retry = 0;
  #closed = false;
  #url;
  #listener;

  /**
   * @param {string} kernelID
   * @param {{message: (message: KernelMessage) => void, link: (state: 'up' | 'down' | 'gone') => void}} listener
   */
  constructor(kernelID, listener) {
    this.#url = `/api/kernels/${kernelID}`;
    this.#listener = listener;
    this.#connect();
  }

  /** @param {string} type @param {object} content @param {{id: string, channel?: string, parent?: Header}} envelope */
  send(type, content, { id, channel = 'shell', parent }) {
    const header = { msg_id: id, msg_type: type, session: this.#session, username: '', date: new Date().toISOString(), version: '5.4' };
    this.#unsent.push(JSON.stringify({ channel, header, parent_header: parent ?? {}, metadata: {}, content }));
    this.#flush();
  }

  close() {
    this.#closed = true;
    this.#socket?.close();
  }

  #flush() {
    if (this.#socket?.readyState !== WebSocket.OPEN) return;
    for (const frame of this.#unsent.splice(0)) this.#socket.send(frame);
  }

  #connect() {
    if (this.#closed) return;
    this.#socket = new WebSocket(`${location.origin.replace('http', 'ws')}${this.#url}/channels?session_id=${this.#session}`);
    this.#socket.onopen = () => {
      this.#retry = 0;
      this.#listener.link('up');
      this.#flush();
    };
    // Binary frames carry the buffers of widgets, which are not shown.
    this.#socket.onmessage = ({ data }) => typeof data === 'string' && this.#listener.message(parseExactly(data));
    this.#socket.onclose = () => this.#reconnect();
  }

  async #reconnect() {
    if (this.#closed) return;
    this.#listener.link('down');
    const gone = await call('GET', this.#url).then(() => false, (error) => hasStatus(error, 403, 404));
    if (this.#closed) return;
    if (gone) return this.#listener.link('gone');
    this.#retry = Math.min(2 * this.#retry + 100, longestRetry);
    setTimeout(() => this.#connect(), this.#retry);
  }
}
