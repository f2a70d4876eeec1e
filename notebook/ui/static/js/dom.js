// Builds elements. Strings always become text, never markup.
import { createIcon, icons } from '../lib/bundle.js';

/** @typedef {Node | string | false | null | undefined} Child */
/** @typedef {keyof typeof icons} IconName */

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, string | number | boolean | undefined | ((event: any) => unknown)>} attributes "onclick" and its like add listeners.
 * @param {Child[]} children
 */
export function h(tag, attributes = {}, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === 'function') element.addEventListener(name.slice(2), value);
    else if (value !== false && value !== undefined) element.setAttribute(name, value === true ? '' : String(value));
  }
  fill(element, ...children);
  return element;
}

/** @param {Element} element @param {Child[]} children */
export function fill(element, ...children) {
  element.replaceChildren(...children.flatMap((child) => child || []));
}

/** @param {IconName} name */
export function icon(name) {
  return createIcon(icons[name], { class: 'icon', 'aria-hidden': 'true' });
}

/** @param {IconName} name @param {string} label @param {() => unknown} onclick */
export function iconButton(name, label, onclick) {
  return h('button', { class: 'quiet square', title: label, 'aria-label': label, onclick }, icon(name));
}

/** @param {string} href @param {string} name */
export function download(href, name) {
  h('a', { href, download: name }).click();
}

/** @param {string} text @param {string} name */
export function downloadText(text, name) {
  const url = URL.createObjectURL(new Blob([text]));
  download(url, name);
  setTimeout(() => URL.revokeObjectURL(url), 60_000);
}

/** Unlike crypto.randomUUID, this works on pages that are not a secure context. */
export function randomID() {
  return Array.from(crypto.getRandomValues(new Uint8Array(6)), (byte) => byte.toString(16).padStart(2, '0')).join('');
}
