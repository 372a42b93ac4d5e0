// The keyboard: the editor's own table of keys, less what a browser needs for itself.

import type { Binding } from "lidka";

import { board, focusBoard } from "./board";
import { type Command, run } from "./commands";
import { isInDialog } from "./dom";

const PAGE_KEYS: [string, Command][] = [
  ["w", "why"],
  ["Control+c", "copy"],
  ["Control+Z", "redo"],
];
/** Reload and history; and paste, which arrives as an event of its own. */
const BROWSER_KEYS = ["Control+r", "Control+h", "Control+v"];
/** While a button has the focus, these press it or leave it. On the board they are the editor's. */
const CONTROL_KEYS = ["Enter", " ", "Tab", "Shift+Tab"];

export function listenToKeys(bindings: Binding[]): void {
  const commands = new Map<string, Command>([...PAGE_KEYS, ...bindings.flatMap((it) => it.keys)]);
  for (const key of BROWSER_KEYS) commands.delete(key);

  // Tab steps only once another key has been used on the board, so that nobody is trapped there.
  let doesTabStep = false;
  board.addEventListener("blur", () => (doesTabStep = false));

  document.addEventListener("keydown", (event) => {
    const key = nameOf(event);
    const [command, isOnBoard] = [commands.get(key), event.target === board];
    if (!command || isInDialog() || board.inert) return;
    if (event.key === "Tab" && !doesTabStep) return;
    if (CONTROL_KEYS.includes(key) && !isOnBoard && event.target !== document.body) return;
    if (key === "Control+c" && getSelection()?.isCollapsed === false) return;
    // Otherwise the next Enter would press the button that was last used, which may be Clear.
    if (key !== "Escape" && event.target instanceof HTMLButtonElement) focusBoard(true);
    doesTabStep = document.activeElement === board && key !== "Escape";
    event.preventDefault();
    run(command);
  });
}

/** A key as the editor's table names it. */
function nameOf(event: KeyboardEvent): string {
  // Many layouts type brackets with AltGr or Option, which are then no modifiers.
  const isTyped = event.altKey && /^[^\w\s]$/.test(event.key);
  if (isTyped || event.getModifierState("AltGraph")) return event.key;
  if (event.altKey) return "";
  if (event.ctrlKey || event.metaKey) {
    return `Control+${event.shiftKey ? event.key.toUpperCase() : event.key.toLowerCase()}`;
  }
  return event.shiftKey && event.key.length > 1 ? `Shift+${event.key}` : event.key;
}
