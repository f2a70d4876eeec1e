// Matches key presses to commands.

const sequenceTimeout = 1000;

/** @param {KeyboardEvent} event */
function chordOf({ key, code, ctrlKey, metaKey, altKey, shiftKey }) {
  const name = code === 'Minus' ? '-' : key.length === 1 ? key.toUpperCase() : key;
  return [(ctrlKey || metaKey) && 'Mod', altKey && 'Alt', shiftKey && 'Shift', name].filter(Boolean).join('+');
}

/** @param {() => Command[]} commands Those that apply now. */
export function listenForShortcuts(commands) {
  let previous = { chord: '', at: 0 };
  // Capturing gets Shift+Enter and its like before the editor does.
  document.addEventListener('keydown', (event) => {
    const target = /** @type {Element} */ (event.target);
    if (event.isComposing || !event.key || target.closest('dialog, .stdin')) return;
    const onCell = target.matches('section.cell, main, body');
    const chord = chordOf(event);
    const sequence = event.timeStamp - previous.at < sequenceTimeout && !event.repeat ? `${previous.chord} ${chord}` : '';
    const command = commands().find(({ keys, onCell: needsCell }) => (onCell || !needsCell) && keys?.some((key) => key === chord || key === sequence));
    previous = { chord: onCell && !command ? chord : '', at: event.timeStamp };
    if (!command) return;
    event.preventDefault();
    event.stopPropagation();
    command.run();
  }, { capture: true });
}
