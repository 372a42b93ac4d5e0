// What the tour says and asks. The engine gives every answer.

import { session } from "../engine/client";
import type { Cell } from "../engine/protocol";
import { follow } from "../opening";
import { Grid } from "./grid";

/** What a lesson may do on its page. Once the reader has left the page, none of it shows. */
export interface LessonPage {
  readonly isOpen: boolean;
  showGrid(grid: Grid): void;
  addButton(label: string, press: (button: HTMLElement) => unknown): void;
  /** Says how the reader is doing, and whether the task is done. */
  say(verdict: string, isDone?: boolean): void;
  /** Shows the cause if some work fails. */
  report(work: Promise<unknown>): void;
  /** Ends the tour once some work is done. */
  finishWith(work: Promise<unknown>): void;
}

export interface Lesson {
  title: string;
  task: string;
  start(page: LessonPage): void;
}

const GLIDER = cellsOf(["", "..O", "...O", ".OOO"]);
const GLIDER_PERIOD = 4;
const BLOCK = cellsOf(["", "", "..OO", "..OO"]);

export const LESSONS: Lesson[] = [
  prediction(
    "Each square is a cell, alive or dead, with eight neighbours. A live cell lives on only if two " +
      "or three of them are alive. What will the ringed cell be next?",
    ["", ".O", "..O", "..OO"],
    "It has three live neighbours, so it lives on.",
  ),
  prediction(
    "With fewer than two live neighbours a cell dies, and with more than three it dies too. " +
      "What will this one be?",
    ["", ".O.O", "..OO", ".O"],
    "It has four live neighbours, so it dies of overcrowding.",
  ),
  prediction(
    "The last rule: a dead cell comes to life if exactly three of its neighbours are alive. " +
      "What will this one be?",
    ["", ".OO", "", "...O"],
    "It has three live neighbours, so it comes to life. Now you know all the rules.",
  ),
  {
    title: "Make a still life",
    task:
      "All the cells follow those rules at once, and each turn is a generation. Draw a shape that " +
      "never changes. A cross marks a cell that would die, and a dot one that would be born.",
    start: startStillLife,
  },
  {
    title: "Make a glider",
    task: "No rule says anything about moving. Fill in the five outlined cells, and run them.",
    start: startGlider,
  },
  {
    title: "Watch a gun",
    task:
      "John Conway offered $50 for a pattern that grows for ever. Bill Gosper's group won it in " +
      "1970 with these 36 cells.",
    start: startGun,
  },
];

function prediction(task: string, rows: string[], reason: string): Lesson {
  const [alive, asked] = [cellsOf(rows), cellsOf(["", "", "..O"])];
  const neighbour = cellsOf(["", ".OOO", ".O.O", ".OOO"]);
  const start = (page: LessonPage) => {
    const state = without(asked, alive).length > 0 ? "dead" : "live";
    const grid = new Grid(
      5,
      5,
      `A ${state} cell with ${without(alive, asked).length} live neighbours`,
    );
    grid.show({ alive, asked, neighbour });
    page.showGrid(grid);
    const answer = async (saysAlive: boolean) => {
      const isAlive = without(asked, await session.cellsAfter(alive, 1)).length === 0;
      grid.show({ alive: [...without(alive, asked), ...(isAlive ? asked : [])], asked, neighbour });
      page.say(`${saysAlive === isAlive ? "Right." : "Not quite."} ${reason}`, true);
    };
    page.addButton("Alive", () => answer(true));
    page.addButton("Dead", () => answer(false));
  };
  return { title: "Predict a cell", task, start };
}

function startStillLife(page: LessonPage): void {
  let [alive, outlined]: [Cell[], Cell[]] = [[], []];
  const judge = async () => {
    const next = await session.cellsAfter(alive, 1);
    const [dying, born] = [without(alive, next), without(next, alive)];
    grid.show({ alive, dying, born, outlined });
    if (alive.length === 0) page.say("Choose some cells.");
    else if (isSame(alive, next)) page.say("That is a still life. It will stay for ever.", true);
    else page.say(`${dying.length} would die, and ${born.length} would be born.`);
  };
  const grid = new Grid(6, 6, "Cells to draw on", (cell) => {
    alive = toggled(alive, cell);
    page.report(judge());
  });
  page.showGrid(grid);
  page.addButton("Show me one", () => {
    [alive, outlined] = [[], BLOCK];
    return judge();
  });
  page.report(judge());
}

function startGlider(page: LessonPage): void {
  let alive: Cell[] = [];
  const judge = async () => {
    grid.show({ alive, outlined: GLIDER });
    const missing = without(GLIDER, alive).length;
    if (await isGlider(alive)) page.say("That is a glider. Run it.");
    else page.say(missing > 0 ? `${missing} to go.` : "Now take the others away.");
  };
  const grid = new Grid(8, 8, "Cells to draw on", (cell) => {
    player.stop();
    alive = toggled(alive, cell);
    page.report(judge());
  });
  const player = addPlayer(page, 250, async (tick) => {
    // It starts again before it leaves the grid.
    grid.show({ alive: await session.cellsAfter(alive, tick % (4 * GLIDER_PERIOD + 1)) });
    if (tick > 0) return;
    const verdict = "Every four generations it has the same shape, one cell further on.";
    if (await isGlider(alive)) page.say(verdict, true);
    else page.say("That is not a glider. Fill in the outlined cells, and no others.");
  });
  page.showGrid(grid);
  page.report(judge());
}

function startGun(page: LessonPage): void {
  const grid = new Grid(38, 24, "The Gosper glider gun");
  const showGeneration = async (generation: number) => {
    const cells = await session.cellsAfter("gosper-gun", generation);
    grid.show({ alive: cells.map(([x, y]) => [x + 1, y + 1]) });
    if (generation === 30) page.say("It fires a glider every 30 generations, without end.", true);
  };
  page.showGrid(grid);
  addPlayer(page, 70, showGeneration);
  page.addButton("Open it on the board", () => page.finishWith(follow("pattern=gosper-gun&play")));
  page.report(showGeneration(0));
}

/** Adds a button that starts and stops calling `showTick` with 0, 1, 2 and so on. */
function addPlayer(
  page: LessonPage,
  milliseconds: number,
  showTick: (tick: number) => Promise<void>,
) {
  let running: { button: HTMLElement } | undefined;
  const stop = () => {
    if (running) running.button.textContent = "Run";
    running = undefined;
  };
  page.addButton("Run", async (button) => {
    if (running) {
      stop();
      return;
    }
    const run = (running = { button });
    button.textContent = "Stop";
    for (let tick = 0; running === run && page.isOpen; tick++) {
      await showTick(tick);
      await new Promise((resolve) => setTimeout(resolve, milliseconds));
    }
  });
  return { stop };
}

/** Whether five cells come back one step along a diagonal, in whichever phase and direction. */
async function isGlider(cells: Cell[]): Promise<boolean> {
  const later = await session.cellsAfter(cells, GLIDER_PERIOD);
  const moved = (dx: number, dy: number) => cells.map(([x, y]): Cell => [x + dx, y + dy]);
  const steps = [-1, 1].flatMap((dx) => [moved(dx, -1), moved(dx, 1)]);
  return cells.length === GLIDER.length && steps.some((step) => isSame(step, later));
}

function cellsOf(rows: string[]): Cell[] {
  return rows.flatMap((row, y) => [...row.matchAll(/O/g)].map(({ index }): Cell => [index, y]));
}

function without(cells: Cell[], others: Cell[]): Cell[] {
  return cells.filter(([x, y]) => !others.some((other) => other[0] === x && other[1] === y));
}

function isSame(cells: Cell[], others: Cell[]): boolean {
  return cells.length === others.length && without(cells, others).length === 0;
}

function toggled(cells: Cell[], cell: Cell): Cell[] {
  return [...without(cells, [cell]), ...without([cell], cells)];
}
