// The introduction with the buttons and keys, and what a pattern's file says about it.

import { find, findAll, make, setText } from "../dom";
import { session } from "../engine/client";
import { isConwaysRule, status } from "../status";
import { Dialog } from "./dialog";

type Line = [keys: string, description: string];

const PAGE_HELP: Record<string, Line[]> = {
  Explore: [
    ["w", "why a cell lives or dies"],
    ["?", "help"],
    ["Esc Tab", "leave the board"],
  ],
  Mouse: [
    ["Drag", "draw, or erase"],
    ["Shift+Drag", "select; or the right button"],
    ["Ctrl+Drag", "pan; or the middle button"],
    ["Wheel", "zoom"],
  ],
};
const TOUCH_HELP: Line[] = [
  ["Tap Drag", "draw, or erase"],
  ["Pinch", "zoom, and pan with both fingers"],
];
/** Laying out more would hold up the page. An exported file keeps every line. */
const LONGEST_COMMENTS = 50_000;

const [help, about] = [new Dialog("help"), new Dialog("about")];

for (const law of findAll("#help-laws li")) {
  const copy = document.importNode(law, true);
  copy.querySelector("svg")?.remove();
  find("#why-laws").append(copy);
}

export async function showHelp(): Promise<void> {
  showIntroduction(isConwaysRule(status?.rule ?? ""));
  find("#help-buttons").replaceChildren(...findAll("button[data-help]").map(buttonLine));
  const touch = navigator.maxTouchPoints > 0 ? [section(["Touch", TOUCH_HELP])] : [];
  find("#help-touch").replaceChildren(...touch);
  find("#help-keyboard", HTMLDetailsElement).open = !matchMedia("(pointer: coarse)").matches;
  help.show();
  find("#help-title").focus();

  const sections: Record<string, Line[]> = {};
  for (const { section, label, description, keys } of await session.bindings()) {
    // The terminal's line for help also says how to quit.
    if (keys.some(([, command]) => command === "help")) continue;
    (sections[section] ??= []).push([label.replaceAll("S-", "Shift+"), description]);
  }
  find("#help-keys").replaceChildren(...Object.entries({ ...sections, ...PAGE_HELP }).map(section));
}

function showIntroduction(isLife: boolean): void {
  const rule = status?.ruleName ?? "";
  const otherRule =
    "In every generation, all the cells change at once, each by what lies around it. This board " +
    `does not run the Game of Life, but ${rule}. Choose “Why?” to see what that does to a cell.`;
  setText("#help-title", isLife ? "The Game of Life" : `The rule ${rule}`);
  setText("#help-other-rule", isLife ? "" : otherRule);
  for (const part of findAll("#help-dialog .for-life")) part.hidden = !isLife;
}

/** A button's picture, its name and what it does. */
function buttonLine(button: HTMLElement): HTMLElement {
  const icon = button.querySelector("svg")?.cloneNode(true) ?? make("i");
  const name = make("strong", button.ariaLabel ?? button.textContent.trim());
  return make("li", icon, make("span", name, ` ${button.dataset.help ?? ""}`));
}

function section([title, lines]: [string, Line[]]): HTMLElement {
  const line = ([keys, description]: Line) => [
    make("dt", ...keys.split(" ").map((key) => make("kbd", key))),
    make("dd", description),
  ];
  return make("section", make("h3", title), make("dl", ...lines.flatMap(line)));
}

export async function showAbout(): Promise<void> {
  const { name, author, comments } = await session.notes();
  const text = comments.join("\n") || "This pattern has no notes.";
  setText("#about-title", name ?? "Untitled");
  setText("#about-author", author ?? "");
  setText(
    "#about-comments",
    text.length > LONGEST_COMMENTS ? `${text.slice(0, LONGEST_COMMENTS)}…` : text,
  );
  about.show();
}
