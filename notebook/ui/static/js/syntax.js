// Highlighting for Oracle's SQL with magics, and for Markdown.
import { HighlightStyle, Language, StreamLanguage, defineLanguageFacet, highlightCode, markdownParser, tags } from '../lib/bundle.js';
import { h } from './dom.js';

/** @param {string} text */
const words = (text) => new Set(text.split(/\s+/));

const keywords = words(`add all alter and any apply as asc begin between by case cast check column comment commit compress connect
  constraint create cross cube current delete desc describe distinct drop else end escape except exec execute exists explain external
  false fetch first following for foreign from full group grouping having if in index inner insert intersect interval into is join key
  last lateral left like limit matched merge minus natural next not null nulls of offset on only or order outer over partition percent
  pivot plan preceding primary prior qualify range references rename replace right rollback rollup row rownum rows savepoint select set sets
  start table then ties to true truncate unbounded union unique unpivot update using value values view when where window with within`);
const types = words('binary_double binary_float blob boolean char clob date decimal float integer number raw timestamp varchar varchar2');

/** @type {Record<string, string>} */
const closers = { '[': ']', '(': ')', '{': '}', '<': '>' };

/** @typedef {{until: string, style: string, magic: boolean}} State A token that spans lines lasts until `until`. */

export const sql = StreamLanguage.define({
  /** @returns {State} */
  startState: () => ({ until: '', style: '', magic: false }),
  languageData: { commentTokens: { line: '--', block: { open: '/*', close: '*/' } }, closeBrackets: { brackets: ['(', "'", '"'] } },
  token(stream, state) {
    if (stream.sol()) state.magic = false;
    if (!state.until) {
      if (stream.eatSpace()) return null;
      const first = !stream.string.slice(0, stream.pos).trim();
      if (first && stream.match(/^%%?\w+/)) {
        state.magic = true;
        return 'macroName';
      }
      if (state.magic && stream.match(/^--\w[\w-]*/)) return 'propertyName';
      if (state.magic && stream.match(/^[\w.~-]*(:\/)?\/\S+/)) return 'string';
      if (stream.match(/^--.*/) || (first && stream.match(/^#.*/))) return 'comment';
      const opener = stream.match(/^(?:\/\*|n?q'.|['"])/i) && stream.current();
      if (!opener) {
        if (stream.match(/^:\w+/)) return 'propertyName';
        if (stream.match(/^\d*\.?\d+(e[+-]?\d+)?/i)) return 'number';
        if (!stream.match(/^[\p{L}\w$#]+/u)) return stream.next() ? 'punctuation' : null;
        const word = stream.current().toLowerCase();
        if (keywords.has(word)) return 'keyword';
        if (types.has(word)) return 'typeName';
        return stream.peek() === '(' ? 'labelName' : null;
      }
      const last = opener.slice(-1);
      state.until = opener === '/*' ? '*/' : opener.length > 1 ? `${closers[last] ?? last}'` : opener;
      state.style = opener === '/*' ? 'comment' : opener === '"' ? 'name' : 'string';
    }
    const end = stream.string.indexOf(state.until, stream.pos);
    stream.pos = end < 0 ? stream.string.length : end + state.until.length;
    if (end >= 0) state.until = '';
    return state.style;
  },
});

export const markdown = new Language(defineLanguageFacet(), markdownParser);

export const colours = HighlightStyle.define([
  { tag: tags.keyword, class: 'tok-keyword' },
  { tag: [tags.string, tags.monospace], class: 'tok-string' },
  { tag: [tags.number, tags.typeName], class: 'tok-number' },
  { tag: tags.comment, class: 'tok-comment' },
  { tag: tags.macroName, class: 'tok-magic' },
  { tag: tags.propertyName, class: 'tok-option' },
  { tag: [tags.labelName, tags.link], class: 'tok-function' },
  { tag: [tags.punctuation, tags.processingInstruction], class: 'tok-punctuation' },
  { tag: [tags.heading, tags.strong], class: 'tok-strong' },
  { tag: tags.emphasis, class: 'tok-emphasis' },
]);

/** Colours the SQL in an element that holds only text. @param {Element} element */
export function highlight(element) {
  const code = element.textContent ?? '';
  element.replaceChildren();
  highlightCode(code, sql.parser.parse(code), colours, (text, classes) => element.append(h('span', { class: classes }, text)), () => element.append('\n'));
}
