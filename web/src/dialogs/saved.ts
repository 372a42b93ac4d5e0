// The lists of saved work in the Open dialog.

import { display } from "../board";
import { find, fromTemplate, make, showBlob } from "../dom";
import { runJob, session } from "../engine/client";
import type { Version } from "../saves/store";
import type { Dialog } from "./dialog";

const [PICTURE_WIDTH, PICTURE_HEIGHT] = [84, 60];

const dates = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });

interface Row {
  version: Version;
  element: HTMLElement;
}

export class SavedWork {
  /** Stops the drawing of pictures for rows that are no longer on show. */
  private listing = new AbortController();

  constructor(private readonly dialog: Dialog) {
    dialog.element.addEventListener("close", () => this.listing.abort());
  }

  async show(): Promise<void> {
    this.listing.abort();
    const { signal } = (this.listing = new AbortController());
    for (const section of ["#drawings", "#opened"]) find(section).hidden = true;
    const saves = await session.listSaves().catch(() => []);
    signal.throwIfAborted();

    const rows = saves.map(([version, ...earlier]) => this.seriesRow(version, earlier));
    for (const [section, kind] of [
      ["#drawings", "drawing"],
      ["#opened", "opened"],
    ] as const) {
      const elements = rows.filter((row) => row.version.kind === kind).map((row) => row.element);
      find(section).hidden = elements.length === 0;
      find(`${section} > ul`).replaceChildren(...elements);
    }
    await this.drawPictures(rows);
  }

  /** A pattern's latest version, with its name and a way to the earlier ones. */
  private seriesRow(version: Version, earlier: Version[]): Row {
    const row = this.row(version, [version, ...earlier]);
    const name = find("input", HTMLInputElement, row.element);
    name.placeholder = version.title;
    name.value = nameOf(version);
    name.oninput = () => {
      version.name = name.value.trim() || undefined;
      label(row);
      this.dialog.report(session.renameSave(version.series, version.name));
    };
    name.onkeydown = ({ key }) => {
      if (key === "Enter") find(".open", HTMLElement, row.element).focus();
    };

    const details = find("details", HTMLDetailsElement, row.element);
    details.hidden = earlier.length === 0;
    find("summary", HTMLElement, details).textContent =
      earlier.length === 1 ? "1 earlier version" : `${earlier.length} earlier versions`;
    const showEarlier = () => {
      const rows = earlier.map((version) => this.row(version, [version]));
      for (const { element } of rows) find("input", HTMLElement, element).remove();
      details.append(make("ul", ...rows.map((row) => row.element)));
      this.dialog.report(this.drawPictures(rows));
    };
    details.addEventListener("toggle", showEarlier, { once: true });
    return row;
  }

  /** A row that opens `version`, and whose delete button deletes `versions`. */
  private row(version: Version, versions: Version[]): Row {
    const element = find("li", HTMLElement, fromTemplate("#saved-row"));
    const part = (selector: string) => find(selector, HTMLElement, element);
    const row = { version, element };
    label(row);
    part("time").textContent = dates.format(version.time);
    part(".open").onclick = () => this.dialog.finishWith(session.openSave(version.key, "drawn"));
    part(".resume").hidden = version.ranTo === undefined;
    part(".resume").textContent = `Open at generation ${version.ranTo}`;
    part(".resume").onclick = () => this.dialog.finishWith(session.openSave(version.key, "left"));
    part(".delete").onclick = () => this.dialog.report(this.delete(row, versions));
    return row;
  }

  private async delete({ version, element }: Row, versions: Version[]): Promise<void> {
    const removed = await session.deleteSaves(versions.map(({ key }) => key));
    const undo = make("button", "Undo");
    const notice = make("li", make("span", `Deleted ${nameOf(version)}`), undo);
    [notice.className, undo.className] = ["deleted", "outlined"];
    const restore = async () => {
      await session.restoreSaves(removed);
      notice.replaceWith(element);
      find(".open", HTMLElement, element).focus();
    };
    undo.onclick = () => this.dialog.report(restore());
    element.replaceWith(notice);
    undo.focus();
  }

  /** A large pattern is slow to read, so this has a worker of its own. */
  private async drawPictures(rows: Row[]): Promise<void> {
    if (rows.length === 0) return;
    const { theme, density } = display;
    const surface = { width: PICTURE_WIDTH, height: PICTURE_HEIGHT, density };
    await runJob(this.listing.signal, async (jobs) => {
      for (const { version, element } of rows) {
        const describing = session
          .savedCells(version.key)
          .then((it) => jobs.preview(it, surface, theme));
        // Its row still works without a picture, and opening it says what is wrong.
        const description = await describing.catch(() => undefined);
        if (!description) continue;
        const { picture, population, rule } = description;
        showBlob(find("img", HTMLImageElement, element), picture);
        find(".facts", HTMLElement, element).textContent = `Population ${population} · ${rule}`;
      }
    });
  }
}

function nameOf({ name, title }: Version): string {
  return name ?? title;
}

function label({ version, element }: Row): void {
  for (const [selector, verb] of [
    [".open", "Open"],
    [".delete", "Delete"],
  ] as const) {
    const button = find(selector, HTMLElement, element);
    button.ariaLabel = button.title = `${verb} ${nameOf(version)}`;
  }
}
