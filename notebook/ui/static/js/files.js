// The file browser.
import { basename, call, contentsURL, dirname, fileURL, join, listSessions, pageURL } from './api.js';
import { ask, confirm, pick } from './dialogs.js';
import { download, fill, h, icon, iconButton } from './dom.js';

const byName = new Intl.Collator(undefined, { numeric: true });

/** Folders first. @param {string} dir @returns {Promise<Entry[]>} */
export async function listFolder(dir) {
  /** @type {Entry<Entry[]>} */
  const { content } = await call('GET', `${contentsURL(dir)}?type=directory`);
  return content.sort((a, b) => Number(b.type === 'directory') - Number(a.type === 'directory') || byName.compare(a.name, b.name));
}

/** @param {File} file @returns {Promise<string>} */
function base64(file) {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(String(reader.result).split(',')[1] ?? '');
    reader.onerror = () => reject(reader.error);
    reader.readAsDataURL(file);
  });
}

export class FileBrowser {
  dir = '';
  #open = '';
  #trail = h('nav', { class: 'trail', 'aria-label': 'Folder' });
  #list = h('ul', { class: 'rows' });
  #picker = h('input', { type: 'file', multiple: true, hidden: true, onchange: () => this.#upload() });
  #host;

  /** @param {{rename: (from: string, to: string) => Promise<void>, deleted: (path: string) => void}} host */
  constructor(host) {
    this.#host = host;
    this.element = h('div', {},
      h('div', { class: 'panel-head' }, this.#trail,
        iconButton('Plus', 'New notebook', () => this.newNotebook()),
        iconButton('FolderPlus', 'New folder', () => this.#newFolder()),
        iconButton('Upload', 'Upload files', () => this.#picker.click())),
      this.#list, this.#picker);
  }

  /** Shows the folder of the notebook that is open, or the top for "". @param {string} path */
  reveal(path) {
    this.#open = path;
    return this.show(dirname(path));
  }

  async show(dir = this.dir) {
    const [entries, sessions] = await Promise.all([listFolder(dir), listSessions()]);
    const hadFocus = dir !== this.dir && this.element.contains(document.activeElement);
    this.dir = dir;
    const names = dir ? dir.split('/') : [];
    fill(this.#trail, ...['Home', ...names].map((name, depth) => h('button', { class: 'quiet', onclick: () => this.show(names.slice(0, depth).join('/')) }, name)));
    fill(this.#list, ...entries.map((entry) => this.#row(entry, sessions.find(({ path }) => path === entry.path))));
    if (entries.length === 0) this.#list.append(h('li', { class: 'hint' }, 'This folder is empty.'));
    if (hadFocus) /** @type {HTMLElement} */ (this.#trail.lastElementChild).focus();
  }

  async newNotebook() {
    location.hash = pageURL((await call('POST', contentsURL(this.dir), { type: 'notebook' })).path);
  }

  /** @param {string} path */
  async rename(path) {
    const old = basename(path);
    const name = await ask('Rename', old, 'Rename');
    if (!name || name === old) return;
    const keepsType = old.endsWith('.ipynb') && !name.endsWith('.ipynb') ? `${name}.ipynb` : name;
    await this.#host.rename(path, join(dirname(path), keepsType));
    await this.show();
  }

  /** @param {Entry} entry @param {Session | undefined} session */
  #row(entry, session) {
    const { type, name, path } = entry;
    const label = [icon(type === 'directory' ? 'Folder' : type === 'notebook' ? 'BookOpen' : 'File'), h('span', { class: 'name' }, name),
      session && h('span', { class: 'dot', role: 'img', title: 'Its kernel is running' })];
    const common = { class: 'row', title: `${name}\nModified ${new Date(entry.last_modified).toLocaleString()}`, 'aria-current': path === this.#open && 'page' };
    const opener = type === 'directory'
      ? h('button', { ...common, onclick: () => this.show(path) }, ...label)
      : h('a', { ...common, ...(type === 'notebook' ? { href: pageURL(path) } : { href: fileURL(path), target: '_blank' }) }, ...label);
    return h('li', {}, opener, iconButton('Ellipsis', `Actions for ${name}`, () => pick(name, this.#actions(entry, session))));
  }

  /** @param {Entry} entry @param {Session | undefined} session @returns {Command[]} */
  #actions({ type, name, path }, session) {
    const stop = async () => session && call('DELETE', `/api/sessions/${session.id}`);
    const remove = async () => {
      if (!(await confirm(`Delete ${name}?`, 'This cannot be undone.', 'Delete'))) return;
      await call('DELETE', contentsURL(path));
      this.#host.deleted(path);
      await stop();
    };
    return [
      { label: 'Rename', run: () => this.rename(path) },
      type !== 'directory' && { label: 'Duplicate', run: () => call('POST', contentsURL(this.dir), { copy_from: path }) },
      type !== 'directory' && { label: 'Download', run: async () => download(`${fileURL(path)}?download`, name) },
      session && { label: 'Shut down its kernel', run: stop },
      { label: 'Delete', run: remove },
    ].flatMap((action) => (action ? { label: action.label, run: () => action.run().then(() => this.show()) } : []));
  }

  async #newFolder() {
    const name = await ask('New folder', '', 'Create');
    if (name) await this.#create(name, { type: 'directory' });
  }

  async #upload() {
    const files = [...(this.#picker.files ?? [])];
    this.#picker.value = '';
    for (const file of files) await this.#create(file.name, { type: 'file', format: 'base64', content: await base64(file) });
  }

  /** Never replaces what is there. @param {string} name @param {object} model */
  async #create(name, model) {
    await call('PUT', contentsURL(join(this.dir, name)), model, { 'If-None-Match': '*' });
    await this.show();
  }
}
