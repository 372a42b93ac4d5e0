// What every dialog shares: a way to close it, and a place for its errors.

import { find, fromTemplate } from "../dom";
import { messageOf } from "../engine/protocol";
import { dismiss, isCancellation, sentence } from "../notices";

export class Dialog {
  readonly element: HTMLDialogElement;
  private readonly error: HTMLElement;

  constructor(name: string) {
    const element = (this.element = find(`#${name}-dialog`, HTMLDialogElement));
    element.append(fromTemplate("#dialog-parts"));
    element.setAttribute("closedby", "any");
    this.error = find(".error", HTMLElement, element);
    element.addEventListener("input", () => (this.error.textContent = ""));
    find(".close", HTMLElement, element).onclick = () => element.close();
  }

  show(): void {
    dismiss();
    this.error.textContent = "";
    document.querySelector<HTMLDialogElement>("dialog[open]")?.close();
    this.element.showModal();
  }

  field(name: string): HTMLInputElement | HTMLSelectElement | HTMLTextAreaElement {
    return find(`[name=${name}]`, HTMLElement, this.element) as HTMLInputElement;
  }

  /** Calls `submit` with the value of the button that was pressed. */
  onSubmit(submit: (button: string) => void): void {
    find("form", HTMLFormElement, this.element).onsubmit = (event) => {
      event.preventDefault();
      submit(event.submitter instanceof HTMLButtonElement ? event.submitter.value : "");
    };
  }

  /** Shows the cause if some work in the background fails. */
  report(work: Promise<unknown>): void {
    work.catch((error: unknown) => {
      if (isCancellation(error)) return;
      this.error.textContent = sentence(messageOf(error));
    });
  }

  /** As `report`, and looks busy meanwhile. */
  attempt(work: Promise<unknown>): void {
    this.error.textContent = "";
    this.element.ariaBusy = "true";
    this.report(work.finally(() => (this.element.ariaBusy = null)));
  }

  /** Closes once the work is done, or shows why it could not be. */
  finishWith(work: Promise<unknown>, afterwards?: () => void): void {
    this.attempt(work.then(() => this.element.close()).then(afterwards));
  }
}
