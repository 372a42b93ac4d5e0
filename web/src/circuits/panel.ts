// The Circuits panel: coordinates, and buttons for the editor's actions on parts of the board.

import type { Status } from "lidka";

import { focusBoard } from "../board";
import { Dialog } from "../dialogs/dialog";
import { find, findAll, setText } from "../dom";
import { session } from "../engine/client";
import type { Frame } from "../engine/protocol";
import { attempt } from "../notices";
import { Wait } from "../waits";
import { keepSearching } from "./search";

const panel = find("#circuits");
const goTo = new Dialog("cell");
let advancing: Wait | undefined;
/** The choices that only the panel shows, as they last were. */
let choices: string | undefined;

goTo.onSubmit(() => goTo.finishWith(session.goToCell(goTo.field("cell").value)));
// The arrows and Enter then move and place the stamp, whichever button opened the dialog.
goTo.element.addEventListener("close", () => focusBoard(false));

export function showGoToCell(): void {
  goTo.field("cell").value = "";
  goTo.show();
}

export function toggleCircuits(): void {
  setOpen(panel.hidden);
}

function setOpen(isOpen: boolean): void {
  panel.hidden = !isOpen;
  find("#menu [data-command=circuits]").ariaPressed = String(isOpen);
}

export function showCircuits({ status, searchId }: Frame): void {
  keepSearching(searchId);
  showAdvancing(status.isAdvancing);
  openOnNewChoice(status);

  const { hasSelection, hasStamp, pasteMode, trails } = status;
  setText("#position", status.position || "Go to a cell");
  setText("#paste-mode", pasteMode);
  setText("#clip [data-command=confirm]", pasteMode === "OR" ? "Place" : `Place: ${pasteMode}`);
  setText("#population-label", trails === undefined ? "Population" : "Live cells");
  const facts = [status.outlineSummary, trails && `${trails} in trails`];
  setText("#circuits-facts", facts.filter(Boolean).join(" · "));

  panel.classList.toggle("has-stamp", hasStamp);
  for (const button of findAll("#circuits .for-selection")) {
    button.toggleAttribute("disabled", !hasSelection);
  }
  button("outline-copies").disabled = !hasSelection && !status.outlinesCopies;
  button("outline-copies").ariaPressed = String(status.outlinesCopies);
  button("outline-objects").ariaPressed = String(status.outlinesObjects);
  button("toggle-history").ariaPressed = String(trails !== undefined);
}

function button(command: string): HTMLButtonElement {
  return find(`[data-command=${command}]`, HTMLButtonElement, panel);
}

/** Opens the panel when a key changes a setting that only the panel shows. */
function openOnNewChoice({ pasteMode, outlinesObjects, outlinesCopies }: Status): void {
  const chosen = [pasteMode, outlinesObjects, outlinesCopies].join();
  if (choices !== undefined && chosen !== choices) setOpen(true);
  choices = chosen;
}

function showAdvancing(isAdvancing: boolean): void {
  if (isAdvancing === (advancing !== undefined)) return;
  advancing?.end();
  advancing = isAdvancing ? new Wait("Advancing", () => attempt(session.pause())) : undefined;
}
