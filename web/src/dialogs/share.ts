// Sharing a link, or the HTML that embeds it.

import { addressOf } from "../address";
import { find, setText } from "../dom";
import { session } from "../engine/client";
import { waitFor } from "../waits";
import { Dialog } from "./dialog";

/** Browsers open no longer address than one or two million characters. */
const LONGEST_LINK = 1_000_000;
/** Many chat and mail programs cut a link at about this length. */
const LONG_LINK = 2000;
/** As wide as the article, up to a size that suits a desktop. */
const FRAME_STYLE = "width: 100%; max-width: 640px; height: 400px; border: 0";

const share = new Dialog("share");
share.onSubmit((button) => share.attempt(button === "send" ? send() : copy(button)));
find("#share-send").hidden = !("share" in navigator);

export async function showShare(): Promise<void> {
  const link = await waitFor(session.link(LONGEST_LINK), "Making the link");
  const frame = addressOf(`${link}&embed`).replaceAll("&", "&amp;");
  share.field("link").value = addressOf(link);
  share.field("embed").value =
    `<iframe src="${frame}" title="Game of Life" style="${FRAME_STYLE}"></iframe>`;
  const warning = "This link is long, and some programs may cut it. A file is safer.";
  setText("#share-note", link.length > LONG_LINK ? warning : "");
  share.show();
}

/** Opens the device's own list of people and programs. */
function send(): Promise<void> {
  return navigator.share({ url: share.field("link").value });
}

async function copy(field: string): Promise<void> {
  if (!isSecureContext) throw new Error("a page without HTTPS may not copy: select the text");
  await navigator.clipboard.writeText(share.field(field).value);
  setText("#share-note", "Copied.");
}
