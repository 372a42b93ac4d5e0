// Takes one measurement of the built page in Chromium for `cargo xtask bench`, and prints it as JSON.
//
// Usage: measure.js first-picture | download | smoothness FILE | run FILE GENERATIONS SECONDS

import { join } from "node:path";
import { fileURLToPath } from "node:url";

import { inChromium } from "./browser.js";
import { downloadBytes } from "./download.js";

/** @typedef {import("@playwright/test").Page} Page */

const PACKAGE = fileURLToPath(new URL("../../crates/lidka-wasm/pkg", import.meta.url));
const PANNING_MILLISECONDS = 5000;
/** A browser that has just been launched keeps every core busy for a while. */
const SETTLING_MILLISECONDS = 1500;

/** @param {Page} page */
async function firstPicture(page) {
  await page.goto("./");
  await page.locator("#board[aria-busy=false]").waitFor();
  const [mark] = await page.evaluate(() =>
    performance.getEntriesByName("first-picture").map((mark) => mark.startTime),
  );
  return { seconds: Number(mark) / 1000 };
}

/**
 * Pans and zooms while a pattern runs, and finds the main thread's longest task in a trace.
 *
 * @param {Page} page
 * @param {string} file
 */
async function smoothness(page, file) {
  await page.goto("./#rule=Life");
  await page.locator("#board[aria-busy=false]").waitFor();
  await page.locator("#open-input").setInputFiles(file);
  await page.locator("#population", { hasNotText: /^0$/ }).waitFor();
  await page.getByRole("button", { name: "Pan", exact: true }).click();
  await page.getByRole("button", { name: "Play" }).click();
  await page.locator("#generation", { hasNotText: /^0$/ }).waitFor();

  const browser = page.context().browser();
  await browser?.startTracing(page, { categories: ["toplevel", "blink.user_timing"] });
  await page.evaluate(() => performance.mark("panning"));
  const end = Date.now() + PANNING_MILLISECONDS;
  for (let turn = 0; Date.now() < end; turn++) {
    await page.mouse.move(640, 400);
    await page.mouse.down();
    await page.mouse.move(turn % 2 ? 600 : 680, turn % 2 ? 380 : 420, { steps: 8 });
    await page.mouse.up();
    await page.mouse.wheel(0, turn % 16 < 8 ? -100 : 100);
  }

  /** @type {{ name: string, pid: number, tid: number, dur?: number }[]} */
  const events = JSON.parse(String(await browser?.stopTracing())).traceEvents;
  const main = events.find(({ name }) => name === "panning");
  const tasks = events.filter(({ pid, tid, dur }) => pid === main?.pid && tid === main.tid && dur);
  if (tasks.length === 0) throw new Error("the trace holds no task of the page's");
  const longest = tasks.reduce((longest, { dur = 0 }) => Math.max(longest, dur), 0);
  return { longestTaskMilliseconds: longest / 1000 };
}

/**
 * Runs a file on the JavaScript package, in a blank page.
 *
 * @param {Page} page
 * @param {string[]} args
 */
async function run(page, [file = "", generations = "", limit = ""]) {
  await page.route("**/blank", (route) => route.fulfill({ contentType: "text/html", body: "" }));
  await page.route("**/pattern", (route) => route.fulfill({ path: file }));
  for (const name of ["lidka_wasm.js", "lidka_wasm_bg.wasm"]) {
    await page.route(`**/${name}`, (route) => route.fulfill({ path: join(PACKAGE, name) }));
  }
  await page.goto("blank");
  await page.waitForTimeout(SETTLING_MILLISECONDS);
  const inPage = async (/** @type {string[]} */ [script = "", generations = "", limit = ""]) => {
    /** @type {typeof import("lidka")} */
    const lidka = await import(script);
    const bytes = async (/** @type {string} */ name) => (await fetch(name)).bytes();
    const [module, pattern] = await Promise.all([bytes("lidka_wasm_bg.wasm"), bytes("pattern")]);

    const started = performance.now();
    await lidka.default({ module_or_path: module });
    const universe = new lidka.Universe(lidka.Pattern.read(pattern));
    const target = universe.generation + BigInt(generations);
    // In slices, as on the page, which lets the browser swap in optimised code.
    while (!universe.runToward(target, 8)) {
      if (performance.now() - started > 1000 * Number(limit)) throw new Error(`over ${limit} s`);
    }
    const population = String(universe.population);
    return { seconds: (performance.now() - started) / 1000, population };
  };
  return page.evaluate(inPage, ["/lidka_wasm.js", generations, limit]);
}

const [name = "", ...args] = process.argv.slice(2);
/** @type {Record<string, () => object>} */
const measurements = {
  download: () => ({ bytes: downloadBytes() }),
  "first-picture": () => inChromium(firstPicture),
  smoothness: () => inChromium((page) => smoothness(page, args[0] ?? "")),
  run: () => inChromium((page) => run(page, args)),
};
const measure = measurements[name];
if (!measure) throw new Error(`name one of ${Object.keys(measurements).join(", ")}`);
console.log(JSON.stringify(await measure()));
