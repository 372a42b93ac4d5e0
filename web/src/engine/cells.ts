// Small patterns as lists of cells, for the tour.

import { Pattern } from "#game";

import type { Cell } from "./protocol";
import { useAndFree } from "./wasm";

/** The live cells some generations after these, or after a built-in pattern. */
export function cellsAfter(start: Cell[] | string, generations: number): Cell[] {
  if (start.length === 0) return [];
  // Life 1.06 is one line of coordinates for each cell.
  const source =
    typeof start === "string"
      ? start
      : ["#Life 1.06", ...start.map((it) => it.join(" "))].join("\n");
  const later = useAndFree(Pattern.parse(source), (pattern) => pattern.advance(generations));
  const text = useAndFree(later, (pattern) => pattern.text("lif"));
  return [...text.matchAll(/^(-?\d+) (-?\d+)$/gm)].map(([, x, y]) => [Number(x), Number(y)]);
}
