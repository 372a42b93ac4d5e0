// Building circuits: coordinates, objects, timing and trails.

import { readFile } from "node:fs/promises";

import { expect, type Page } from "@playwright/test";
import { Pattern, searchCatalogue } from "lidka";

import { EMPTY, type Life, test } from "./life";

/** A glider around (-2, 1) and another around (2, 1), in the view of `EMPTY`. */
const GLIDERS = `#pattern=${encodeURIComponent("#CXRLE Pos=-3,0\nx = 7, y = 3\nbo3bo$2bo3bo$3ob3o!")}&x=0&y=0&zoom=5`;

async function goToCell({ page }: Life, cell: string): Promise<void> {
  await page.getByTitle("Go to a cell").click();
  await page.getByLabel("Column and row").fill(cell);
  await page.keyboard.press("Enter");
  await expect(page.locator("#position")).toContainText(`(${cell})`);
}

async function pickFromLibrary(life: Life, query: string, name: string): Promise<void> {
  await life.press("Library");
  await life.page.getByLabel("Search the library").fill(query);
  await life.press(`Add ${name} to the board`);
  await expect(life.button("Place")).toBeVisible();
}

async function pressKeys(page: Page, ...keys: string[]): Promise<void> {
  for (const key of keys) await page.keyboard.press(key);
}

test("a gun, a reflector and an eater are built into a circuit", async ({ life, page }) => {
  await life.visit("#pattern=simkin-gun&generation=240");
  await life.expectFigures("240", "46");
  await page.keyboard.press("O");
  await expect(page.locator("#circuits-facts")).toHaveText("7 objects and 13 other cells");
  await page.keyboard.press("G");
  await page.getByLabel("Column and row").fill("-15, -32");
  await page.keyboard.press("Enter");
  await expect(page.locator("#cell-dialog")).toBeHidden();
  await page.keyboard.press("k");
  await life.expectAlert("glider: spaceship of period 4, in lane 17");

  await pickFromLibrary(life, "snark", "Snark");
  await life.press("Rotate right");
  await goToCell(life, "-62, -70");
  await page.mouse.move(300, 300);
  await life.press("Place");
  await pickFromLibrary(life, "eater", "eater1");
  await page.keyboard.press("y");
  await goToCell(life, "80, -200");
  await pressKeys(page, "Enter", "g");
  await page.getByLabel("Generation", { exact: true }).fill("120720");
  await page.keyboard.press("Enter");
  await life.expectFigures("120,720", "130");
});

test("an object is picked, advanced, found and moved by XOR @both", async ({ life, page }) => {
  await life.visit(GLIDERS);
  await life.press("Circuits");
  await life.press("Select");
  await life.touch([-2, 2]);
  await life.expectAlert("glider: spaceship of period 4");
  await expect(page.locator("#position")).toContainText("3×3 at (-3, 0)");
  await life.press("Copies");
  await expect(page.locator("#circuits-facts")).toHaveText("2 copies");

  await life.press("Inside");
  await expect(page.locator("#position")).toContainText("3×3 at (-3, 1)");
  await life.press("Undo");
  await expect(page.locator("#position")).toContainText("3×3 at (-3, 0)");
  await life.press("Outside");
  await expect(page.locator("#circuits-facts")).toHaveText("2 copies");

  await life.press("Move");
  await life.press("Later");
  await expect(page.locator("#position")).toContainText("phase 1");
  await life.press("OR");
  await goToCell(life, "1, 1");
  await life.press("Place: XOR");
  await life.expectFigures("0", "0");
});

test("cells that are being moved are exported, shared and saved where they were", async ({
  life,
  page,
}) => {
  await life.visit(EMPTY);
  await life.touch([0, 0], [1, 0], [1, 1]);
  for (const key of ["a", "V", "ArrowUp"]) await page.keyboard.press(key);
  await life.expectFigures("0", "0");

  await life.press("Export");
  const downloading = page.waitForEvent("download");
  await page.getByRole("button", { name: "RLE" }).click();
  expect(await readFile(await (await downloading).path(), "utf8")).toContain("2o$bo!");
  await life.press("Share");
  await expect(page.getByLabel("Link", { exact: true })).toHaveValue(/#/);
  const link = await page.getByLabel("Link", { exact: true }).inputValue();
  await life.press("Close");
  await life.saved();
  await life.reload();
  await life.expectCells("...", ".OO", "..O");

  for (const key of ["a", "V", "ArrowUp", "Enter"]) await page.keyboard.press(key);
  await life.saved();
  await life.reload();
  await life.expectCells(".OO", "..O", "...");
  await life.visit(link);
  await life.expectCells("...", ".OO", "..O");
});

test("trails are counted apart, and a rule of fewer states keeps the live cells", async ({
  life,
  page,
}) => {
  await life.visit("#pattern=blinker");
  await life.press("Circuits");
  await life.press("Trails");
  await life.press("Step");
  await life.expectFigures("1", "3");
  await expect(page.locator("#rule")).toHaveText("LifeHistory");
  await expect(page.locator("#circuits-facts")).toHaveText("2 in trails");

  await page.keyboard.press("R");
  await page.locator("#rule-dialog [name=rule]").fill("HighLife");
  await life.press("Apply");
  await life.expectAlert("Only the live cells were kept");
  await life.expectFigures("1", "3");
});

test("a search that takes long holds up nothing, and Escape ends it", async ({ life, page }) => {
  await life.visit(GLIDERS);
  // The module that searches never arrives.
  await page.route("**/*.wasm", () => undefined);
  await page.keyboard.press("O");
  await expect(page.locator("#progress")).toContainText("Searching");
  await page.keyboard.press("[");
  await expect(page.locator("#scale")).toHaveText("1:16");
  await page.keyboard.press("Escape");
  await expect(page.locator("#progress")).toBeHidden();
  await expect(life.button("Objects")).toHaveAttribute("aria-pressed", "false");
});

test("every pattern in the library opens by its name", () => {
  const names = searchCatalogue("").map(({ name }) => name);
  expect(names.length).toBeGreaterThan(2300);
  expect(names.filter((name) => Pattern.parse(name).population === 0n)).toEqual([]);
});
