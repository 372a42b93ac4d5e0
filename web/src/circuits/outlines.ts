// Paints the boxes around what a search found, and their names, over the board.

import type { Scene } from "lidka";

/** In the editor's pixels. */
const LETTER_HEIGHT = 11;
const GAP = 2;
/** The names of more objects than this would hide the cells. */
const MOST_NAMED = 300;

/** `placing` takes columns and rows to the screen's pixels. */
export function paintOutlines(
  context: OffscreenCanvasRenderingContext2D,
  scene: Scene,
  placing: DOMMatrix,
  density: number,
): void {
  const margin = GAP / scene.pitch;
  const outlines = scene.outlines.map(([[left, top, width, height], label, colour]) => {
    const box = new DOMRect(left - margin, top - margin, width + 2 * margin, height + 2 * margin);
    const { p1, p2, p3, p4 } = DOMQuad.fromRect(box);
    const corners = [p1, p2, p3, p4].map((corner) => placing.transformPoint(corner));
    return { corners, bounds: new DOMQuad(...corners).getBounds(), label, colour };
  });
  context.lineJoin = "round";
  context.lineWidth = 1.5 * density;
  for (const { corners, colour } of outlines) {
    context.beginPath();
    for (const { x, y } of corners) context.lineTo(x, y);
    context.closePath();
    context.strokeStyle = colour;
    context.stroke();
  }
  if (outlines.length > MOST_NAMED) return;

  // A name is left out where it would hide another, or another object.
  const taken = outlines.map(({ bounds }) => bounds);
  const line = (LETTER_HEIGHT + GAP) * density;
  context.font = `600 ${LETTER_HEIGHT * density}px system-ui, sans-serif`;
  context.textBaseline = "top";
  context.strokeStyle = scene.ground;
  context.lineWidth = 3 * density;
  for (const { bounds, label, colour } of outlines) {
    const width = context.measureText(label).width + GAP * density;
    const place = new DOMRect(bounds.x, bounds.y - line, width, line - 1);
    if (!label || taken.some((other) => overlap(place, other))) continue;
    taken.push(place);
    context.fillStyle = colour;
    context.strokeText(label, place.x, place.y);
    context.fillText(label, place.x, place.y);
  }
}

function overlap(one: DOMRect, other: DOMRect): boolean {
  const isBeside = one.right <= other.left || other.right <= one.left;
  return !isBeside && one.bottom > other.top && other.bottom > one.top;
}
