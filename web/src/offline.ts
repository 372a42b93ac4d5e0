// Working offline, and updating.
//
// A page loads parts of itself late, so it needs the files of its own version for as long as it is
// open. A new version therefore waits until every tab has closed, or until the only one asks for it.

import { Workbox } from "workbox-window";

import { find } from "./dom";
import { session } from "./engine/client";
import { attempt } from "./notices";

/** Every open tab shares this lock, which is how they are counted. */
const TAB_LOCK = `lidka-tab ${new URL(".", location.href).pathname}`;

const offer = find("#update");

/** Fetches the rest of the page in the background. Browsers allow that only over HTTPS. */
export async function keepForOffline(): Promise<void> {
  if (!("serviceWorker" in navigator) || import.meta.env.DEV) return;
  const workbox = new Workbox("sw.js");
  workbox.addEventListener("waiting", () => (offer.hidden = false));
  find("#update-later").onclick = () => (offer.hidden = true);
  find("#update-now").onclick = () => attempt(update(workbox), "Cannot update yet");
  const holdLock = navigator.locks.request(
    TAB_LOCK,
    { mode: "shared" },
    () => new Promise(() => 0),
  );
  // Where storage is refused, the page just needs its connection.
  await Promise.allSettled([workbox.register(), holdLock]);
}

async function update(workbox: Workbox): Promise<void> {
  await session.save();
  if (await session.hasUnsavedDrawing()) throw new Error("your drawing could not be saved");
  const { held = [] } = await navigator.locks.query();
  if (held.filter(({ name }) => name === TAB_LOCK).length > 1) {
    throw new Error("close Lidka's other tabs first");
  }
  workbox.addEventListener("controlling", () => location.reload());
  workbox.messageSkipWaiting();
}
