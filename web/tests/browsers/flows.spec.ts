// The main flows in each browser, with its own storage, clipboard, service worker and stack.

import { expect } from "@playwright/test";
import { Key } from "selenium-webdriver";
import { Command } from "selenium-webdriver/lib/command.js";

import { EMPTY } from "../life";
import { type DrivenPage, poll, test } from "./driven";

/** Waits until the game is saved, which it is before any saved work is listed. */
async function expectDrawing(life: DrivenPage, facts: RegExp): Promise<void> {
  await life.command("open");
  await life.expectText("#drawings .facts", facts);
  await life.click("#open-dialog .close");
}

test("a drawing is run, copied, shared, and found again at the next visit", async ({ life }) => {
  await life.visit(EMPTY);
  // prettier-ignore
  await life.drag("mouse", [[-1, 0], [1, 0]]);
  await life.expectCells("...", "OOO", "...");
  await life.type(" ");
  await life.expectCells(".O.", ".O.", ".O.");

  await life.type("a");
  await life.command("copy");
  await life.expectText("#notice-text", /^Copied\.$/);
  await life.command("open");
  await life.expectText("#drawings .facts", /Population 3/);
  await life.click("#open-dialog textarea");
  await life.typeWithControl("v");
  await life.expectText("#open-dialog textarea", /o\$o\$o!/);

  await life.comeBack();
  await life.expectCells(".O.", ".O.", ".O.");
  await life.command("share");
  await life.expectText("[name=link]", /cells=/);
  const link = await life.read("[name=link]");
  await life.click("#share-dialog .close");
  await life.command("clear");
  await life.expectCells("...", "...", "...");
  await life.driver.get(link);
  await life.expectCells(".O.", ".O.", ".O.");
});

test("one finger draws, and two pinch @fingers", async ({ life }) => {
  await life.visit(EMPTY);
  // prettier-ignore
  await life.drag("touch", [[-1, 0], [1, 0]]);
  await life.expectCells("...", "OOO", "...");
  // prettier-ignore
  await life.drag("touch", [[-1, 2], [-2, 2]], [[1, 2], [2, 2]]);
  await life.expectText("#scale", /^1:64$/);
  await life.expectText("#population", /^3$/);
});

test("the library, Identify, Export and the tour work offline after one visit", async ({
  life,
}) => {
  await life.visit();
  await poll(() => life.evaluate(() => navigator.serviceWorker.controller?.state)).toBe(
    "activated",
  );
  await life.site.close();

  await life.command("library");
  await life.waitFor(".card img[src]");
  await life.type("loafer", Key.ENTER);
  await life.expectText("#population", /^20$/);
  await life.command("open");
  await life.waitFor("#opened img[src]");

  await life.comeBack();
  await life.command("identify");
  await life.expectText("#identity", /loafer.*period 7/is);
  // WebDriver has no way to a download, so this reads the file that the link would have saved.
  await life.evaluate(() => {
    HTMLAnchorElement.prototype.click = function () {
      void fetch(this.href).then(
        async (file) => (document.title = (await file.text()).slice(0, 6)),
      );
    };
  });
  await life.command("save");
  await life.click(".choice[value=gif]");
  await life.expectText("title", /^GIF89a$/);
  await life.command("help");
  await life.click("#help-tour button");
  await life.click("#tour-actions button");
  await life.expectText("#tour-verdict", /^Right/);
});

/** Adds random bytes to a database of the test's own, until the browser refuses them. */
async function fillStorage(): Promise<string> {
  const opening = indexedDB.open("filler");
  opening.onupgradeneeded = () =>
    opening.result.createObjectStore("filler", { autoIncrement: true });
  await new Promise((resolve) => (opening.onsuccess = resolve));
  const database = opening.result;
  let refusal: DOMException | null = null;
  while (!refusal) {
    const bytes = new Uint8Array(128 << 10).map(() => 256 * Math.random());
    const writing = database.transaction("filler", "readwrite");
    writing.objectStore("filler").add(bytes);
    await new Promise((resolve) => (writing.oncomplete = writing.onabort = resolve));
    refusal = writing.error;
  }
  database.close();
  return refusal.name;
}

test("a drawing that finds the storage full is saved once there is room @quota", async ({
  life,
  engine,
}) => {
  if (engine === "chromium") {
    const params = { origin: new URL(life.site.address).origin, quotaSize: 6 << 20 };
    const command = { cmd: "Storage.overrideQuotaForOrigin", params };
    await life.driver.execute(new Command("sendDevToolsCommand").setParameters(command));
  }
  await life.visit(EMPTY);
  await poll(() => life.evaluate(() => navigator.serviceWorker.controller?.state)).toBe(
    "activated",
  );
  expect(await life.evaluate(fillStorage)).toBe("QuotaExceededError");
  await life.driver.get(`${life.site.address}#pattern=random:900x900&seed=1&x=-9&y=-9&zoom=5`);
  await life.expectText("#population", /,/);
  await life.drag("mouse", [[0, 0]]);
  await life.expectText("#unsaved-text", /storage is full/);

  await life.evaluate(
    () => new Promise((it) => (indexedDB.deleteDatabase("filler").onsuccess = it)),
  );
  await expectDrawing(life, /Population 40\d,\d{3}/);
  await life.expectText("#unsaved-text", /^$/);
  await life.comeBack();
  await life.expectCells("...", ".O.", "...");
});
