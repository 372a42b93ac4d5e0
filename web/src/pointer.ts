// The mouse, the pen and fingers on the board.

import type { Gesture } from "lidka";

import { board, display, drag, pixelOf, setDisplay, setStretch, zoom } from "./board";
import { isInDialog } from "./dom";
import { session } from "./engine/client";
import type { Pixel } from "./engine/protocol";
import { attempt, dismiss } from "./notices";
import { status } from "./status";
import { tool } from "./tools";

/** A finger that moves less than this is tapping. */
const TAP_SLOP = 6;
/** A finger's stroke is held back this long, since most pinches have their second finger by then. */
const SECOND_FINGER_MILLISECONDS = 150;
/** A second finger that comes later, but within this time, undoes the stroke. */
const LATE_FINGER_MILLISECONDS = 1000;
/** A mouse that stays still for this long has put its stamp where it is wanted. */
const REST_MILLISECONDS = 500;
/** The scrolling that makes one doubling: a notch of a wheel, or less of a touchpad's pinch. */
const WHEEL_NOTCH = 100;
const PINCH_NOTCH = 40;
const [MIDDLE_BUTTON, RIGHT_BUTTON] = [1, 2];

type Purpose = Gesture | "pan" | "carry";
type Hold =
  | { kind: "undecided"; purpose: Purpose; from: Pixel; path: Pixel[] }
  | { kind: Purpose }
  | { kind: "pinch"; spread: number };

const pointers = new Map<number, Pixel>();
let hold: Hold | undefined;
let pressedAt = 0;
let scrolled = 0;
/** Where the mouse last was with a stamp, and where it last rested with it. */
let carried: { at: Pixel; since: number; rest: Pixel } | undefined;

export function listenToPointers(): void {
  board.addEventListener("pointerdown", onDown);
  board.addEventListener("pointermove", onMove);
  board.addEventListener("pointerup", onUp);
  board.addEventListener("pointercancel", onUp);
  board.addEventListener("pointerleave", onLeave);
  board.addEventListener("wheel", onWheel, { passive: false });
  board.addEventListener("contextmenu", (event) => event.preventDefault());
  // The middle button would also paste on Linux, and start scrolling on Windows.
  for (const type of ["mousedown", "mouseup", "auxclick"] as const) {
    board.addEventListener(type, (event) => {
      if (event.button === MIDDLE_BUTTON) event.preventDefault();
    });
  }
}

function purposeOf(event: PointerEvent): Purpose {
  if (event.button === MIDDLE_BUTTON || event.ctrlKey || event.metaKey) return "pan";
  if (event.button === RIGHT_BUTTON || event.shiftKey) return "select";
  if (status?.hasStamp) return event.pointerType === "touch" ? "carry" : "draw";
  if (tool === "select") return "select";
  return tool === "draw" && status?.canDraw ? "draw" : "pan";
}

function onDown(event: PointerEvent): void {
  // This press only closes the menu.
  if (isInDialog()) return;
  const at = pixelOf(event);
  board.setPointerCapture(event.pointerId);
  pointers.set(event.pointerId, at);
  if (pointers.size > 1) {
    const isLate = hold?.kind === "draw" && event.timeStamp - pressedAt < LATE_FINGER_MILLISECONDS;
    if (isLate) attempt(session.cancelPress());
    else release();
    hold = { kind: "pinch", spread: spread() };
    return;
  }
  pressedAt = event.timeStamp;
  const purpose = purposeOf(event);
  if (event.pointerType === "touch") hold = { kind: "undecided", purpose, from: at, path: [] };
  else begin(purpose, at);
}

function begin(purpose: Purpose, at: Pixel, path: Pixel[] = []): void {
  hold = { kind: purpose };
  if (purpose === "pan") return;
  dismiss();
  if (purpose !== "carry") {
    carried = undefined;
    attempt(session.press(at, purpose));
  }
  for (const pixel of path) attempt(session.movePointer(pixel));
}

function onMove(event: PointerEvent): void {
  const [at, before] = [pixelOf(event), middle()];
  if (!hold && event.pointerType !== "touch") hover(at, event.timeStamp);
  if (!hold || !pointers.has(event.pointerId)) return;
  if (hold.kind === "undecided") {
    if (hold.path.length === 0 && distance(hold.from, at) < TAP_SLOP) return;
    hold.path.push(at);
    const isDecided = event.timeStamp - pressedAt >= SECOND_FINGER_MILLISECONDS;
    if (isDecided || hold.purpose === "pan") begin(hold.purpose, hold.from, hold.path);
  }
  pointers.set(event.pointerId, at);
  if (hold.kind === "pan" || hold.kind === "pinch") {
    const after = middle();
    drag([after[0] - before[0], after[1] - before[1]]);
    if (hold.kind === "pinch" && pointers.size > 1) pinch(hold, after);
  } else if (hold.kind !== "undecided") {
    attempt(session.movePointer(at));
  }
}

function hover(at: Pixel, time: number): void {
  carried = status?.hasStamp ? { at, since: time, rest: restingPlace(time) } : undefined;
  attempt(session.hover(at));
  if (!status?.hasStamp && tool === "why") setDisplay({ asked: at });
}

function restingPlace(time: number): Pixel {
  if (!carried) return [display.width >> 1, display.height >> 1];
  return time - carried.since >= REST_MILLISECONDS ? carried.at : carried.rest;
}

/** A stamp does not follow the mouse to "Place" or another button, but goes back to where it lay. */
function onLeave(event: PointerEvent): void {
  if (event.pointerType === "touch" || !carried || !status?.hasStamp) return;
  const rest = restingPlace(event.timeStamp);
  carried = { at: rest, since: event.timeStamp, rest };
  attempt(session.hover(rest));
}

function pinch(hold: { spread: number }, about: Pixel): void {
  const doublings = Math.round(Math.log2(spread() / hold.spread));
  if (doublings !== 0) zoom(about, doublings);
  hold.spread *= 2 ** doublings;
  setStretch(about, spread() / hold.spread);
}

function onUp(event: PointerEvent): void {
  if (!pointers.delete(event.pointerId)) return;
  if (hold?.kind === "undecided" && event.type === "pointerup") {
    if (hold.path.length > 0) begin(hold.purpose, hold.from, hold.path);
    else if (hold.purpose === "pan") hover(hold.from, event.timeStamp);
    else begin(hold.purpose === "carry" ? "draw" : hold.purpose, hold.from);
  }
  if (hold?.kind === "pinch") {
    hold.spread = spread();
    setStretch([0, 0], 1);
  }
  if (pointers.size === 0) release();
}

function release(): void {
  if (hold?.kind === "draw" || hold?.kind === "select") attempt(session.release());
  hold = undefined;
}

function onWheel(event: WheelEvent): void {
  event.preventDefault();
  const notch = event.ctrlKey ? PINCH_NOTCH : WHEEL_NOTCH;
  const isInPixels = event.deltaMode === WheelEvent.DOM_DELTA_PIXEL;
  if (scrolled * event.deltaY < 0) scrolled = 0;
  scrolled += isInPixels ? event.deltaY / notch : Math.sign(event.deltaY);
  if (Math.abs(scrolled) < 1) return;
  zoom(pixelOf(event), -Math.sign(scrolled));
  scrolled = 0;
}

function middle(): Pixel {
  const [first = [0, 0], second = first] = pointers.values();
  return [(first[0] + second[0]) >> 1, (first[1] + second[1]) >> 1];
}

function spread(): number {
  const [first = [0, 0], second = first] = pointers.values();
  return Math.max(1, distance(first, second));
}

function distance(from: Pixel, to: Pixel): number {
  return Math.hypot(to[0] - from[0], to[1] - from[1]);
}
