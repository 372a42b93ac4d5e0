// The board: shows the worker's pictures, and moves the last one at once on a pan or a zoom, so
// that the view follows the hand however busy the engine is.

import { find } from "./dom";
import { session } from "./engine/client";
import type { Display, Frame, Pixel } from "./engine/protocol";
import { Labels } from "./labels";
import { attempt } from "./notices";
import { measure, pixelIn, showBitmap, unitOf } from "./surface";
import { currentTheme } from "./theme";

export const board = find("#board");
const canvas = find("canvas", HTMLCanvasElement, board);
const labels = new Labels();
board.append(labels.layer, labels.message);

export const display: Display = {
  ...measure(board),
  theme: currentTheme(),
  showsGraph: false,
  asked: undefined,
};

let isLive = false;
let lastMove = 0;
/** The moves that the picture on show does not yet take into account. */
let pending: { move: number; matrix: DOMMatrix }[] = [];
/** The part of a pinch that falls short of a doubling. */
let stretch = new DOMMatrix();

export function setDisplay(changes: Partial<Display>): void {
  Object.assign(display, changes);
  if (isLive) attempt(session.show(display));
}

/** Changes of the display are sent to the game only while it is live, which is once it has started. */
export function setLive(live: boolean): void {
  [isLive, pending] = [live, []];
  setDisplay(measure(board));
}

/** Sends the keys to the board, and says so with a ring unless a pointer asked for it. */
export function focusBoard(focusVisible: boolean): void {
  board.focus({ focusVisible, preventScroll: true } as FocusOptions);
}

export function pixelOf(point: { clientX: number; clientY: number }): Pixel {
  return pixelIn(board, display, point);
}

/** Drags the plane along. */
export function drag([across, down]: Pixel): void {
  attempt(session.pan(previewMove(new DOMMatrix().translate(across, down)), [-across, -down]));
}

export function zoom(about: Pixel, doublings: number): void {
  attempt(session.zoom(previewMove(scaling(about, 2 ** doublings)), about, doublings));
}

export function setStretch(about: Pixel, factor: number): void {
  stretch = scaling(about, factor);
  placePicture();
}

export function showPicture({ picture, texts, lastMove }: Frame): void {
  showBitmap(canvas, picture);
  labels.show(texts, unitOf(display));
  board.style.background = texts.ground;
  pending = pending.filter(({ move }) => move > lastMove);
  placePicture();
}

function scaling([x, y]: Pixel, factor: number): DOMMatrix {
  return new DOMMatrix().scale(factor, factor, 1, x, y);
}

function previewMove(matrix: DOMMatrix): number {
  pending.push({ move: ++lastMove, matrix });
  placePicture();
  return lastMove;
}

function placePicture(): void {
  const moved = pending.reduce((sum, { matrix }) => matrix.multiply(sum), new DOMMatrix());
  const { a, e, f } = stretch.multiply(moved);
  const transform = `translate(${e * unitOf(display)}px, ${f * unitOf(display)}px) scale(${a})`;
  canvas.style.transform = labels.layer.style.transform = transform;
}

function watchDensity(): void {
  const onChange = () => {
    setDisplay(measure(board));
    watchDensity();
  };
  const query = matchMedia(`(resolution: ${devicePixelRatio}dppx)`);
  query.addEventListener("change", onChange, { once: true });
}

new ResizeObserver(() => setDisplay(measure(board))).observe(board);
watchDensity();
