// The application: one page, showing the notebook that the address names after "#/".
import { call, contentsURL, isWithin, pageURL, rename } from './api.js';
import { notebookCommands } from './commands.js';
import { confirm, messageOf, pick, toast } from './dialogs.js';
import { fill, h } from './dom.js';
import { FileBrowser } from './files.js';
import { failurePage, homePage } from './home.js';
import { listenForShortcuts } from './keys.js';
import { Notebook } from './notebook.js';
import { Sidebar, drawOutline } from './sidebar.js';
import { TablePanel } from './tables.js';
import { TopBar } from './topbar.js';

/** @type {Notebook | undefined} */
let notebook;
/** Counts pages opened, so that a slow one cannot replace a later one. */
let visits = 0;

const main = h('main', { tabindex: -1 });
const outline = h('ul', { class: 'rows' });
const files = new FileBrowser({
  rename: renameFile,
  deleted: (path) => {
    if (path !== notebook?.file.path) return;
    history.replaceState(null, '', '#/');
    open('');
  },
});
const tables = new TablePanel({
  insert: (text) => {
    notebook?.cells.active?.edit();
    notebook?.cells.active?.editor.insert(text);
  },
  query: (sql) => {
    notebook?.cells.insertBeside(1);
    notebook?.cells.active?.editor.insert(sql);
    return notebook?.run(notebook.cells.selected);
  },
});
const sidebar = new Sidebar([
  { label: 'Files', icon: 'Folder', element: files.element },
  { label: 'Tables', icon: 'Database', element: tables.element },
  { label: 'Outline', icon: 'ListTree', element: outline },
]);
const topBar = new TopBar({ toggleSidebar: () => sidebar.toggle(), toggleTheme, palette, reload, rename: renameNotebook });

/** @returns {Command[]} */
function commands() {
  return [
    ...(notebook ? [...notebookCommands(notebook), { label: 'Rename the notebook', run: renameNotebook }] : []),
    { label: 'New notebook', run: () => files.newNotebook() },
    { label: 'Go to the files', keys: ['Mod+Shift+F'], run: () => sidebar.focus(0) },
    { label: 'Go to the tables', keys: ['Mod+Shift+E'], run: () => sidebar.focus(1) },
    { label: 'Go to the outline', run: () => sidebar.focus(2) },
    { label: 'Hide or show the side panel', keys: ['Mod+B'], run: () => sidebar.toggle() },
    { label: 'Switch between light and dark', run: toggleTheme },
    { label: 'Search the commands', keys: ['Mod+K', 'Mod+Shift+C'], run: palette },
    { label: 'Show the shortcuts', keys: ['H'], onCell: true, run: () => pick('Shortcuts', commands().filter(({ keys }) => keys)) },
  ];
}

function palette() {
  return pick('Search the commands', commands());
}

function toggleTheme() {
  const { style } = document.documentElement;
  const dark = style.colorScheme ? style.colorScheme === 'dark' : matchMedia('(prefers-color-scheme: dark)').matches;
  style.colorScheme = dark ? 'light' : 'dark';
  localStorage.setItem('theme', style.colorScheme);
}

async function renameNotebook() {
  if (notebook) await files.rename(notebook.file.path);
}

/** @param {string} from @param {string} to */
async function renameFile(from, to) {
  const file = notebook?.file;
  if (!file || !isWithin(file.path, from)) return rename(from, to);
  await file.inTurn(async () => {
    await rename(from, to);
    file.path = to + file.path.slice(from.length);
  });
  history.replaceState(null, '', pageURL(file.path));
  topBar.update(notebook);
  await files.reveal(file.path);
}

async function refreshPanels() {
  const asked = notebook;
  drawOutline(outline, asked?.cells);
  const found = asked && !['stopped', 'dead'].includes(asked.kernel.state) ? await asked.kernel.tables() : [];
  if (asked === notebook && found) tables.show(found);
}

/** Opens the file as it is on disk, at the same place. */
async function reload() {
  const { scrollTop } = main;
  await open(notebook?.file.path ?? '');
  main.scrollTop = scrollTop;
}

/** Shows a notebook, or the home page for "". What was open is dropped unsaved. @param {string} path */
async function open(path) {
  const visit = ++visits;
  notebook?.close();
  notebook = undefined;
  let page;
  try {
    page = path ? await load(path) : await homePage(() => files.newNotebook());
  } catch (error) {
    page = failurePage(path, messageOf(error));
  }
  if (visit !== visits) return;
  notebook = page instanceof Notebook ? page : undefined;
  fill(main, page instanceof Notebook ? page.element : page);
  main.scrollTop = 0;
  topBar.show(notebook);
  notebook?.cells.active?.element.focus({ preventScroll: true });
  await notebook?.connect().catch((error) => toast(`No kernel: ${messageOf(error)}`));
  await Promise.all([files.reveal(path).catch(() => files.reveal('')), refreshPanels()]);
}

/** @param {string} path */
async function load(path) {
  const entry = await call('GET', `${contentsURL(path)}?type=notebook&hash=1`);
  return new Notebook(entry, { status: () => topBar.update(notebook), settled: refreshPanels, reload });
}

async function navigate() {
  const path = location.hash.startsWith('#/') ? decodeURIComponent(location.hash.slice(2)) : '';
  const leaving = notebook;
  const saved = !leaving || (await leaving.saveForLeaving());
  if (saved || (await confirm('Leave without saving?', `Your changes to ${leaving.file.path} will be lost.`, 'Leave'))) return open(path);
  history.replaceState(null, '', pageURL(leaving.file.path));
  await leaving.connect();
}

/** Someone may have edited the file, or pulled another version, while the user was elsewhere. */
async function catchUp() {
  const current = notebook;
  const untouched = () => current === notebook && current?.file.state === 'saved';
  if (untouched() && (await current?.file.isStale()) && untouched()) await reload();
}

document.documentElement.style.colorScheme = localStorage.getItem('theme') ?? '';
fill(document.body, topBar.element, topBar.notice, h('div', { class: 'workspace' }, sidebar.element, main));
listenForShortcuts(commands);
// Escape first closes whatever has popped up, and then gives the focus back to the active cell.
addEventListener('keydown', ({ key }) => {
  if (key === 'Escape' && !document.querySelector('dialog, .cm-tooltip-autocomplete, .cm-tooltip.help')) notebook?.cells.active?.element.focus({ preventScroll: true });
}, { capture: true });
addEventListener('hashchange', navigate);
addEventListener('focus', catchUp);
addEventListener('blur', () => notebook?.file.save());
addEventListener('unhandledrejection', ({ reason }) => toast(messageOf(reason)));
addEventListener('beforeunload', (event) => {
  if (!notebook || notebook.file.state === 'saved') return;
  notebook.file.save();
  event.preventDefault();
});
main.addEventListener('focusin', () => drawOutline(outline, notebook?.cells));
navigate();
