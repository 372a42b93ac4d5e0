// Opening a file, a text or earlier work.

import { focusBoard } from "../board";
import { find } from "../dom";
import { open, openFiles, stamp } from "../opening";
import { Dialog } from "./dialog";
import { SavedWork } from "./saved";

const dialog = new Dialog("open");
const input = find("#open-input", HTMLInputElement);
const savedWork = new SavedWork(dialog);

find("#open-file").onclick = () => input.click();
input.onchange = () => {
  dialog.finishWith(openFiles([...(input.files ?? [])]));
  input.value = "";
};
dialog.onSubmit((button) => {
  const { value } = dialog.field("text");
  // Enter then places the stamp, or runs the pattern.
  const work = button === "stamp" ? stamp(value) : open(value);
  dialog.finishWith(work, () => focusBoard(false));
});

export function showOpen(): void {
  dialog.field("text").value = "";
  dialog.show();
  dialog.report(savedWork.show());
}
