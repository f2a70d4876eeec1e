// A cell's text editor, with completion and help from the kernel.
import * as cm from '../lib/bundle.js';
import { h } from './dom.js';
import { renderBundle } from './markup.js';
import { colours } from './syntax.js';

/** @import { Kernel } from './kernel.js' */
/** @import { Tooltip } from '@codemirror/view' */

// The protocol counts code points; JavaScript and CodeMirror count UTF-16 units.
/** @param {string} text @param {number} units */
const toPoints = (text, units) => [...text.slice(0, units)].length;
/** @param {string} text @param {number} points */
const toUnits = (text, points) => [...text].slice(0, points).join('').length;

/** @type {import('@codemirror/state').StateEffectType<Tooltip | null>} */
const setHelp = cm.StateEffect.define();

/** The help that Shift+Tab shows. Any edit or move dismisses it. */
const help = cm.StateField.define({
  create: () => /** @type {Tooltip | null} */ (null),
  update: (shown, change) => change.effects.reduce((now, effect) => (effect.is(setHelp) ? effect.value : now), change.docChanged || change.selection ? null : shown),
  provide: (field) => cm.showTooltip.from(field),
});

/** @param {Kernel} kernel @param {cm.EditorView} view @param {number} pos @returns {Promise<Tooltip | null>} */
async function inspect(kernel, view, pos) {
  const code = view.state.doc.toString();
  const reply = await kernel.ask('inspect_request', { code, cursor_pos: toPoints(code, pos), detail_level: 0 });
  if (!reply?.found || view.state.doc.toString() !== code) return null;
  return { pos, create: () => ({ dom: h('div', { class: 'help output' }, renderBundle(reply.data)) }) };
}

/** @param {Kernel} kernel @param {import('@codemirror/autocomplete').CompletionContext} context */
async function complete(kernel, context) {
  if (!context.explicit && (kernel.state !== 'idle' || !context.matchBefore(/[a-z_]\w+|%\w*|[a-z_]\w*\./i))) return null;
  const code = context.state.doc.toString();
  const reply = await kernel.ask('complete_request', { code, cursor_pos: toPoints(code, context.pos) });
  if (reply?.status !== 'ok') return null;
  /** @type {{text: string, type?: string, signature?: string}[]} */
  const matches = reply.metadata?._jupyter_types_experimental ?? reply.matches.map((/** @type {string} */ text) => ({ text }));
  const options = matches.map(({ text, type, signature }) => ({ label: text, detail: signature || type }));
  return { from: toUnits(code, reply.cursor_start), to: toUnits(code, reply.cursor_end), options, filter: false };
}

/** Tab indents at the start of a line or over a selection, and asks the kernel elsewhere. @param {cm.EditorView} view */
function followsText({ state }) {
  const { empty, head } = state.selection.main;
  return empty && state.sliceDoc(state.doc.lineAt(head).from, head).trim() !== '';
}

/** @param {Kernel} kernel */
function kernelHelp(kernel) {
  /** @param {cm.EditorView} view */
  const accept = (view) => cm.acceptCompletion(view) || (cm.moveCompletionSelection(true)(view) && cm.acceptCompletion(view));
  /** @param {cm.EditorView} view @param {Tooltip | null} tooltip */
  const show = (view, tooltip) => (view.dispatch({ effects: setHelp.of(tooltip) }), true);
  return [
    help,
    // Nothing is selected at first, so Enter still starts a new line.
    cm.autocompletion({ override: [(context) => complete(kernel, context)], selectOnOpen: false, icons: false, interactionDelay: 0 }),
    cm.hoverTooltip((view, pos) => (kernel.state === 'idle' && view.state.wordAt(pos) ? inspect(kernel, view, pos) : null), { hoverTime: 700 }),
    cm.closeBrackets(),
    cm.EditorView.domEventHandlers({ blur: (_, view) => void (view.state.field(help) && show(view, null)) }),
    cm.keymap.of([
      ...cm.closeBracketsKeymap,
      { key: 'Tab', run: (view) => accept(view) || (followsText(view) && cm.startCompletion(view)) },
      { key: 'Shift-Tab', run: (view) => followsText(view) && Boolean(inspect(kernel, view, view.state.selection.main.head).then((found) => show(view, found))) },
      { key: 'Escape', run: (view) => Boolean(view.state.field(help)) && show(view, null) },
    ]),
  ];
}

/**
 * @typedef {object} EditorOptions
 * @property {string} label
 * @property {cm.Language} [language]
 * @property {Kernel} [kernel] Given for code.
 * @property {() => void} changed
 * @property {(step: 1 | -1) => void} leave The cursor has run off the top or the bottom.
 */

export class Editor {
  #numbers = new cm.Compartment();
  #marked = false;

  /** @param {string} text @param {EditorOptions} options */
  constructor(text, { label, language, kernel, changed, leave }) {
    /** @param {1 | -1} step @returns {(view: cm.EditorView) => boolean} */
    const runOff = (step) => (view) => {
      const { main } = view.state.selection;
      const atEdge = main.empty && view.coordsAtPos(main.head)?.top === view.coordsAtPos(step < 0 ? 0 : view.state.doc.length)?.top;
      if (atEdge) leave(step);
      return atEdge;
    };
    this.view = new cm.EditorView({
      doc: text,
      extensions: [
        kernel ? kernelHelp(kernel) : cm.EditorView.lineWrapping,
        language ?? [],
        this.#numbers.of([]),
        cm.syntaxHighlighting(colours),
        cm.history(),
        cm.drawSelection(),
        cm.bracketMatching(),
        cm.highlightSelectionMatches(),
        cm.EditorState.allowMultipleSelections.of(true),
        // Enter gets in and Escape gets out; were it a stop for Tab, it would be a trap.
        cm.EditorView.contentAttributes.of({ 'aria-label': label, tabindex: '-1' }),
        cm.keymap.of([
          { key: 'ArrowUp', run: runOff(-1) },
          { key: 'ArrowDown', run: runOff(1) },
          { key: 'Tab', run: cm.indentMore, shift: cm.indentLess },
          { key: 'Mod-d', run: cm.selectNextOccurrence, preventDefault: true },
          ...cm.historyKeymap,
          ...cm.defaultKeymap,
        ]),
        cm.EditorView.updateListener.of(({ docChanged }) => docChanged && changed()),
      ],
    });
  }

  get text() {
    return this.view.state.doc.toString();
  }

  get cursor() {
    return this.view.state.selection.main.head;
  }

  /** @param {string} text */
  insert(text) {
    this.view.dispatch(this.view.state.replaceSelection(text));
    this.view.focus();
  }

  /** @param {number} pos */
  moveTo(pos) {
    this.view.dispatch({ selection: { anchor: Math.min(pos, this.view.state.doc.length) }, scrollIntoView: true });
  }

  toggleLineNumbers() {
    const shown = /** @type {unknown[]} */ (this.#numbers.get(this.view.state)).length > 0;
    this.view.dispatch({ effects: this.#numbers.reconfigure(shown ? [] : [cm.lineNumbers()]) });
  }

  /** Underlines from start to end, in code points. @param {number} start @param {number} end @param {string} message */
  markError(start, end, message) {
    this.#marked = true;
    const [from, to] = [start, Math.max(start, end)].map((points) => toUnits(this.text, points));
    this.view.dispatch(cm.setDiagnostics(this.view.state, [{ from, to, severity: 'error', message }]));
  }

  clearError() {
    if (this.#marked) this.view.dispatch(cm.setDiagnostics(this.view.state, []));
    this.#marked = false;
  }
}
