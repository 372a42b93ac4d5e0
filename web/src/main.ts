// Starts the game in its worker, shows its frames, and starts it again if it crashes.

import { addressOf, forgetLink, isEmbedded, readLink, tabIds } from "./address";
import { board, display, setDisplay, setLive, showPicture } from "./board";
import { listenForPastes } from "./clipboard";
import { showCircuits } from "./circuits/panel";
import { listenToButtons } from "./commands";
import { find } from "./dom";
import { enterEmbed } from "./embed";
import { connect, session } from "./engine/client";
import { messageOf } from "./engine/protocol";
import { dropStaleIdentity } from "./identify";
import { listenForInstalling } from "./install";
import { listenToKeys } from "./keys";
import { addWarning, attempt, note, warn } from "./notices";
import { follow, listenForDrops } from "./opening";
import { listenToPointers } from "./pointer";
import { showStatus } from "./status";
import { currentTheme, onThemeChange } from "./theme";
import { abandonWaits, waitFor } from "./waits";

/** The link stays in the address until its pattern is saved, so that a reload still finds it. */
let isLinkNeeded = location.hash !== "";
let hasUnsavedDrawing = false;
let hasAskedToKeepStorage = false;

/** The Gosper gun on a wide screen, and otherwise an oscillator with cells large enough to tap. */
function welcomeLink(): string {
  if (display.width < 640) return "pattern=figure-eight&x=3&y=3&zoom=5";
  // On a low screen the gun lies in the middle, clear of the tools, with fewer gliders below it.
  return `pattern=gosper-gun&generation=90&x=20&y=${display.height < 560 ? 6 : 14}&zoom=4`;
}

async function start(link: string | undefined, isRecovery: boolean): Promise<void> {
  let hasStarted = false;
  setLive(false);
  connect(() => {
    if (hasStarted) recover();
    else warn("Lidka could not load its engine. Reload the page to try again.");
  });
  const starting = session.start({ link, tabIds, isRecovery, welcome: welcomeLink() }, display);
  const started = await waitFor(starting, "Loading").catch((error: unknown) => {
    if (link === undefined) throw error;
    warn(`Cannot follow the link: ${messageOf(error)}`);
  });
  if (!started) return start(undefined, false);
  hasStarted = true;
  setLive(true);
  find("#welcome").hidden = !started.isWelcome || isEmbedded || isRecovery;
  if (started.notice && !isRecovery) note(started.notice);
}

function recover(): void {
  abandonWaits();
  warn("The engine failed, most likely for lack of memory. The last saved drawing is back.");
  // An embedded page has no save, so it goes back to its link, without the run that crashed.
  const link = isEmbedded ? readLink()?.replace(/&(generation|play)[^&]*/g, "") : undefined;
  attempt(start(link, true).then(showFrames));
}

/** A browser may otherwise clear a site's storage when the disk runs low. Some ask the user. */
function askToKeepStorage(): void {
  // WebKitGTK lacks it, as does any page without HTTPS.
  if (hasAskedToKeepStorage || !("storage" in navigator)) return;
  hasAskedToKeepStorage = true;
  navigator.storage.persist().catch(() => false);
}

/** Asks for a frame only when the last is on screen, so that frames never queue up. */
async function showFrames(): Promise<never> {
  for (;;) {
    const frame = await session.nextFrame();
    showPicture(frame);
    showStatus(frame);
    showCircuits(frame);
    dropStaleIdentity(frame.timeline);
    hasUnsavedDrawing = frame.hasUnsavedDrawing;
    if (frame.status.isDrawn && !isEmbedded) askToKeepStorage();
    if (isLinkNeeded && frame.isSaved) {
      isLinkNeeded = false;
      forgetLink();
    }
    for (const problem of frame.problems) addWarning(problem);
    if (board.ariaBusy !== "false") performance.mark("first-picture");
    board.ariaBusy = "false";
    await new Promise(requestAnimationFrame);
  }
}

async function main(): Promise<void> {
  const link = readLink();
  if (isEmbedded) enterEmbed();
  find("#full-page", HTMLAnchorElement).href = addressOf(link ? `${link}&embed=0` : "");
  onThemeChange(() => setDisplay({ theme: currentTheme() }));
  listenForInstalling();
  await start(link, false);

  listenToButtons();
  listenToPointers();
  listenForPastes();
  listenForDrops();
  listenToKeys(await session.bindings());
  addEventListener("hashchange", () => {
    const link = readLink();
    forgetLink();
    if (link) attempt(follow(link), "Cannot follow the link");
  });
  addEventListener("beforeunload", (event) => {
    if (hasUnsavedDrawing) event.preventDefault();
  });
  // A phone may close a hidden page without any further event.
  document.addEventListener("visibilitychange", () => attempt(session.save()));
  const endWelcome = () => (find("#welcome").hidden = true);
  for (const event of ["click", "keydown", "paste", "drop", "hashchange"])
    addEventListener(event, endWelcome);
  // A finger's stroke makes no click.
  board.addEventListener("pointerup", endWelcome);
  attempt(showFrames());
  if (isEmbedded) return;
  attempt(
    import("./offline").then((it) => it.keepForOffline()),
    "Lidka will not work offline",
  );
}

attempt(main(), "Lidka cannot start in this browser");
