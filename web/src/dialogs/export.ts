// Exporting a file. Each export runs by itself, so the game and other exports go on meanwhile.

import { proxy, transfer } from "comlink";

import { display } from "../board";
import { make } from "../dom";
import { runFullJob, runJob, session } from "../engine/client";
import { attempt } from "../notices";
import { Wait } from "../waits";
import { Dialog } from "./dialog";

type Format = "rle" | "mc" | "png" | "gif";

const dialog = new Dialog("save");
dialog.onSubmit((button) => {
  dialog.element.close();
  attempt(download(button as Format), "Cannot export");
});

export function showExport(): void {
  dialog.show();
}

async function download(format: Format): Promise<void> {
  const controller = new AbortController();
  const wait = new Wait(`Exporting ${format.toUpperCase()}`, () => controller.abort());
  const writing = Promise.all([session.notes(), write(format, controller.signal, wait)]);
  const [{ name }, file] = await writing.finally(() => wait.end());
  const anchor = make("a");
  anchor.href = URL.createObjectURL(file);
  anchor.download = `${name?.slice(0, 60).replace(/\.(rle|mc)$/, "") ?? "pattern"}.${format}`;
  anchor.click();
  setTimeout(() => URL.revokeObjectURL(anchor.href), 60_000);
}

async function write(format: Format, signal: AbortSignal, wait: Wait): Promise<Blob> {
  const [frames, step] = [Number(dialog.field("frames").value), dialog.field("step").value];
  const cells = await session.file();
  const file = transfer(cells, [cells.buffer]);
  if (format === "png") return runFullJob(signal, (jobs) => jobs.png(file, display.theme));
  if (format !== "gif") return runJob(signal, (jobs) => jobs.text(file, format));
  const onProgress = proxy((share: number) => wait.setShare(share));
  return runFullJob(signal, (jobs) => jobs.gif(file, display.theme, frames, step, onProgress));
}
