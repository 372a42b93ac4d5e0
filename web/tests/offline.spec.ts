// Installing and updating. Working offline is among the flows in browsers/.

import { cpSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";

import { expect } from "@playwright/test";

import { EMPTY, Life, test } from "./life";
import { BUILT, serve } from "./site";

test.use({ serviceWorkers: "allow" });

function edit(file: string, from: RegExp, to: string): void {
  writeFileSync(file, readFileSync(file, "utf8").replace(from, to));
}

test("an update waits for the other tabs, and keeps the drawing", async ({
  page,
  context,
}, info) => {
  const folder = info.outputPath("site");
  cpSync(BUILT, folder, { recursive: true });
  const site = await serve(folder);
  const life = new Life(page, false);
  await life.visit(site.address + EMPTY);
  await page.waitForFunction(() => navigator.serviceWorker.controller);
  await life.touch([0, 0]);

  edit(join(folder, "index.html"), /<title>/, "<title>New ");
  edit(join(folder, "sw.js"), /(index\.html.,revision:.)/, "$1new");
  const other = new Life(await context.newPage(), false);
  await other.visit(site.address);
  await other.press("Update");
  await other.expectAlert("close Lidka's other tabs first");
  await other.page.close();

  await life.touch([1, 1]);
  await expect(page).toHaveTitle(/^Lidka/);
  await life.press("Update");
  await expect(page).toHaveTitle(/^New Lidka/);
  await life.expectCells("...", ".O.", "..O");
  await site.close();
});

test("the manifest starts in the page's own folder, and its icons are there", async ({
  life,
  page,
  baseURL,
}) => {
  await life.visit();
  const browser = await page.context().newCDPSession(page);
  const { manifest, errors } = await browser.send("Page.getAppManifest");
  expect(errors).toEqual([]);
  expect(manifest).toMatchObject({ startUrl: baseURL, scope: baseURL, display: "kStandalone" });
  expect(manifest.icons).toHaveLength(4);
  for (const { url } of manifest.icons ?? []) {
    expect((await page.request.get(url)).headers()["content-type"]).toBe("image/png");
  }
});
