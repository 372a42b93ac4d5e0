// The size of the built page, for the benchmark and the tests.

import { readdirSync, readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { gzipSync } from "node:zlib";

/** What is fetched only later: the tour, the service worker and the icons for a home screen. */
const LATER = /^(tour-|sw\.js|icon-)/;

/** The path of every other file but the worker for the whole package, and the module that it names. */
export function firstDownload() {
  const folder = new URL("../dist", import.meta.url);
  const files = readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((file) => join(file.parentPath, file.name));
  const worker = files.find((file) => basename(file).startsWith("full.worker")) ?? "";
  const script = readFileSync(worker, "utf8");
  const isLater = (/** @type {string} */ name) => LATER.test(name) || script.includes(name);
  return files.filter((file) => file !== worker && !isLater(basename(file)));
}

/** The first download, gzipped. */
export function downloadBytes() {
  return firstDownload().reduce((sum, file) => sum + gzipSync(readFileSync(file)).length, 0);
}
