// The mouse, fingers and keys, where one thing could be taken for another.

import { expect } from "@playwright/test";

import { EMPTY, Fingers, test } from "./life";

test("neither closing the menu nor a pinch that starts early draws @touch", async ({
  life,
  page,
}) => {
  await life.visit(EMPTY);
  await life.press("More");
  await life.touch([-5, 5]);
  await expect(page.locator("#menu")).toBeHidden();

  const fingers = await Fingers.on(page);
  for (const [lead, scale] of [
    [50, "1:64"],
    [400, "1:32"],
  ] as const) {
    const end = scale === "1:64" ? 300 : 150;
    await fingers.send("touchStart", [[120, 400]]);
    await fingers.send("touchMove", [[100, 400]], lead);
    await fingers.send("touchStart", [
      [100, 400],
      [200, 400],
    ]);
    await fingers.send("touchMove", [
      [100, 400],
      [end, 400],
    ]);
    await fingers.send("touchEnd", []);
    await expect(page.locator("#scale")).toHaveText(scale);
    await life.expectFigures("0", "0");
  }
});

test("a stamp is placed where it lay, and its note goes with it", async ({ life, page }) => {
  await life.visit(EMPTY);
  await life.paste("bo$2bo$3o!");
  await life.expectAlert("Choose where it goes");
  await page.mouse.move(600, 660);
  await life.press("Place");
  await life.expectCells(".O.", "..O", "OOO");

  for (const key of ["a", "X"]) await page.keyboard.press(key);
  await life.expectAlert(/^Cut\.$/);
  await life.paste("3o!");
  await life.expectAlert("Choose where it goes");
  await life.touch([0, 0]);
  await life.expectCells("...", "OOO", "...");
  await expect(page.locator("#notice")).toBeHidden();
});

test("a middle click does not paste", async ({ life, page }) => {
  await life.visit(EMPTY);
  await page.evaluate(() => {
    addEventListener("paste", () => (document.title = "Pasted"));
  });
  await page.mouse.click(400, 300, { button: "middle" });
  await life.touch([0, 0]);
  await life.expectFigures("0", "1");
  await expect(page).not.toHaveTitle("Pasted");
});

test("Copy starts its write within the click, as Safari demands", async ({ life, page }) => {
  await life.visit("#pattern=glider");
  await page.evaluate(() => {
    const write = navigator.clipboard.write.bind(navigator.clipboard);
    let isInClick = false;
    addEventListener("click", () => (isInClick = true), { capture: true });
    addEventListener("click", () => (isInClick = false));
    navigator.clipboard.write = (items) => (isInClick ? write(items) : Promise.reject(new Error()));
  });
  await page.keyboard.press("a");
  await life.press("Copy");
  await life.expectAlert(/^Copied\.$/);
  expect(await page.evaluate(() => navigator.clipboard.readText())).toContain("bo$2bo$3o!");
});

test("Enter runs a drawing made by key after Clear, and Why? follows the mouse", async ({
  life,
  page,
}) => {
  await life.visit(EMPTY);
  await life.button("Clear").focus();
  const block = ["d", "D", "ArrowRight", "ArrowDown", "ArrowLeft", "D"];
  for (const key of ["Enter", ...block, "Enter"]) await page.keyboard.press(key);
  await expect(life.button("Pause")).toBeVisible();
  await expect(page.locator("#population")).toHaveText("4");

  await page.keyboard.press("w");
  await page.mouse.move(...(await life.pointOf([-4, -4])));
  await expect(page.locator("#why-sentence")).toContainText("dead cell");
  await page.keyboard.press("ArrowUp");
  await expect(page.locator("#why-sentence")).toContainText("live cell");
});

test("Esc stops Identify", async ({ life, page }) => {
  await life.visit("#pattern=glider");
  await page.route("**/*.wasm", () => undefined);
  await life.press("Identify");
  await expect(page.locator("#progress")).toContainText("Identifying");
  await page.keyboard.press("Escape");
  await expect(page.locator("#progress")).toBeHidden();
});

test("a copy can be pasted again and again without keys @touch", async ({ life, page }) => {
  await life.visit(EMPTY);
  await life.touch([-1, -1]);
  await life.press("Select");
  const [from, to] = [await life.pointOf([-2, -2]), await life.pointOf([0, 0])];
  await (await Fingers.on(page)).swipe(from, to);
  await life.press("Copy");
  for (const cell of [0, 1]) {
    await life.press("Paste");
    await expect(page.locator("#clip")).toContainClass("has-stamp");
    await life.touch([cell, cell]);
  }
  await life.expectCells("O..", ".O.", "..O");
});
