// The side panel of the kernel's tables and their columns.
import { fill, h, icon, iconButton } from './dom.js';

/** @param {string} name */
const asIdentifier = (name) => (/^[A-Z][A-Z0-9_$#]*$/.test(name) ? name.toLowerCase() : `"${name}"`);

export class TablePanel {
  /** @type {Table[]} */
  #tables = [];
  /** @type {Set<string>} */
  #expanded = new Set();
  #filter = h('input', { type: 'search', placeholder: 'Find a table or column', 'aria-label': 'Find a table or column', oninput: () => this.#draw() });
  #list = h('ul', { class: 'rows' });
  element = h('div', {}, h('div', { class: 'panel-head' }, this.#filter), this.#list);
  #host;

  /** @param {{insert: (text: string) => void, query: (sql: string) => unknown}} host */
  constructor(host) {
    this.#host = host;
    this.#draw();
  }

  /** @param {Table[]} tables */
  show(tables) {
    if (JSON.stringify(tables) === JSON.stringify(this.#tables)) return;
    this.#tables = tables;
    this.#draw();
  }

  #draw() {
    const word = this.#filter.value.trim().toLowerCase();
    const matches = (/** @type {{name: string}} */ { name }) => name.toLowerCase().includes(word);
    fill(this.#list, ...this.#tables.map((table) => {
      const columns = matches(table) ? table.columns : table.columns.filter(matches);
      return (matches(table) || columns.length > 0) && this.#row(table, columns, !matches(table));
    }));
    if (this.#list.children.length === 0) this.#list.append(h('li', { class: 'hint' }, word ? 'Nothing matches.' : 'Tables appear here as cells create them.'));
  }

  /** @param {Table} table @param {Table['columns']} columns @param {boolean} open */
  #row({ name, kind }, columns, open) {
    const ontoggle = () => (details.open ? this.#expanded.add(name) : this.#expanded.delete(name));
    const details = h('details', { open: open || this.#expanded.has(name), ontoggle },
      h('summary', { class: 'row', title: `${name}: ${kind.toLowerCase()}` },
        icon('ChevronRight'), icon(/external/i.test(kind) ? 'Cloud' : 'Table2'), h('span', { class: 'name' }, name)),
      ...columns.map((column) =>
        h('button', { class: 'row column', title: `Insert ${column.name}`, onclick: () => this.#host.insert(asIdentifier(column.name)) },
          h('span', { class: 'name' }, column.name.toLowerCase()), h('span', { class: 'type' }, column.type))));
    return h('li', {}, details, iconButton('Play', `Show the first rows of ${name}`, () => this.#host.query(`SELECT * FROM ${asIdentifier(name)} FETCH FIRST 20 ROWS ONLY`)));
  }
}
