// What can be done to a notebook, under Jupyter's shortcuts.
import { basename } from './api.js';
import { downloadText } from './dom.js';

/** @param {import('./notebook.js').Notebook} notebook @returns {Command[]} */
export function notebookCommands(notebook) {
  const { cells, kernel } = notebook;
  /** @type {Command[]} */
  const anywhere = [
    { label: 'Run the cell and advance', keys: ['Shift+Enter'], run: () => notebook.runAndAdvance(false) },
    { label: 'Run the cell', keys: ['Mod+Enter'], run: () => notebook.run(cells.selected) },
    { label: 'Run the cell and add one below', keys: ['Alt+Enter'], run: () => notebook.runAndAdvance(true) },
    { label: 'Run all cells', run: () => notebook.run(cells.all) },
    { label: 'Run the cells above', run: () => notebook.run(cells.all.slice(0, cells.index)) },
    { label: 'Run this cell and those below', run: () => notebook.run(cells.all.slice(cells.index)) },
    { label: 'Restart the kernel and run all cells', run: () => notebook.restart(true) },
    { label: 'Change the kernel', run: () => notebook.chooseKernel() },
    { label: 'Shut down the kernel', run: () => kernel.shutdown() },
    { label: 'Save, and make a checkpoint', keys: ['Mod+S'], run: () => notebook.saveWithCheckpoint() },
    { label: 'Revert to the checkpoint', run: () => notebook.revert() },
    { label: 'Download the notebook', run: () => downloadNotebook(notebook) },
    { label: "Clear the cell's output", run: () => cells.selected.forEach((cell) => cell.reset()) },
    { label: 'Clear all outputs', run: () => cells.all.forEach((cell) => cell.reset()) },
    { label: "Edit the cell's tags", run: () => notebook.editTags() },
    { label: 'Split the cell at the cursor', keys: ['Mod+Shift+-'], run: () => cells.split() },
  ];
  /** @type {Command[]} */
  const onCell = [
    { label: 'Interrupt the kernel', keys: ['I I'], run: () => kernel.interrupt() },
    { label: 'Restart the kernel', keys: ['0 0'], run: () => notebook.restart(false) },
    { label: 'Edit the cell', keys: ['Enter'], run: () => cells.active?.edit() },
    { label: 'Add a cell above', keys: ['A'], run: () => cells.insertBeside(0) },
    { label: 'Add a cell below', keys: ['B'], run: () => cells.insertBeside(1) },
    { label: 'Delete the cell', keys: ['D D'], run: () => cells.remove() },
    { label: 'Undo a change to the cells', keys: ['Z', 'Mod+Z'], run: () => cells.undo() },
    { label: 'Redo a change to the cells', keys: ['Shift+Z', 'Mod+Shift+Z'], run: () => cells.redo() },
    { label: 'Cut the cell', keys: ['X'], run: () => (cells.copy(), cells.remove()) },
    { label: 'Copy the cell', keys: ['C'], run: () => cells.copy() },
    { label: 'Paste below', keys: ['V'], run: () => cells.paste(1) },
    { label: 'Paste above', keys: ['Shift+V'], run: () => cells.paste(0) },
    { label: 'Move the cell up', keys: ['Mod+Shift+ArrowUp'], run: () => cells.move(-1) },
    { label: 'Move the cell down', keys: ['Mod+Shift+ArrowDown'], run: () => cells.move(1) },
    { label: 'Merge cells', keys: ['Shift+M'], run: () => cells.merge() },
    { label: 'Change the cell to code', keys: ['Y'], run: () => cells.convert('code') },
    { label: 'Change the cell to Markdown', keys: ['M'], run: () => cells.convert('markdown') },
    { label: 'Change the cell to raw text', keys: ['R'], run: () => cells.convert('raw') },
    { label: 'Hide or show the output', keys: ['O'], run: () => cells.selected.forEach(({ element }) => element.classList.toggle('folded')) },
    { label: 'Hide or show line numbers', keys: ['L'], run: () => cells.selected.forEach(({ editor }) => editor.toggleLineNumbers()) },
    { label: 'Select the cell above', keys: ['K', 'ArrowUp'], run: () => cells.select(cells.index - 1) },
    { label: 'Select the cell below', keys: ['J', 'ArrowDown'], run: () => cells.select(cells.index + 1) },
    { label: 'Extend the selection up', keys: ['Shift+K', 'Shift+ArrowUp'], run: () => cells.select(cells.index - 1, true) },
    { label: 'Extend the selection down', keys: ['Shift+J', 'Shift+ArrowDown'], run: () => cells.select(cells.index + 1, true) },
    { label: 'Select all cells', keys: ['Mod+A'], run: () => cells.selectAll() },
  ];
  return [...anywhere, ...onCell.map((command) => ({ ...command, onCell: true }))];
}

/** Downloads what is on the screen, which works even when saving does not. @param {import('./notebook.js').Notebook} notebook */
export function downloadNotebook(notebook) {
  downloadText(`${JSON.stringify(notebook, null, 1)}\n`, basename(notebook.file.path));
}
