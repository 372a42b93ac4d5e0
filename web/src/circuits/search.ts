// Runs the search that the game wants in a worker of its own, which is ended once it is not wanted.

import { runFullJob, session } from "../engine/client";
import { attempt, isCancellation, note } from "../notices";
import { waitFor } from "../waits";

let running: { id: number; controller: AbortController } | undefined;

/** Starts the search of this number unless it is running, and ends any other. */
export function keepSearching(id: number | undefined): void {
  if (id === running?.id) return;
  running?.controller.abort();
  running = id === undefined ? undefined : { id, controller: new AbortController() };
  if (running) attempt(search(running.id, running.controller.signal));
}

async function search(id: number, signal: AbortSignal): Promise<void> {
  const job = runFullJob(signal, async (jobs) => {
    const wanted = await session.search(id);
    return wanted && jobs.runSearch(wanted);
  });
  try {
    const findings = await waitFor(job, "Searching", () => attempt(session.stopSearch(id)));
    const notice = findings && (await session.acceptFindings(id, findings));
    if (notice) note(notice);
  } catch (error) {
    if (!isCancellation(error)) await session.stopSearch(id);
    throw error;
  }
}
