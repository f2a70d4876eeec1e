// The tabs at the side, and the outline that is one of them.
import { fill, h, icon } from './dom.js';

/** @typedef {{label: string, icon: import('./dom.js').IconName, element: HTMLElement}} Panel */

export class Sidebar {
  #tabs;
  #panels;

  /** @param {Panel[]} panels */
  constructor(panels) {
    this.#panels = panels.map(({ label, element }) => h('div', { role: 'tabpanel', 'aria-label': label }, element));
    this.#tabs = panels.map((panel, i) => h('button', { role: 'tab', onclick: () => this.#select(i), onkeydown: (event) => this.#step(event, i) }, icon(panel.icon), panel.label));
    this.element = h('aside', { hidden: innerWidth < 800 }, h('div', { role: 'tablist' }, ...this.#tabs), ...this.#panels);
    this.#select(Number(sessionStorage.getItem('panel')));
  }

  toggle() {
    this.element.hidden = !this.element.hidden;
  }

  /** @param {number} index */
  focus(index) {
    this.element.hidden = false;
    this.#select(index);
    this.#tabs[index].focus();
  }

  /** @param {number} index */
  #select(index) {
    sessionStorage.setItem('panel', String(index));
    this.#tabs.forEach((tab, i) => {
      tab.ariaSelected = String(i === index);
      tab.tabIndex = i === index ? 0 : -1;
      this.#panels[i].hidden = i !== index;
    });
  }

  /** @param {KeyboardEvent} event @param {number} from */
  #step({ key }, from) {
    const step = key === 'ArrowRight' ? 1 : key === 'ArrowLeft' ? this.#tabs.length - 1 : 0;
    if (step) this.focus((from + step) % this.#tabs.length);
  }
}

/** Lists a notebook's headings. @param {HTMLElement} list @param {import('./cell-list.js').CellList | undefined} cells */
export function drawOutline(list, cells) {
  const rows = (cells?.all ?? []).flatMap((cell) => [...cell.element.querySelectorAll('.input :is(h1, h2, h3)')].map((heading) => {
    const onclick = () => {
      cells?.select(cells.all.indexOf(cell));
      cell.element.scrollIntoView();
    };
    return h('li', {}, h('button', { class: `row outline-${heading.localName}`, onclick }, h('span', { class: 'name' }, heading.textContent)));
  }));
  fill(list, ...(rows.length > 0 ? rows : [h('li', { class: 'hint' }, 'Markdown headings appear here.')]));
}
