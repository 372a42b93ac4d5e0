// Times each feature on square soups, through the package in Node and through the page in Chromium.
//
// Usage: features.js SIDE...

import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

import { Game, Pattern } from "lidka";

import { inChromium } from "./browser.js";

/** @typedef {import("@playwright/test").Page} Page */
/** @typedef {Record<string, () => unknown>} Features */

/**
 * @param {Buffer} file
 * @returns {Features}
 */
function inPackage(file) {
  const game = new Game("rule=Life", 1280, 700);
  /** @param {import("lidka").Action[]} actions */
  const perform = (...actions) => {
    for (const action of actions) game.perform(action);
    while (game.idleTime !== undefined) game.work(8);
  };
  return {
    load: () => game.load(Pattern.read(file)),
    population: () => game.pattern().population,
    bounds: () => game.pattern().bounds,
    draw: () => game.scene("dark"),
    save: () => game.pattern().text("rle"),
    share: () => game.drawingFields(),
    render: () => game.pattern().png(),
    step: () => perform("step"),
    edit: () => perform("draw", "draw"),
    undo: () => perform("undo"),
    transform: () => perform("select-all", "rotate-right", "cancel"),
    xor: () => game.pattern().symmetricDifference(game.pattern().translated(3, 4)),
    convert: () => game.pattern().converted("LifeHistory"),
    advance: () => perform("select-all", "advance"),
    move: () => perform("select-all", "lift", "rotate-right", "confirm"),
    identify: () => game.pattern().identify(),
  };
}

/**
 * Each ends once its result is on show, with the population.
 *
 * @param {Page} page
 * @param {string} file
 * @returns {Features}
 */
function inPage(page, file) {
  /** @param {string} id @param {() => Promise<unknown>} act */
  const untilChanged = async (id, act) => {
    const before = await page.textContent(`#${id}`);
    await act();
    const hasChanged = (/** @type {(string | null)[]} */ [id, before]) =>
      document.getElementById(id ?? "")?.textContent !== before;
    await page.waitForFunction(hasChanged, [id, before]);
  };
  /** @param {string[]} keys */
  const press = async (...keys) => {
    for (const key of keys) await page.keyboard.press(key);
  };
  /** @param {string} format */
  const download = async (format) => {
    await press("s");
    const button = page.locator(`.choice[value=${format}]`);
    await Promise.all([page.waitForEvent("download"), button.dispatchEvent("click")]);
    await page.locator("#save-dialog").waitFor({ state: "hidden" });
  };
  return {
    load: () => untilChanged("population", () => page.setInputFiles("#open-input", file)),
    save: () => download("rle"),
    render: () => download("png"),
    draw: () => untilChanged("scale", () => press("]")),
    step: () => untilChanged("generation", () => press(" ")),
    edit: () => untilChanged("population", () => press("d", "d")),
    undo: () => untilChanged("population", () => press("u")),
    transform: () => untilChanged("speed", () => press("a", ">", "Escape", "+")),
    advance: () => untilChanged("population", () => press("a", "j")),
    move: () => untilChanged("speed", () => press("a", "V", "ArrowUp", "Enter", "+")),
    objects: async () => {
      await press("O");
      await page
        .locator("#circuits-facts", { hasText: /\d objects?/ })
        .waitFor({ state: "attached" });
      await press("O");
    },
    convert: () => untilChanged("rule", () => press("H")),
    identify: () => untilChanged("identity-headline", () => press("i")),
  };
}

/** @type {Record<string, Record<string, number>>} */
const milliseconds = {};

/** @param {string} column @param {Features} features */
async function time(column, features) {
  for (const [name, use] of Object.entries(features)) {
    const started = performance.now();
    await use();
    (milliseconds[name] ??= {})[column] = Math.round(performance.now() - started);
  }
}

const folder = mkdtempSync(join(tmpdir(), "lidka-"));
for (const side of process.argv.slice(2)) {
  const file = Buffer.from(Pattern.parse(`random:${side}x${side}`, { seed: 1 }).text("rle"));
  const path = join(folder, `${side}.rle`);
  writeFileSync(path, file);
  await time(`package ${side}`, inPackage(file));
  await inChromium(async (page) => {
    await page.goto("./#rule=Life");
    await page.locator("#board[aria-busy=false]").waitFor();
    await time(`page ${side}`, inPage(page, path));
  });
}
rmSync(folder, { recursive: true });
console.table(milliseconds);
