// The outputs of one cell: as they are saved, and as they are shown.
import { h } from './dom.js';
import { renderBundle, renderText } from './markup.js';
import { enhanceTable } from './result-table.js';

/** @typedef {{output: Output, element: HTMLElement, displayID?: string}} Item */

/** @param {Output} output */
function render(output) {
  const element = h('div', { class: 'output' });
  if (output.output_type === 'error') {
    element.classList.add('failed');
    element.append(renderText(output.traceback?.join('\n') || `${output.ename}: ${output.evalue}`));
  } else if (output.output_type === 'stream') {
    element.classList.toggle('warning', output.name === 'stderr');
    element.append(renderText(output.text ?? ''));
  } else {
    element.append(renderBundle(output.data ?? {}, output.metadata));
    for (const table of element.querySelectorAll('table')) if (table.matches('.lakebook-result')) enhanceTable(table);
  }
  element.hidden = !element.textContent && !element.querySelector(':not(pre, span, div)');
  return element;
}

export class Outputs {
  element = h('div', { class: 'outputs' });
  /** @type {Item[]} */
  #items = [];
  #clearOnNext = false;
  #changed;

  /** @param {Output[]} saved @param {() => void} changed */
  constructor(saved, changed) {
    for (const output of saved) this.#append(output);
    this.#changed = changed;
  }

  toJSON() {
    return this.#items.map(({ output }) => output);
  }

  get failed() {
    return this.#items.some(({ output }) => output.output_type === 'error');
  }

  clear() {
    this.#items = [];
    this.#clearOnNext = false;
    this.element.replaceChildren();
    this.#changed();
  }

  /** @param {string} type @param {KernelMessage['content']} content */
  receive(type, content) {
    const { name, text, ename, evalue, traceback, data, metadata = {}, execution_count, transient } = content;
    /** @type {Record<string, Partial<Output>>} */
    const fields = { stream: { name, text }, error: { ename, evalue, traceback }, display_data: { data, metadata }, execute_result: { data, metadata, execution_count } };
    if (type === 'clear_output' && content.wait) this.#clearOnNext = true;
    else if (type === 'clear_output') this.clear();
    if (!Object.hasOwn(fields, type)) return;
    if (this.#clearOnNext) this.clear();

    const last = this.#items.at(-1);
    if (type === 'stream' && last?.output.output_type === type && last.output.name === name) this.#replace(last, { text: last.output.text + text });
    else this.#append({ output_type: type, ...fields[type] }, transient?.display_id);
    this.#changed();
  }

  /** @param {KernelMessage['content']} content Of update_display_data. */
  update({ data, metadata = {}, transient }) {
    for (const item of this.#items) {
      if (!item.displayID || item.displayID !== transient?.display_id) continue;
      this.#replace(item, { data, metadata });
      this.#changed();
    }
  }

  /**
   * Asks for what the kernel wants typed. The answer is never part of the saved outputs.
   * @param {string} question @param {boolean} secret @param {(value: string) => void} answer
   */
  prompt(question, secret, answer) {
    const input = h('input', { type: secret ? 'password' : 'text', autocomplete: 'off' });
    const onsubmit = (/** @type {Event} */ event) => {
      event.preventDefault();
      answer(input.value);
      /** @type {HTMLElement | null} */ (this.element.closest('.cell'))?.focus();
      this.dismissPrompt();
    };
    this.element.append(h('form', { class: 'stdin', onsubmit }, h('label', {}, question, input)));
    input.focus();
  }

  dismissPrompt() {
    this.element.querySelector('form')?.remove();
  }

  /** @param {Output} output @param {string} [displayID] */
  #append(output, displayID) {
    const element = render(output);
    this.#items.push({ output, element, displayID });
    this.element.append(element);
  }

  /** @param {Item} item @param {Partial<Output>} changes */
  #replace(item, changes) {
    item.output = { ...item.output, ...changes };
    const element = render(item.output);
    item.element.replaceWith(element);
    item.element = element;
  }
}
