// The page's address: the link that it was opened with, and links to it.

const fields = location.hash.slice(1).split("&");

/** Whether the page is in its compact mode, for an iframe. It then saves nothing. */
export const isEmbedded = fields.includes("embed");

/** This tab's name among the saves. History keeps it through a reload. */
export const tab = isEmbedded
  ? undefined
  : ((history.state as { tab?: string } | null)?.tab ?? Math.random().toString(36).slice(2));

/** The link in the address, if there is one. */
export function readLink(): string | undefined {
  if (!isEmbedded) history.replaceState({ tab }, "");
  const fields = location.hash.slice(1).split("&");
  return fields.filter((field) => field !== "embed").join("&") || undefined;
}

/** A link goes stale with the first edit, and a reload should bring back the edits. */
export function forgetLink(): void {
  if (!isEmbedded) history.replaceState({ tab }, "", addressOf(""));
}

export function addressOf(link: string): string {
  const address = new URL(location.href);
  address.hash = link;
  return address.href;
}
