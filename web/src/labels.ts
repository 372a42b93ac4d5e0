// A script's labels and its message, as real text over a board. The styles are set here, since the
// page and the viewer share no sheet.

import type { Label } from "lidka";

import { make, setText } from "./dom";
import type { Texts } from "./engine/protocol";

/** In CSS pixels. A label that its zoom makes smaller could not be read. */
const SMALLEST_TEXT = 9;
const SHIFTS = { left: "0", center: "-50%", right: "-100%" };

export class Labels {
  /** Moves with the picture. */
  readonly layer = make("div");
  readonly message = make("p");

  constructor() {
    this.layer.style.cssText = `position: absolute; inset: 0; transform-origin: 0 0; direction: ltr;
      pointer-events: none; white-space: pre; font: 1em/1 sans-serif`;
    this.message.style.cssText = `position: absolute; inset: auto 8px var(--message-lift, 8px);
      width: fit-content; max-height: 50%; overflow: hidden; margin: 0 auto; padding: 4px 12px;
      border-radius: 8px; pointer-events: none; white-space: pre-line; text-align: center`;
    this.message.hidden = true;
  }

  /** `unit` is the size of the editor's pixel in CSS pixels. */
  show({ labels, message, ground }: Texts, unit: number): void {
    const { layer } = this;
    while (layer.children.length > labels.length) layer.lastChild?.remove();
    labels.forEach((label, index) => {
      const element = layer.children[index] ?? layer.appendChild(make("span"));
      if (element instanceof HTMLElement) place(element, label, unit);
    });
    this.message.hidden = !message;
    setText(this.message, message?.text ?? "");
    this.message.style.color = message?.colour ?? "";
    this.message.style.background = `${ground}d9`;
  }
}

function place(element: HTMLElement, label: Label, unit: number): void {
  const [x, y] = label.position;
  setText(element, label.text);
  element.style.cssText = `position: absolute; left: 0; top: 0; transform-origin: 0 0;
    transform: translate(${x * unit}px, ${y * unit}px) rotate(${label.angle}deg)
      translate(${SHIFTS[label.alignment]}, -0.5em);
    font-size: ${Math.max(SMALLEST_TEXT, label.size * unit)}px; text-align: ${label.alignment};
    color: ${label.colour}; opacity: ${label.opacity}; paint-order: stroke;
    -webkit-text-stroke: 0.16em ${label.shadow ?? "transparent"}`;
}
