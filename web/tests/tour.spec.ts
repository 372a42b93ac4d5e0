import { AxeBuilder } from "@axe-core/playwright";
import { expect } from "@playwright/test";

import { EMPTY, test } from "./life";

test("a newcomer predicts, makes a still life and a glider, and watches a gun @touch", async ({
  life,
  page,
}) => {
  const verdict = page.locator("#tour-verdict");
  const choose = async (...cells: number[]) => {
    for (const cell of cells) await page.locator(".tour-grid button").nth(cell).tap();
  };
  await life.visit();
  await life.press("Take the tour");
  for (const answer of [/^Right.*lives on/, /^Not quite.*dies/, /^Right.*comes to life/]) {
    await life.press("Alive");
    await expect(verdict).toHaveText(answer);
    await life.press("Next");
  }

  // A tub, on a grid of six columns.
  await choose(8, 13, 15);
  await expect(verdict).toHaveText("2 would die, and 1 would be born.");
  await choose(20);
  await expect(verdict).toContainText("That is a still life");
  await life.press("Next");

  await choose(10, 19, 25, 26);
  await life.press("Run");
  await expect(verdict).toContainText("not a glider");
  await choose(27);
  await expect(verdict).toContainText("That is a glider");
  await life.press("Run");
  await expect(verdict).toContainText("same shape");
  await life.press("Next");

  await expect(page.locator(".tour-grid .alive")).toHaveCount(36);
  await life.press("Run");
  await expect(verdict).toContainText("fires a glider");
  await life.press("Open it on the board");
  await expect(page.locator("#name")).toHaveText("gosper-gun");
  await expect(life.button("Pause")).toBeVisible();
});

test("the tour works by keyboard, is found again, and leaves a drawing alone", async ({
  life,
  page,
}) => {
  const type = async (...keys: string[]) => {
    for (const key of keys) await page.keyboard.press(key);
  };
  await life.visit(EMPTY);
  await life.touch([0, 0]);
  await life.press("Help");
  await life.press("Take the tour");
  for (let count = 0; count < 3; count++) await life.button("Next").press("Enter");
  await type("Tab", " ", "ArrowRight", " ", "ArrowDown", " ");
  await expect(life.button("Row 3, column 2, would be born")).toBeVisible();
  await type("ArrowLeft", "Enter");
  await expect(page.locator("#tour-verdict")).toContainText("That is a still life");
  const { violations } = await new AxeBuilder({ page })
    .include("dialog[open]")
    .setLegacyMode()
    .analyze();
  expect(violations).toEqual([]);

  await life.press("Skip the tour");
  await life.expectCells("...", ".O.", "...");
  await life.press("Help");
  await life.press("Take the tour");
  await expect(page.locator("#tour-title")).toHaveText("Make a still life");
});
