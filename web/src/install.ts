// The menu's Install button, in browsers that let a page offer one.

import { find } from "./dom";
import { attempt } from "./notices";

export function listenForInstalling(): void {
  const button = find("#install");
  addEventListener("beforeinstallprompt", (event) => {
    // The browser's own banner would cover the board.
    event.preventDefault();
    button.hidden = false;
    button.onclick = () => {
      button.hidden = true;
      attempt((event as Event & { prompt(): Promise<unknown> }).prompt());
    };
  });
}
