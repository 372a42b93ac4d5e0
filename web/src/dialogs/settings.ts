// Choosing a generation, a rule and a board.

import { find, fromTemplate } from "../dom";
import { session } from "../engine/client";
import { noteResult } from "../notices";
import { splitRule, status } from "../status";
import { Dialog } from "./dialog";

const goTo = new Dialog("go-to");
goTo.onSubmit(() => goTo.finishWith(session.goTo(goTo.field("generation").value)));

export function showGoTo(): void {
  goTo.field("generation").value = "";
  goTo.show();
}

const dialog = new Dialog("rule");
const known = find("[name=known]", HTMLSelectElement);
const [rule, edges] = [dialog.field("rule"), dialog.field("edges")];
const [width, height] = [dialog.field("width"), dialog.field("height")];

known.onchange = () => {
  if (known.value) rule.value = known.value;
  syncFields();
};
rule.oninput = edges.onchange = syncFields;
dialog.onSubmit((button) => {
  const grid = width.disabled ? "" : `:${edges.value}${width.value},${height.value}`;
  const chosen = rule.value + grid;
  const change = button === "random" ? session.loadRandom(chosen) : session.setRule(chosen);
  dialog.finishWith(noteResult(change));
});

export async function showRule(field: "rule" | "edges"): Promise<void> {
  // A grid that the fields cannot describe, such as a Klein bottle, stays in the rule's own text.
  const [name, grid] = splitRule(status?.rule ?? "");
  const [, kind = "", across = width.value, down = height.value] =
    /^([PT])(\d+),(\d+)$/.exec(grid) ?? [];
  rule.value = grid && !kind ? `${name}:${grid}` : name;
  [edges.value, width.value, height.value] = [kind, across, down];
  syncFields();
  dialog.show();
  dialog.field(field).focus();
  await listRuleFiles();
  if (known.length > 1) return;
  known.append(...(await session.namedRules()).map(({ name, rule }) => new Option(name, rule)));
  syncFields();
}

async function listRuleFiles(): Promise<void> {
  const names = await session.ruleFileNames();
  find("#rule-files").hidden = names.length === 0;
  find("#rule-files ul").replaceChildren(...names.map(ruleFileRow));
}

function ruleFileRow(name: string): DocumentFragment {
  const row = fromTemplate("#rule-file-row");
  const [use, forget] = [find(".use", HTMLElement, row), find(".forget", HTMLElement, row)];
  use.textContent = name;
  use.onclick = () => {
    rule.value = name;
    rule.focus();
    syncFields();
  };
  forget.ariaLabel = forget.title = `Forget ${name}`;
  forget.onclick = () => dialog.attempt(session.forgetRuleFile(name).then(listRuleFiles));
  return row;
}

function syncFields(): void {
  known.value = rule.value;
  if (known.selectedIndex < 0) known.value = "";
  edges.disabled = rule.value.includes(":");
  width.disabled = height.disabled = edges.disabled || !edges.value;
}
