// The line over the board that shows work under way, with its progress and a way to cancel it.

import { find, setText } from "./dom";

/** Work that ends sooner than this shows no message. */
const DELAY_MILLISECONDS = 300;

/** The waits that have lasted long enough to notice. The latest shows. */
let noticeable: Wait[] = [];

export class Wait {
  share: number | undefined;
  private readonly timer = setTimeout(() => show([...noticeable, this]), DELAY_MILLISECONDS);

  constructor(
    readonly text: string,
    readonly cancel?: () => void,
  ) {}

  /** Says how much of the work is done, from 0 to 1. */
  setShare(share: number): void {
    this.share = share;
    show(noticeable);
  }

  end(): void {
    clearTimeout(this.timer);
    show(noticeable.filter((wait) => wait !== this));
  }
}

export function waitFor<T>(work: Promise<T>, text: string, cancel?: () => void): Promise<T> {
  const wait = new Wait(text, cancel);
  return work.finally(() => wait.end());
}

/** Ends every wait, when whatever they were for has gone. */
export function abandonWaits(): void {
  show([]);
}

function show(waits: Wait[]): void {
  noticeable = waits;
  const wait = waits.at(-1);
  const [bar, button] = [find("#progress-share", HTMLProgressElement), find("#progress-cancel")];
  find("#progress").hidden = !wait;
  setText("#progress-text", wait?.text ?? "");
  bar.hidden = wait?.share === undefined;
  bar.value = wait?.share ?? 0;
  button.hidden = !wait?.cancel;
  button.onclick = wait?.cancel ?? null;
}
