// The bar across the top, and the notice beneath it.
import { basename } from './api.js';
import { downloadNotebook } from './commands.js';
import { fill, h, icon, iconButton } from './dom.js';

/** @import { Notebook } from './notebook.js' */

const fileStates = { saved: 'Saved', unsaved: 'Edited', failed: 'Not saved', conflict: 'Not saved' };

export class TopBar {
  #title = h('button', { class: 'quiet title', title: 'Rename' });
  #fileState = h('span', { class: 'file-state' });
  #kernelName = h('span');
  #kernelState = h('span', { class: 'kernel-state' });
  #kernel = h('button', { class: 'kernel', title: 'Change the kernel' }, h('span', { class: 'dot' }), this.#kernelName, this.#kernelState);
  #tools = h('div', { class: 'tools' });
  #noticeShown = '';
  notice = h('div', { class: 'notice', role: 'alert', hidden: true });
  #host;

  /** @param {{toggleSidebar: () => void, toggleTheme: () => void, palette: () => unknown, rename: () => unknown, reload: () => unknown}} host */
  constructor(host) {
    this.#host = host;
    this.#title.onclick = host.rename;
    this.element = h('header', {},
      iconButton('PanelLeft', 'Hide or show the side panel', host.toggleSidebar),
      h('a', { class: 'brand', href: '#/' }, h('img', { src: '/logo.svg', alt: '' }), 'Lakebook'),
      this.#tools,
      iconButton('Command', 'Commands and shortcuts', host.palette),
      iconButton('SunMoon', 'Switch between light and dark', host.toggleTheme));
  }

  /** @param {Notebook | undefined} notebook */
  show(notebook) {
    this.#noticeShown = '';
    this.#kernel.onclick = () => notebook?.chooseKernel();
    fill(this.#tools, ...(notebook ? [
      this.#title, this.#fileState,
      h('button', { class: 'primary', title: 'Run the cell (Shift+Enter)', onclick: () => notebook.runAndAdvance(false) }, icon('Play'), 'Run'),
      h('button', { class: 'quiet', onclick: () => notebook.run(notebook.cells.all) }, icon('FastForward'), 'Run all'),
      iconButton('CircleStop', 'Interrupt', () => notebook.kernel.interrupt()),
      iconButton('RotateCcw', 'Restart the kernel', () => notebook.restart(false)),
      this.#kernel,
    ] : []));
    this.update(notebook);
  }

  /** @param {Notebook | undefined} notebook */
  update(notebook) {
    this.notice.hidden = !notebook || notebook.file.state === 'saved' || notebook.file.state === 'unsaved';
    const name = notebook && basename(notebook.file.path).replace(/\.ipynb$/, '');
    document.title = name ? `${name} · Lakebook` : 'Lakebook';
    if (!notebook) return;
    const { file, kernel } = notebook;
    this.#title.textContent = name ?? '';
    this.#fileState.textContent = fileStates[file.state];
    this.#kernelName.textContent = kernel.spec?.spec.display_name ?? 'Kernel';
    this.#kernelState.textContent = this.#kernel.dataset.state = kernel.state;
    if (!this.notice.hidden && this.#noticeShown !== file.problem) this.#explain(notebook);
  }

  /** @param {Notebook} notebook */
  #explain(notebook) {
    const { file } = notebook;
    const conflict = file.state === 'conflict';
    this.#noticeShown = file.problem;
    fill(this.notice, icon('TriangleAlert'), h('span', {}, `Not saved: ${file.problem}.`),
      h('button', { onclick: () => downloadNotebook(notebook) }, 'Download mine'),
      conflict && h('button', { onclick: this.#host.reload }, 'Discard mine'),
      conflict && h('button', { onclick: () => file.save({ overwrite: true }) }, 'Overwrite the file'));
  }
}
