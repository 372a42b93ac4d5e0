import { expect, type Page } from "@playwright/test";

import { test } from "./life";

/** Checks that each of these is wholly on the screen, and clear of the others. */
async function expectApart(page: Page, ...selectors: string[]): Promise<void> {
  const findFaults = (selectors: string[]) => {
    const parts = [...document.querySelectorAll(selectors.join())].filter((it) =>
      it.checkVisibility(),
    );
    return parts.flatMap((part, index) => {
      const box = part.getBoundingClientRect();
      const overlaps = (other: Element) => {
        const { left, right, top, bottom } = other.getBoundingClientRect();
        return left < box.right && box.left < right && top < box.bottom && box.top < bottom;
      };
      const isOut = box.left < 0 || box.right > innerWidth || box.bottom > innerHeight;
      const faults = parts
        .slice(0, index)
        .filter(overlaps)
        .map((other) => `on ${other.id}`);
      return [...faults, ...(isOut ? ["off the screen"] : [])].map(
        (fault) => `${part.id} ${fault}`,
      );
    });
  };
  expect(await page.evaluate(findFaults, selectors), JSON.stringify(page.viewportSize())).toEqual(
    [],
  );
}

test("nothing covers anything else, at any size @touch", async ({ life, page }) => {
  await life.visit("#pattern=gosper-gun&generation=999999999999990&x=9&y=4&zoom=4&speed=23");
  await life.expectFigures("999,999,999,999,990", "166,666,666,666,701");
  for (const key of ["a", "c", "Escape", "w"]) await page.keyboard.press(key);
  await expect(life.button("Paste")).toBeVisible();
  const sizes = [
    [320, 640],
    [390, 844],
    [667, 375],
    [730, 1000],
    [1190, 700],
    [844, 390],
  ] as const;
  for (const [width, height] of sizes) {
    await page.setViewportSize({ width, height });
    await expectApart(
      page,
      "#why",
      "#tools",
      "#camera",
      "footer dd",
      "footer button",
      "header > *",
    );
  }
  await life.press("Close Why?");
  await expect(page.locator("#why")).toBeHidden();

  await life.press("Open");
  await expect(page.locator("#opened")).toBeVisible();
  const file = {
    name: "bad.rle",
    mimeType: "",
    buffer: Buffer.from("x = 1, y = 1, rule = B9/S\no!"),
  };
  await page.locator("#open-input").setInputFiles(file);
  await expect(page.locator("#open-dialog .error")).toContainText("bad.rle");
  await expect(page.locator("#open-dialog .error")).toBeInViewport({ ratio: 1 });
});

test("Help on a phone explains the buttons and the board's own rule @touch", async ({
  life,
  page,
}) => {
  await life.visit("#rule=StarWars:T60,30");
  await expect(life.button("Board Wrapped 60×30")).toBeVisible();
  await life.press("Help");
  await expect(page.locator("#help-title")).toHaveText("The rule Star Wars");
  await expect(page.locator("#help-laws")).toBeHidden();
  await expect(page.locator("#help-buttons")).toContainText("Follow keep it in view");
  await expect(page.locator("#help-keys")).toBeHidden();
});
