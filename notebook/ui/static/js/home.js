// What is shown when no notebook is open.
import { pageURL } from './api.js';
import { h, icon } from './dom.js';
import { listFolder } from './files.js';

const mostCards = 12;

/** @param {() => unknown} newNotebook */
export async function homePage(newNotebook) {
  const notebooks = (await listFolder('')).filter(({ type }) => type === 'notebook').slice(0, mostCards);
  return h('div', { class: 'home' },
    h('img', { src: '/logo.svg', alt: '' }),
    h('h1', {}, 'SQL on your lake'),
    h('p', {}, 'Query files in object storage with Oracle’s SQL. Open a notebook, or start a new one and run ', h('code', {}, '%help'), '.'),
    h('div', { class: 'cards' },
      ...notebooks.map(({ name, path, last_modified }) => h('a', { href: pageURL(path) }, icon('BookOpen'),
        h('strong', {}, name.replace(/\.ipynb$/, '')), h('small', {}, new Date(last_modified).toLocaleString([], { dateStyle: 'medium', timeStyle: 'short' })))),
      h('button', { onclick: newNotebook }, icon('Plus'), h('strong', {}, 'New notebook'), h('small', {}, 'Start from an empty cell'))));
}

/** @param {string} path @param {string} reason */
export function failurePage(path, reason) {
  return h('div', { class: 'home', role: 'alert' }, h('h1', {}, `Cannot open ${path || 'the folder'}`), h('p', {}, reason));
}
