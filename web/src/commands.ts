// What each button and key does. A command that the page has no handler for is the editor's.

import type { Action, KeyRequest } from "lidka";

import { display, focusBoard, setDisplay } from "./board";
import { showGoToCell, toggleCircuits } from "./circuits/panel";
import { copy } from "./clipboard";
import { showExport } from "./dialogs/export";
import { showAbout, showHelp } from "./dialogs/help";
import { showLibrary } from "./dialogs/library";
import { showOpen } from "./dialogs/open";
import { showGoTo, showRule } from "./dialogs/settings";
import { showShare } from "./dialogs/share";
import { find, findAll, isInDialog } from "./dom";
import { session } from "./engine/client";
import { closeIdentity, identify } from "./identify";
import { attempt, dismiss, dismissError, noteResult } from "./notices";
import { toggleTheme } from "./theme";
import { chooseTool, type Tool, tool } from "./tools";

type PageCommand = "about" | "circuits" | "grid" | "share" | "theme" | "tour" | "why";
export type Command = Action | KeyRequest | PageCommand;

/** The editor's actions to which the page adds something. */
type Extended = "cancel" | "copy" | "cut";

const handlers: Record<KeyRequest | PageCommand | Extended, () => unknown> = {
  about: showAbout,
  cancel: () => closeIdentity() || session.perform("cancel"),
  circuits: toggleCircuits,
  copy: () => copy("copy"),
  cut: () => copy("cut"),
  "go-to": showGoTo,
  "go-to-cell": showGoToCell,
  graph: toggleGraph,
  grid: () => showRule("edges"),
  help: showHelp,
  identify,
  library: showLibrary,
  open: showOpen,
  random: () => noteResult(session.loadRandom()),
  rule: () => showRule("rule"),
  save: showExport,
  share: showShare,
  theme: toggleTheme,
  tour: async () => (await import("./tour/tour")).showTour(),
  why: () => chooseTool(tool === "why" ? "draw" : "why"),
};

export function run(command: Command): void {
  // A note about a stamp still holds while the stamp is moved and turned.
  if (/^(move|rotate|flip|zoom)-/.test(command)) dismissError();
  else dismiss();
  attempt(runCommand(command));
}

async function runCommand(command: Command): Promise<void> {
  await (isHandled(command) ? handlers[command]() : session.perform(command));
}

function isHandled(command: Command): command is keyof typeof handlers {
  return command in handlers;
}

function toggleGraph(): void {
  setDisplay({ showsGraph: !display.showsGraph });
  find("#graph").hidden = !display.showsGraph;
  find("#menu [data-command=graph]").ariaPressed = String(display.showsGraph);
}

export function listenToButtons(): void {
  const menu = find("#menu");
  document.addEventListener("click", (event) => {
    const button = event.target instanceof Element ? event.target.closest("button") : null;
    if (!button || button.popoverTargetElement) return;
    if (menu.matches(":popover-open")) menu.hidePopover();
    // After a click, keys go on meaning what they do on the board. A key has no `detail`.
    if (event.detail > 0 && !isInDialog()) focusBoard(false);
    if (button.dataset.command) run(button.dataset.command as Command);
    if (button.dataset.tool) chooseTool(button.dataset.tool as Tool);
  });
  for (const button of findAll("button[aria-label], button.bare")) {
    button.title ||= button.ariaLabel ?? button.textContent.trim();
  }
}
