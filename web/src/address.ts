// The page's address: the link that it was opened with, and links to it.

const embedField = location.hash.split(/[#&]/).findLast((field) => /^embed(=|$)/.test(field));

/** Whether the page is in its compact mode, for an iframe. It then saves nothing. */
export const isEmbedded = /^embed(=(1|true)?)?$/.test(embedField ?? "");

/** A save is still found after this many reloads in a row that came too soon to save anything. */
const MOST_TAB_IDS = 20;

const before = history.state as { tab?: string; earlier?: string[] } | null;
const earlier = before?.tab ? [before.tab, ...(before.earlier ?? [])].slice(0, MOST_TAB_IDS) : [];
/**
 * History keeps this through a reload, but also copies it to a duplicated tab. So each load of the
 * page saves under a new id, and only reads what the earlier ones saved.
 */
const state = { tab: Math.random().toString(36).slice(2), earlier };

export const tabIds = isEmbedded ? [] : [state.tab, ...earlier];

/** The link in the address, if there is one. */
export function readLink(): string | undefined {
  if (!isEmbedded) history.replaceState(state, "");
  const link = location.hash.slice(1);
  return link === embedField ? undefined : link || undefined;
}

/** A link goes stale with the first edit, and a reload should bring back the edits. */
export function forgetLink(): void {
  if (!isEmbedded) history.replaceState(state, "", addressOf(""));
}

export function addressOf(link: string): string {
  const address = new URL(location.href);
  address.hash = link;
  return address.href;
}
