// The compact mode, for an iframe in an article. A button covers the board, so that swipes, the
// wheel and keys scroll the article until the reader asks for the board.

import { board, focusBoard } from "./board";
import { find } from "./dom";

const [cover, done] = [find("#engage"), find("#disengage")];

export function enterEmbed(): void {
  document.body.classList.add("embedded");
  setEngaged(false);
  cover.onclick = (event) => {
    setEngaged(true);
    focusBoard(event.detail === 0);
  };
  done.onclick = () => {
    setEngaged(false);
    cover.focus({ preventScroll: true });
  };
  addEventListener("blur", () => setEngaged(false));
  document.documentElement.addEventListener("pointerleave", (event) => {
    if (event.pointerType === "mouse" && event.buttons === 0) setEngaged(false);
  });
}

function setEngaged(isEngaged: boolean): void {
  board.inert = done.hidden = !isEngaged;
  cover.hidden = isEngaged;
}
