// The Identify panel.

import { transfer } from "comlink";

import { find, make, setText } from "./dom";
import { runFullJob, session } from "./engine/client";
import { sentence } from "./notices";
import { waitFor } from "./waits";

const panel = find("#identity");
/** The job that is under way or whose answer shows, and the timeline that it was asked about. */
let latest: { controller: AbortController; timeline?: number } | undefined;

find("#identity .close").onclick = closeIdentity;

/** Stops the job or closes its panel, and says whether there was either. */
export function closeIdentity(): boolean {
  const wasOpen = latest !== undefined;
  latest?.controller.abort();
  [latest, panel.hidden] = [undefined, true];
  return wasOpen;
}

/** Closes the panel, and stops any job, once the drawing that it is about has changed. */
export function dropStaleIdentity(timeline: number): void {
  if (latest?.timeline !== undefined && latest.timeline !== timeline) closeIdentity();
}

export async function identify(): Promise<void> {
  closeIdentity();
  const controller = new AbortController();
  const asked: typeof latest = (latest = { controller });
  const job = runFullJob(controller.signal, async (jobs) => {
    const { file, timeline, title, notice } = await session.subject();
    asked.timeline = timeline;
    return { title, notice, ...(await jobs.identify(transfer(file, [file.buffer]))) };
  });
  const answer = await waitFor(job, "Identifying", closeIdentity).catch((error: unknown) => {
    if (latest === asked) closeIdentity();
    throw error;
  });

  panel.hidden = false;
  setText("#identity-title", answer.title);
  setText("#identity-headline", sentence(answer.headline));
  setText("#identity-notice", answer.notice ?? "");
  const terms = answer.facts.flatMap(([term, value]) => [make("dt", term), make("dd", value)]);
  find("#identity-facts").replaceChildren(...terms);
  const row = (cells: string[]) => make("tr", ...cells.map((cell) => make("td", cell)));
  find("#identity-objects").replaceChildren(...answer.objects.map(row));
}
