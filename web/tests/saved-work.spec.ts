// Drawings across visits, tabs and mistakes, and their list in the Open dialog.

import { type BrowserContext, expect, type Locator } from "@playwright/test";

import firstRelease from "./first-release-store.json" with { type: "json" };
import { EMPTY, Life, test } from "./life";

/** Opens the list, and checks the population in each of its drawings' rows. */
async function expectDrawings(life: Life, ...populations: string[]): Promise<Locator> {
  await life.press("Open");
  const rows = life.page.locator("#drawings > ul > li");
  await expect(rows).toContainText(populations.map((count) => `Population ${count} `));
  await expect(rows).toHaveCount(populations.length);
  return rows;
}

/** A new tab, which may start with another's place in history, as a duplicate does. */
async function newTab(context: BrowserContext, state: unknown = null): Promise<Life> {
  const life = new Life(await context.newPage(), false);
  await life.page.addInitScript((state) => history.replaceState(history.state ?? state, ""), state);
  await life.visit();
  return life;
}

test("new tabs and reopening make no copies, and push nothing out", async ({ life, context }) => {
  await life.visit(EMPTY);
  await life.touch([0, 0], [1, 1]);
  await life.press("Clear");
  await life.touch([-1, 0], [0, 0], [1, 0]);
  await life.press("Step");
  const rows = await expectDrawings(life, "3", "2");
  for (let count = 0; count < 13; count++) await (await newTab(context)).page.close();
  await rows.last().locator(".open").click();
  await life.expectCells("...", ".O.", "..O");
  await expectDrawings(life, "2", "3");
});

test("a duplicated tab and its original each keep their own drawing", async ({ life, page }) => {
  await life.visit(EMPTY);
  await life.touch([0, 0]);
  await life.saved();
  const duplicate = await newTab(page.context(), await page.evaluate((): unknown => history.state));
  await duplicate.touch([1, 1]);
  await duplicate.saved();
  await life.touch([-1, -1]);
  await life.saved();
  await life.reload();
  await life.expectCells("O..", ".O.", "...");
  await duplicate.reload();
  await duplicate.expectCells("...", ".O.", "..O");
});

test("a drawing is kept when it is erased, or dies out and is drawn over", async ({
  life,
  page,
}) => {
  await life.visit(EMPTY);
  await life.touch([-1, 0], [0, 0], [1, 0]);
  for (const key of ["a", "Delete"]) await page.keyboard.press(key);
  await life.touch([0, 0], [2, 2]);
  await life.press("Step");
  await life.expectFigures("1", "0");
  await life.touch([0, 0]);
  const rows = await expectDrawings(life, "1", "2", "3");
  await rows.nth(1).locator(".open").click();
  await life.expectFigures("0", "2");
});

test("a large drawing is kept when it is cleared before its save is due", async ({
  life,
  page,
}) => {
  await life.visit("#pattern=random:1500x1500&seed=1&x=-9&y=-9&zoom=5");
  await life.touch([0, 0]);
  await page.keyboard.press("N");
  await life.touch([1, 1]);
  await life.press("Open");
  await expect(page.locator("#drawings .facts")).toHaveText([/ 1 /, / 1,1\d\d,\d{3} /]);
});

test("reloads on the way to a saved generation do not lose it", async ({ life, page }) => {
  await life.visit("#pattern=random:256x256&seed=1&rule=Seeds:T256,256&generation=1e15");
  for (let count = 0; count < 2; count++) {
    await expect(page.locator("#generation")).not.toHaveText("0");
    await life.saved();
    await life.reload();
    await expect(page.locator("#progress")).toContainText("Running to generation 1e15");
  }
});

test("a drawing is named, has versions, and is deleted only on request @both", async ({
  life,
  page,
}) => {
  const name = "<b>Mine</b>";
  await life.visit(EMPTY);
  await life.touch([-1, 0], [0, 0], [1, 0], [0, 0]);
  const row = await expectDrawings(life, "2");
  await row.getByLabel("Name").fill(name);
  await expect(page.locator("#name")).toHaveText(name);
  await life.reload();
  await expectDrawings(life, "2");
  await expect(row.locator("img")).toHaveJSProperty("complete", true);
  await row.getByText("1 earlier version").click();
  await row.locator("details .open").click();
  await life.expectCells("...", "OOO", "...");

  await expectDrawings(life, "3");
  await life.press(`Delete ${name}`);
  await row.getByRole("button", { name: "Undo" }).click();
  await expect(row.getByLabel("Name")).toHaveValue(name);
  await life.reload();
  await expectDrawings(life, "3");
  await life.press(`Delete ${name}`);
  await expect(row).toContainText(`Deleted ${name}`);
  await life.reload();
  await life.expectFigures("0", "0");
  await life.touch([0, 0]);
  await expectDrawings(life, "1");
});

test("the first drawing asks the browser to keep the storage", async ({ life, page }) => {
  await page.addInitScript(() => {
    navigator.storage.persist = () => Promise.resolve(Boolean((document.title = "Asked")));
  });
  await life.visit(EMPTY);
  await expect(page).not.toHaveTitle("Asked");
  await life.touch([0, 0]);
  await expect(page).toHaveTitle("Asked");
});

// The file is a dump of what that release's page wrote in Chromium, over seven tabs.
test("everything that the first release saved is moved over, once", async ({ life, page }) => {
  await page.goto("icon.svg");
  await page.evaluate(async ({ database, version, store, entries }) => {
    const opening = indexedDB.open(database, version);
    opening.onupgradeneeded = () => {
      const saves = opening.result.createObjectStore(store);
      for (const { key, value } of entries) saves.put(value, key);
    };
    await new Promise((resolve) => (opening.onsuccess = resolve));
    opening.result.close();
  }, firstRelease);

  const reloaded = await newTab(page.context(), firstRelease.historyState);
  await reloaded.expectFigures("1", "5");
  await life.visit(EMPTY);
  const rows = await expectDrawings(life, "5", "4", "2", "3");
  await life.press("Open at generation 5,206");
  await life.expectFigures("5,206", "633");
  await life.press("Open");
  await life.press("Open Größe");
  await life.press("Step");
  await expect(page.locator("#rule")).toHaveText("Fade");

  await expectDrawings(life, "4", "5", "2", "3");
  await life.press("Delete Größe");
  await expect(rows.first()).toContainText("Deleted");
  await life.reload();
  await expectDrawings(life, "5", "2", "3");
  await rows.last().locator(".open").click();
  await life.expectCells("...", "OOO", "...");
});
