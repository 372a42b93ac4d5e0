// The lines over the board: a note or an error about the user's last action, which lasts until the
// next one, and a warning that stays for as long as saving fails.

import { find, setText } from "./dom";
import { messageOf } from "./engine/protocol";

const NOTE_MILLISECONDS = 6000;

/** Something that the user may do about a notice. */
export interface Offer {
  label: string;
  accept: () => Promise<unknown>;
}

const [notice, offerButton] = [find("#notice"), find("#notice-offer")];
let dismissTimer: number | undefined;

find("#notice-close").onclick = dismiss;
find("#unsaved-close").onclick = () => (find("#unsaved").hidden = true);

/** Shows a line for a few seconds or, if it comes with an offer, until the next command. */
export function note(text: string, offer?: Offer): void {
  show(text, offer, false);
  if (!offer) dismissTimer = window.setTimeout(dismiss, NOTE_MILLISECONDS);
}

/** Shows the notice that some work returns, if it returns one. */
export async function noteResult(work: Promise<string | undefined>): Promise<void> {
  const notice = await work;
  if (notice) note(notice);
}

/** Shows a line until it is dismissed, or until the next command. */
export function warn(text: string, offer?: Offer): void {
  show(text, offer, true);
}

/** As `warn`, but below any error that is on show, for problems that arise in the background. */
export function addWarning(text: string): void {
  const unread = notice.classList.contains("is-error") ? find("#notice-text").textContent : "";
  warn(unread.includes(text) ? unread : `${unread}\n${text}`.trim());
}

export function dismiss(): void {
  clearTimeout(dismissTimer);
  notice.hidden = true;
  setText("#notice-text", "");
}

export function dismissError(): void {
  if (notice.classList.contains("is-error")) dismiss();
}

/** Shows why saving fails, or takes that away once it works again. */
export function showSaveProblem(text = ""): void {
  if (text === find("#unsaved-text").textContent) return;
  find("#unsaved").hidden = !text;
  setText("#unsaved-text", text);
}

/** Lets work go on by itself, and shows the cause if it fails. */
export function attempt(work: Promise<unknown>, failure?: string): void {
  work.catch((error: unknown) => {
    if (isCancellation(error)) return;
    warn(failure ? `${failure}: ${messageOf(error)}` : sentence(messageOf(error)));
  });
}

export function isCancellation(error: unknown): boolean {
  return error instanceof DOMException && error.name === "AbortError";
}

export function sentence(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

function show(text: string, offer: Offer | undefined, isError: boolean): void {
  clearTimeout(dismissTimer);
  notice.hidden = false;
  notice.classList.toggle("is-error", isError);
  setText("#notice-text", text);
  offerButton.hidden = !offer;
  offerButton.textContent = offer?.label ?? "";
  offerButton.onclick = () => {
    dismiss();
    if (offer) attempt(offer.accept());
  };
}
