// Everything that the UI takes from libraries. `make ui-bundle` turns it into static/lib/bundle.js.
export { Compartment, EditorState, StateEffect, StateField } from '@codemirror/state';
export { EditorView, drawSelection, hoverTooltip, keymap, lineNumbers, showTooltip } from '@codemirror/view';
export { defaultKeymap, history, historyKeymap, indentLess, indentMore } from '@codemirror/commands';
export { HighlightStyle, Language, StreamLanguage, bracketMatching, defineLanguageFacet, syntaxHighlighting } from '@codemirror/language';
export {
  acceptCompletion, autocompletion, closeBrackets, closeBracketsKeymap, moveCompletionSelection, startCompletion,
} from '@codemirror/autocomplete';
export { setDiagnostics } from '@codemirror/lint';
export { highlightSelectionMatches, selectNextOccurrence } from '@codemirror/search';
export { highlightCode, tags } from '@lezer/highlight';
export { parser as markdownParser } from '@lezer/markdown';
export { default as Anser } from 'anser';
export { default as DOMPurify } from 'dompurify';
export { marked } from 'marked';
export { createElement as createIcon } from 'lucide';

import {
  ArrowDown, ArrowUp, BookOpen, ChevronRight, CircleStop, Cloud, Command, Database, Download, Ellipsis, FastForward, File,
  Folder, FolderPlus, ListTree, PanelLeft, Play, Plus, RotateCcw, SunMoon, Table2, Trash2, TriangleAlert, Type, Upload,
} from 'lucide';

export const icons = {
  ArrowDown, ArrowUp, BookOpen, ChevronRight, CircleStop, Cloud, Command, Database, Download, Ellipsis, FastForward, File,
  Folder, FolderPlus, ListTree, PanelLeft, Play, Plus, RotateCcw, SunMoon, Table2, Trash2, TriangleAlert, Type, Upload,
};
