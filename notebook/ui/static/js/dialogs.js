// Questions, pickers and passing messages.
import { fill, h } from './dom.js';

/**
 * Shows a modal dialog, and resolves to the value it was closed with; "" if it was dismissed.
 * @param {HTMLDialogElement} dialog
 * @returns {Promise<string>}
 */
function show(dialog) {
  document.body.append(dialog);
  dialog.addEventListener('mousedown', (event) => event.target === dialog && dialog.close());
  dialog.showModal();
  return new Promise((resolve) => {
    dialog.addEventListener('close', () => {
      dialog.remove();
      resolve(dialog.returnValue);
    });
  });
}

/** @param {string} title @param {Node} body @param {string} action */
function question(title, body, action) {
  const cancel = h('button', { type: 'button', onclick: () => dialog.close() }, 'Cancel');
  const accept = h('button', { class: 'primary', value: 'yes', autofocus: true }, action);
  /** @type {HTMLDialogElement} */
  const dialog = h('dialog', { 'aria-label': title }, h('form', { method: 'dialog' }, h('h2', {}, title), body, h('footer', {}, cancel, accept)));
  return show(dialog);
}

/** @param {string} title @param {string} detail @param {string} action */
export async function confirm(title, detail, action) {
  return (await question(title, h('p', {}, detail), action)) === 'yes';
}

/**
 * Asks for a line of text, and resolves to undefined if the user declines.
 * @param {string} title @param {string} value @param {string} action
 */
export async function ask(title, value, action) {
  const input = h('input', { value, 'aria-label': title, autofocus: true, spellcheck: 'false' });
  const answered = question(title, input, action);
  input.setSelectionRange(0, value.replace(/\.\w+$/, '').length);
  return (await answered) ? input.value.trim() : undefined;
}

/** @param {string} shortcut */
function keycaps(shortcut) {
  const mod = navigator.platform.startsWith('Mac') ? '⌘' : 'Ctrl';
  return h('span', { class: 'keys' }, ...shortcut.split(/[+ ]/).map((key) => h('kbd', {}, key.replace('Mod', mod).replace('Arrow', ''))));
}

/**
 * Lets the user search among commands, and runs the one chosen.
 * @param {string} prompt @param {Command[]} commands
 */
export async function pick(prompt, commands) {
  let matches = commands;
  let current = 0;
  const list = h('ul', { role: 'listbox', id: 'choices', 'aria-label': prompt });
  const input = h('input', { placeholder: prompt, role: 'combobox', 'aria-controls': 'choices', 'aria-expanded': 'true', 'aria-activedescendant': 'chosen' });
  const dialog = h('dialog', { class: 'picker', 'aria-label': prompt }, input, list);

  const draw = () => {
    fill(list, ...matches.map(({ label, keys }, i) =>
      h('li', { role: 'option', id: i === current && 'chosen', 'aria-selected': String(i === current), onclick: () => dialog.close(String(i)) },
        label, keys && keycaps(keys[0]))));
    list.children[current]?.scrollIntoView({ block: 'nearest' });
  };
  input.addEventListener('input', () => {
    const words = input.value.toLowerCase().split(' ');
    matches = commands.filter(({ label }) => words.every((word) => label.toLowerCase().includes(word)));
    current = 0;
    draw();
  });
  input.addEventListener('keydown', (event) => {
    if (event.key === 'Enter') dialog.close(String(current));
    else if (event.key === 'ArrowDown') current = Math.min(current + 1, matches.length - 1);
    else if (event.key === 'ArrowUp') current = Math.max(current - 1, 0);
    else return;
    event.preventDefault();
    draw();
  });
  draw();
  const chosen = await show(dialog);
  if (chosen) await matches[Number(chosen)]?.run();
}

/** @param {unknown} error */
export const messageOf = (error) => (error instanceof Error ? error.message : String(error));

/** @param {string} message */
export function toast(message) {
  document.querySelector('.toast')?.remove();
  const element = h('div', { class: 'toast', role: 'alert' }, message);
  document.body.append(element);
  setTimeout(() => element.remove(), 6000);
}
