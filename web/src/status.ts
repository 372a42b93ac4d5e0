// Everything around the board that follows the game: its figures, buttons and panels.

import type { Graph, Status } from "lidka";

import { board } from "./board";
import { find, findAll, make, setText } from "./dom";
import { session } from "./engine/client";
import type { Frame } from "./engine/protocol";
import { attempt, showSaveProblem } from "./notices";
import { Wait } from "./waits";

/** The state of the game in the last frame. */
export let status: Status | undefined;

let jump: { goal: string; wait: Wait } | undefined;
let shownColours = "";

/** A rule without its grid, and the grid. */
export function splitRule(rule: string): [rule: string, grid: string] {
  const [name = "", grid = ""] = rule.split(":");
  return [name, grid];
}

export function isConwaysRule(rule: string): boolean {
  return splitRule(rule)[0] === "B3/S23";
}

export function showStatus(frame: Frame): void {
  status = frame.status;
  for (const figure of ["generation", "population", "speed", "scale"] as const) {
    setText(`#${figure}`, status[figure]);
  }
  setText("#rule", status.ruleName);
  find("#rule-chip").title = status.rule;
  setText("#grid", status.boardName);
  setText("#name", frame.name ?? "Untitled");
  setText("#play-label", status.isRunning ? "Pause" : "Play");
  find("#play").classList.toggle("is-running", status.isRunning);
  find("[data-command=follow]").ariaPressed = String(status.isFollowing);
  find("#paste").hidden = !status.canPaste;
  find("#clip").hidden = !status.hasSelection && !status.hasStamp;
  find("#clip").classList.toggle("has-stamp", status.hasStamp);
  board.classList.toggle("can-draw", status.canDraw);
  if (!status.isRunning && !status.goal) {
    setText("#announcement", `Generation ${status.generation}, population ${status.population}`);
  }
  showSaveProblem(frame.saveProblem);
  showJump(status);
  showStates(frame.colours, status.drawingState);
  showWhy(frame.why, status);
  if (frame.graph) showGraph(frame.graph);
}

/** Shows a jump in progress. The steps of a running game are left out, as they would flicker. */
function showJump(status: Status): void {
  const goal = status.isRunning ? undefined : status.goal;
  if (goal === jump?.goal) return;
  jump?.wait.end();
  const cancel = () => attempt(session.pause());
  jump = goal ? { goal, wait: new Wait(`Running to generation ${goal}`, cancel) } : undefined;
}

function showStates(colours: string[], drawingState: number): void {
  const states = find("#states");
  if (colours.join() !== shownColours) {
    shownColours = colours.join();
    states.hidden = colours.length <= 2;
    states.replaceChildren(...colours.map(swatch).slice(1));
  }
  findAll("#states button").forEach((button, index) => {
    button.ariaPressed = String(index + 1 === drawingState);
  });
}

function swatch(colour: string, state: number): HTMLElement {
  const button = make("button", make("span"));
  button.ariaLabel = button.title = `State ${state}`;
  button.style.setProperty("--swatch", colour);
  button.onclick = () => attempt(session.setDrawingState(state));
  return button;
}

function showWhy(why: Frame["why"], { canDraw, rule }: Status): void {
  const prompt = canDraw ? "Point at a cell." : "Zoom in until you can point at a cell.";
  setText("#why-sentence", why?.sentence ?? prompt);
  find("#why-laws").hidden = !isConwaysRule(rule);
  for (const law of findAll("#why-laws li")) law.ariaCurrent = String(law.dataset.law === why?.law);
}

function showGraph({ points, first, last, caption }: Graph): void {
  const line = points.map(([x, y]) => `${x.toFixed(4)},${(1 - y).toFixed(4)}`).join(" ");
  find("#graph-line", SVGElement).setAttribute("points", line);
  find("#graph-area", SVGElement).setAttribute(
    "points",
    `0,1 ${line} ${points.at(-1)?.[0] ?? 0},1`,
  );
  setText("#graph-first", first);
  setText("#graph-last", last);
  setText("#graph-caption", caption);
}
