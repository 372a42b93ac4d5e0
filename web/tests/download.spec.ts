import { basename } from "node:path";

import { expect } from "@playwright/test";

import { downloadBytes, firstDownload } from "../bench/download.js";
import { test } from "./life";

test("drawing and saved work need under 700 kB, gzipped", async ({ life, page }) => {
  const asked = new Set<string>();
  page.on("request", (request) => {
    if (request.url().includes("/assets/")) asked.add(basename(request.url()));
  });
  await life.visit();
  await life.touch([0, 5]);
  await life.press("Open");
  await expect(page.locator("#drawings img")).toHaveAttribute("src");

  const counted = firstDownload().map((file) => basename(file));
  expect([...asked, "icon.svg", "index.html", "manifest.webmanifest"].sort()).toEqual(
    counted.sort(),
  );
  expect(downloadBytes()).toBeLessThan(700_000);
});
