// Copying to the system's clipboard, and pasting from it.

import { isInDialog } from "./dom";
import { session } from "./engine/client";
import { messageOf } from "./engine/protocol";
import { attempt, dismiss, note } from "./notices";
import { openFiles, stamp } from "./opening";

/** The text that was last put on the system's clipboard, for which the editor has the cells. */
let copiedText: string | undefined;

export function listenForPastes(): void {
  document.addEventListener("paste", (event) => {
    if (isInDialog() || !event.clipboardData) return;
    event.preventDefault();
    const { files } = event.clipboardData;
    const text = event.clipboardData.getData("text/plain").replaceAll("\r\n", "\n");
    dismiss();
    if (!text && files.length > 0) attempt(openFiles([...files]));
    else if (text && text !== copiedText) attempt(stamp(text), "Cannot paste");
    else attempt(session.perform("paste"), "Cannot paste");
  });
}

/** Copies or cuts the selection, and offers it to other programs. Call it within a click or a key. */
export async function copy(action: "copy" | "cut"): Promise<void> {
  const copying = session.perform(action);
  const refusal = write(copying.then(readCopy)).then(() => undefined, messageOf);
  await copying;
  const done = action === "cut" ? "Cut" : "Copied";
  const cause = await refusal;
  note(cause === undefined ? `${done}.` : `${done}, but not for other programs: ${cause}.`);
}

async function readCopy(): Promise<Blob> {
  const text = await session.copiedText();
  if (text === undefined) throw new Error("it is too large");
  return new Blob([(copiedText = text)], { type: "text/plain" });
}

/** Safari takes a write only during the user's gesture, but lets its content follow later. */
async function write(content: Promise<Blob>): Promise<void> {
  const start = async () => {
    if (!isSecureContext) throw new Error("the page lacks HTTPS");
    await navigator.clipboard.write([new ClipboardItem({ "text/plain": content })]);
  };
  await Promise.all([content, start()]);
}
