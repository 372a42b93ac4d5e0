// The browser's storage at its worst: full, switched off, or left in the middle of a save.

import { expect, type Page } from "@playwright/test";

import { EMPTY, test } from "./life";

/** Makes the worker's writes fail as they do on a full disk, or lets them through again. */
async function setFull(page: Page, isFull: boolean): Promise<void> {
  await page.workers()[0]?.evaluate((isFull) => {
    const [store, kept] = [IDBObjectStore.prototype, Symbol.for("put")];
    if (isFull) Reflect.set(store, kept, Reflect.get(store, "put"));
    const refuse = () => {
      throw new DOMException("", "QuotaExceededError");
    };
    Reflect.set(store, "put", isFull ? refuse : Reflect.get(store, kept));
  }, isFull);
}

/** Whether the browser would ask before it left the page. */
function isGuarded(page: Page): Promise<boolean> {
  return page.evaluate(() => !dispatchEvent(new Event("beforeunload", { cancelable: true })));
}

test("a drawing that found the storage full is saved once there is room", async ({
  life,
  page,
}) => {
  await life.visit(EMPTY);
  await setFull(page, true);
  await life.touch([0, 0]);
  await life.expectAlert("storage is full");
  expect(await isGuarded(page)).toBe(true);

  await setFull(page, false);
  await life.touch([1, 1]);
  await expect(page.locator("#unsaved")).toBeHidden();
  await expect.poll(() => isGuarded(page)).toBe(false);
  await page.reload();
  await life.ready();
  await life.expectCells("...", ".O.", "..O");
});

test("a drawing that is cleared while the storage is full is held until there is room", async ({
  life,
  page,
}) => {
  await life.visit(EMPTY);
  await setFull(page, true);
  await life.touch([0, 0], [1, 1]);
  await life.press("Clear");
  await life.expectFigures("0", "0");
  expect(await isGuarded(page)).toBe(true);

  await setFull(page, false);
  await life.press("Open");
  await expect(page.locator("#drawings")).toContainText("Population 2");
  await expect.poll(() => isGuarded(page)).toBe(false);
});

test("without storage the game plays, says so and keeps its link", async ({ life, page }) => {
  await page.route("**/worker-*", async (route) => {
    const refusal = `indexedDB.open = () => { throw new DOMException("denied", "SecurityError"); };`;
    const response = await route.fetch();
    await route.fulfill({ response, body: refusal + (await response.text()) });
  });
  await life.visit("#pattern=glider");
  await life.expectAlert("will not survive a reload");
  await life.press("Step");
  await life.expectFigures("1", "5");
  await page.reload();
  await life.expectFigures("0", "5");
});

test("a link survives a reload while the engine is still on its way", async ({ life, page }) => {
  await page.route("**/*.wasm", () => undefined, { times: 1 });
  const asked = page.waitForRequest("**/*.wasm");
  await page.goto("#pattern=acorn");
  await asked;
  await page.reload();
  await life.expectFigures("0", "7");
  await expect(page).not.toHaveURL(/#/);
});

test("a reload in the middle of a save brings back the one before", async ({ life, page }) => {
  await life.visit(EMPTY);
  await life.touch([0, 0]);
  await life.saved();

  // The transaction takes the new save, and is then held open.
  await page.workers()[0]?.evaluate(() => {
    IDBObjectStore.prototype.put = function (value: unknown, key?: IDBValidKey) {
      const stall = () => (this.count().onsuccess = stall);
      if (this.name === "tabs") stall();
      this.delete(key ?? (value as { key: string }).key);
      return this.add(value, key);
    };
  });
  await life.touch([1, 0]);
  await life.expectFigures("0", "2");
  expect(await isGuarded(page)).toBe(true);
  await page.reload();
  await life.ready();
  await life.expectCells("...", ".O.", "...");
});
