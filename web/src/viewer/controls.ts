// The viewer's buttons and gestures. None of them draws, and none takes the article's scrolling.

import type { Action } from "lidka";
import slower from "lucide-static/icons/turtle.svg?raw";
import faster from "lucide-static/icons/rabbit.svg?raw";
import fit from "lucide-static/icons/scan.svg?raw";
import pause from "lucide-static/icons/pause.svg?raw";
import play from "lucide-static/icons/play.svg?raw";
import reset from "lucide-static/icons/rotate-ccw.svg?raw";
import step from "lucide-static/icons/step-forward.svg?raw";
import zoomIn from "lucide-static/icons/zoom-in.svg?raw";
import zoomOut from "lucide-static/icons/zoom-out.svg?raw";

import { make } from "../dom";
import type { Pixel } from "../engine/protocol";
import { measure, pixelIn } from "../surface";
import type { Input } from "./worker";

type Send = (input: Input) => void;

const BUTTONS: [name: string, icon: string, action: Action][] = [
  ["Step", step, "step"],
  ["Reset", reset, "reset"],
  ["Slower", slower, "slower"],
  ["Faster", faster, "faster"],
  ["Zoom out", zoomOut, "zoom-out"],
  ["Zoom in", zoomIn, "zoom-in"],
  ["Fit", fit, "fit"],
];
const ARROWS: Record<string, Pixel | undefined> = {
  ArrowLeft: [-40, 0],
  ArrowRight: [40, 0],
  ArrowUp: [0, -40],
  ArrowDown: [0, 40],
};
/** The scrolling that makes one doubling. A touchpad's pinch comes as small turns of the wheel. */
const WHEEL_NOTCH = 40;

export class Buttons {
  readonly element = make("div");
  private readonly playButton: HTMLElement;

  constructor(send: Send) {
    const button = (name: string, icon: string, action: Action) => {
      const button = make("button");
      setFace(button, name, icon);
      button.onclick = () => send({ action });
      return button;
    };
    this.playButton = button("Play", play, "run-or-pause");
    this.element.append(this.playButton, ...BUTTONS.map((row) => button(...row)));
  }

  showRunning(isRunning: boolean): void {
    const name = isRunning ? "Pause" : "Play";
    if (this.playButton.title !== name) setFace(this.playButton, name, isRunning ? pause : play);
  }
}

function setFace(button: HTMLElement, name: string, icon: string): void {
  const picture = new DOMParser().parseFromString(icon, "image/svg+xml").documentElement;
  picture.ariaHidden = "true";
  button.ariaLabel = button.title = name;
  button.replaceChildren(picture);
}

/** A drag pans, and so do the arrows. The wheel zooms only with Ctrl. */
export function listenToBoard(board: HTMLElement, send: Send): void {
  const pixelOf = (event: MouseEvent) => pixelIn(board, measure(board), event);
  let held: Pixel | undefined;
  let scrolled = 0;

  board.onpointerdown = (event) => {
    held = event.isPrimary && event.button === 0 ? pixelOf(event) : undefined;
    if (held) board.setPointerCapture(event.pointerId);
  };
  board.onpointermove = (event) => {
    if (!held) return;
    const at = pixelOf(event);
    const pan: Pixel = [held[0] - at[0], held[1] - at[1]];
    // The start of a swipe down the article, or a shaky click, must not take the script's camera.
    const isDragging = board.classList.contains("dragging");
    const reach = event.pointerType === "touch" ? Math.abs(pan[0]) / 4 : Math.hypot(...pan);
    if (!isDragging && reach < 4) return;
    board.classList.add("dragging");
    held = at;
    send({ pan });
  };
  board.onpointerup = board.onpointercancel = () => {
    held = undefined;
    board.classList.remove("dragging");
  };
  // A click leaves the focus where it was, so that the arrows go on scrolling the article.
  board.onmousedown = (event) => event.preventDefault();
  board.onkeydown = (event) => {
    const pan = ARROWS[event.key];
    if (!pan || event.altKey || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    send({ pan });
  };
  const onWheel = (event: WheelEvent) => {
    if (!event.ctrlKey) return;
    event.preventDefault();
    scrolled += event.deltaY;
    if (Math.abs(scrolled) < WHEEL_NOTCH) return;
    send({ zoom: -Math.sign(scrolled), about: pixelOf(event) });
    scrolled = 0;
  };
  board.addEventListener("wheel", onWheel, { passive: false });
}
