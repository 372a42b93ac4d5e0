// The Identify panel.

import { find, make, setText } from "./dom";
import { runJob, session } from "./engine/client";
import { sentence, waitFor } from "./notices";
import { status } from "./status";

const panel = find("#identity");
let inquiry: AbortController | undefined;
let identifiedTimeline: number | undefined;

find("#identity .close").onclick = () => (panel.hidden = true);

/** Closes the panel once it no longer speaks of the drawing on the board. */
export function dropStaleIdentity(timeline: number): void {
  if (timeline !== identifiedTimeline) panel.hidden = true;
}

export async function identify(): Promise<void> {
  inquiry?.abort();
  const controller = (inquiry = new AbortController());
  const subject = status?.hasSelection ? "Selection" : "Pattern";
  const title = `${subject} at generation ${status?.generation ?? 0}`;
  const timeline = session.timeline();
  const job = runJob("selection", controller.signal, (jobs, file) => jobs.identify(file));
  const { headline, facts, objects } = await waitFor(job, "Identifying", () => controller.abort());

  identifiedTimeline = await timeline;
  panel.hidden = false;
  setText("#identity-title", title);
  setText("#identity-headline", sentence(headline));
  const terms = facts.flatMap(([term, value]) => [make("dt", term), make("dd", value)]);
  find("#identity-facts").replaceChildren(...terms);
  const rows = objects.map((cells) => make("tr", ...cells.map((cell) => make("td", cell))));
  find("#identity-objects").replaceChildren(...rows);
}
