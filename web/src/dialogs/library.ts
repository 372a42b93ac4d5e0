// The catalogue of named patterns, to open or to add to the board. Of its thousands of cards, only
// those that are scrolled to are made, and only those in view get their pictures.

import type { CatalogueEntry } from "lidka";

import { display, focusBoard } from "../board";
import { find, findAll, fromTemplate, make, setText, showBlob } from "../dom";
import { askCatalogue } from "../engine/client";
import { sentence } from "../notices";
import { open, stamp } from "../opening";
import { measure } from "../surface";
import { Dialog } from "./dialog";

const CARDS_AT_ONCE = 24;
/** A search waits this long for the next letter. */
const TYPING_MILLISECONDS = 120;

const dialog = new Dialog("library");
const search = find("#library-search", HTMLInputElement);
const [kinds, list] = [find("#library-kinds"), find("#library-list")];
const cardWatcher = new IntersectionObserver(onScrolledTo, { root: list, rootMargin: "200px" });

let kind: string | undefined;
let found: CatalogueEntry[] = [];
let typingTimer: number | undefined;

search.oninput = () => {
  clearTimeout(typingTimer);
  typingTimer = window.setTimeout(() => dialog.report(listMatches()), TYPING_MILLISECONDS);
};
search.onkeydown = (event) => {
  if (event.key !== "Enter") return;
  event.preventDefault();
  clearTimeout(typingTimer);
  // On a screen's own keyboard, that key means "search".
  if (hasScreenKeyboard()) search.blur();
  const openFirst = () => hasScreenKeyboard() || list.querySelector<HTMLElement>(".card")?.click();
  dialog.report(listMatches().then(openFirst));
};

export function showLibrary(): void {
  [search.value, kind] = ["", undefined];
  dialog.show();
  // That keyboard would hide the patterns.
  if (hasScreenKeyboard()) find("#library-dialog .close").focus();
  if (list.childElementCount === 0) setText("#library-count", "Loading…");
  dialog.report(listKinds().then(listMatches));
}

function hasScreenKeyboard(): boolean {
  return matchMedia("(pointer: coarse)").matches;
}

async function listKinds(): Promise<void> {
  const all = await askCatalogue((jobs) => jobs.kinds());
  const button = (chosen: string | undefined) => {
    const button = make("button", sentence(chosen ?? "all"));
    button.ariaPressed = String(chosen === kind);
    button.onclick = () => {
      kind = chosen;
      for (const other of findAll("#library-kinds button")) {
        other.ariaPressed = String(other === button);
      }
      dialog.report(listMatches());
    };
    return button;
  };
  kinds.replaceChildren(button(undefined), ...all.map((it) => button(it.kind)));
}

async function listMatches(): Promise<void> {
  found = await askCatalogue((jobs) => jobs.search(search.value, kind));
  const count = found.length === 1 ? "1 pattern" : `${found.length.toLocaleString("en")} patterns`;
  setText("#library-count", found.length > 0 ? count : `No ${kind ?? "pattern"} matches that.`);
  cardWatcher.disconnect();
  list.replaceChildren();
  addCards();
  list.scrollTop = 0;
}

function addCards(): void {
  const start = list.childElementCount;
  for (const entry of found.slice(start, start + CARDS_AT_ONCE)) {
    cardWatcher.observe(list.appendChild(card(entry)));
  }
}

function onScrolledTo(entries: IntersectionObserverEntry[]): void {
  for (const { target } of entries.filter((entry) => entry.isIntersecting)) {
    cardWatcher.unobserve(target);
    dialog.report(drawPicture(target));
    if (target === list.lastElementChild) addCards();
  }
}

function card({ name, description, credit }: CatalogueEntry): HTMLElement {
  const card = find("li", HTMLElement, fromTemplate("#library-card"));
  const part = (selector: string) => find(selector, HTMLElement, card);
  const take = (use: (text: string) => Promise<void>) => () =>
    dialog.finishWith(askCatalogue((jobs) => jobs.text(name)).then(use), () => focusBoard(false));
  part("strong").textContent = name;
  part("span").textContent = description;
  part("small").textContent = credit ?? "";
  part(".stamp").ariaLabel = `Add ${name} to the board`;
  part(".card").onclick = take(open);
  part(".stamp").onclick = take(stamp);
  return card;
}

async function drawPicture(card: Element): Promise<void> {
  const name = find("strong", HTMLElement, card).textContent;
  const image = find("img", HTMLImageElement, card);
  const surface = measure(image);
  const { picture } = await askCatalogue((jobs) => jobs.preview(name, surface, display.theme));
  showBlob(image, picture);
}
