// Turns untrusted HTML, Markdown, pictures and terminal text into safe elements.
import { Anser, DOMPurify, marked } from '../lib/bundle.js';
import { h } from './dom.js';
import { highlight } from './syntax.js';

const imageTypes = ['image/png', 'image/jpeg', 'image/gif', 'image/svg+xml'];

/** The only way that markup gets into the page. @param {string} html */
function sanitise(html) {
  const fragment = DOMPurify.sanitize(html, {
    RETURN_DOM_FRAGMENT: true,
    USE_PROFILES: { html: true },
    // These could restyle the application, or pose as a part of it.
    FORBID_TAGS: ['style', 'form', 'input', 'button', 'textarea', 'select', 'dialog'],
    FORBID_ATTR: ['id', 'name', 'popover', 'autofocus'],
    ALLOW_DATA_ATTR: false,
  }) ?? new DocumentFragment();
  for (const link of fragment.querySelectorAll('a[href]')) {
    if (!/^(https?|mailto):/i.test(link.getAttribute('href') ?? '')) continue;
    link.setAttribute('target', '_blank');
    link.setAttribute('rel', 'noopener noreferrer');
  }
  return fragment;
}

/** @param {Bundle} bundle */
function imageOf(bundle) {
  const type = imageTypes.find((candidate) => typeof bundle[candidate] === 'string');
  if (!type) return undefined;
  const data = String(bundle[type]);
  return { type, url: type === 'image/svg+xml' ? `data:${type},${encodeURIComponent(data)}` : `data:${type};base64,${data.replace(/\s/g, '')}` };
}

/** @param {string} source @param {(href: string) => string} [resolveImage] */
export function renderMarkdown(source, resolveImage = (href) => href) {
  const html = marked.parse(source, {
    async: false,
    walkTokens: (token) => {
      if (token.type === 'image') token.href = resolveImage(token.href);
    },
  });
  const fragment = sanitise(html);
  fragment.querySelectorAll('code.language-sql').forEach(highlight);
  return h('div', { class: 'prose' }, fragment);
}

/** @param {Record<string, Bundle> | undefined} attachments @param {string} name */
export const attachmentURL = (attachments, name) => imageOf(attachments?.[name] ?? {})?.url ?? '';

/** Shows a terminal's colours, and lets a carriage return start its line again. @param {string} text */
export function renderText(text) {
  const shown = text.split('\n').map((line) => line.replace(/\r$/, '').split('\r').at(-1)).join('\n');
  return h('pre', {}, ...Anser.ansiToJson(shown, { use_classes: true, remove_empty: true }).map(({ content, fg, decorations }) =>
    h('span', { class: [fg, ...decorations.map((name) => `ansi-${name}`)].join(' ') }, content)));
}

/**
 * Shows the richest form of a MIME bundle that is safe to show.
 * @param {Bundle} bundle @param {Output['metadata']} [metadata]
 * @returns {Node}
 */
export function renderBundle(bundle, metadata) {
  const { 'text/html': html, 'text/markdown': markdown, 'text/plain': plain, 'application/json': json } = bundle;
  if (typeof html === 'string') return sanitise(html);
  if (typeof markdown === 'string') return renderMarkdown(markdown);
  const text = typeof plain === 'string' ? plain : undefined;
  const image = imageOf(bundle);
  if (image) return h('img', { src: image.url, alt: text ?? 'Picture', width: metadata?.[image.type]?.width });
  if (text === undefined && json === undefined && Object.keys(bundle).length > 0) return renderText(`(${Object.keys(bundle).join(', ')} cannot be shown)`);
  return renderText(text ?? JSON.stringify(json, null, 2) ?? '');
}
