// A lesson's small board. Its cells are elements, so that fingers, keys and screen readers reach each.

import { make } from "../dom";
import type { Cell } from "../engine/protocol";

/** Each is a class in tour.css, with the words that a screen reader has for it. */
const MARKS = {
  alive: "",
  asked: "",
  neighbour: "",
  dying: ", would die",
  born: ", would be born",
  outlined: ", outlined",
};
const ARROWS: Record<string, Cell | undefined> = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, -1],
  ArrowDown: [0, 1],
};

export type Marks = Partial<Record<keyof typeof MARKS, Cell[]>>;

export class Grid {
  readonly element = make("div");
  private readonly cells: { cell: Cell; element: HTMLElement }[] = [];

  /** With `onPress` its cells are buttons, and otherwise it is a picture. */
  constructor(
    private readonly width: number,
    private readonly height: number,
    label: string,
    private readonly onPress?: (cell: Cell) => void,
  ) {
    this.element.className = "tour-grid";
    this.element.role = onPress ? "group" : "img";
    this.element.ariaLabel = label;
    this.element.style.setProperty("--columns", String(width));
    this.element.style.setProperty("--rows", String(height));
    for (let index = 0; index < width * height; index++) {
      const cell: Cell = [index % width, Math.floor(index / width)];
      this.cells.push({ cell, element: onPress ? this.button(cell) : make("span") });
    }
    this.element.append(...this.cells.map(({ element }) => element));
    if (onPress) this.makeTabStop([1, 1]);
  }

  show(marks: Marks): void {
    const places = Object.entries(marks).map(([mark, cells]) => ({
      mark: mark as keyof Marks,
      keys: new Set(cells.map(String)),
    }));
    for (const { cell, element } of this.cells) {
      const own = places.filter(({ keys }) => keys.has(String(cell))).map(({ mark }) => mark);
      element.className = own.join(" ");
      if (!this.onPress) continue;
      const words = own.map((mark) => MARKS[mark]).join("");
      element.ariaLabel = `Row ${cell[1] + 1}, column ${cell[0] + 1}${words}`;
      element.ariaPressed = String(own.includes("alive"));
    }
  }

  private button(cell: Cell): HTMLElement {
    const button = make("button");
    button.onclick = () => {
      this.makeTabStop(cell);
      this.onPress?.(cell);
    };
    button.onkeydown = (event) => {
      const step = ARROWS[event.key];
      if (!step) return;
      event.preventDefault();
      const wrapped = (place: number, side: number) => (place + side) % side;
      const x = wrapped(cell[0] + step[0], this.width);
      this.makeTabStop([x, wrapped(cell[1] + step[1], this.height)])?.focus();
    };
    return button;
  }

  /** Tab stops at one cell only, and the arrows reach the others. */
  private makeTabStop([x, y]: Cell): HTMLElement | undefined {
    const chosen = this.cells[y * this.width + x]?.element;
    for (const { element } of this.cells) element.tabIndex = element === chosen ? 0 : -1;
    return chosen;
  }
}
