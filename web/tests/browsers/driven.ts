// The page as WebDriver drives it, on a server of its own.

import { test as base, expect } from "@playwright/test";
import { By, Key, type WebDriver } from "selenium-webdriver";
import { Command, Name } from "selenium-webdriver/lib/command.js";

import { CELL, type Cell, readCells } from "../life";
import { serve, type Site } from "../site";
import { type Engine, withBrowser } from "./drivers";

export class DrivenPage {
  constructor(
    readonly driver: WebDriver,
    readonly site: Site,
  ) {}

  async visit(link = ""): Promise<void> {
    await this.driver.get(this.site.address + link);
    await this.waitFor("#board[aria-busy=false]");
  }

  async comeBack(): Promise<void> {
    // In Firefox, WebDriver's own refresh goes around the service worker.
    const address = await this.driver.getCurrentUrl();
    await this.driver.get("about:blank");
    await this.driver.get(address);
    await this.waitFor("#board[aria-busy=false]");
  }

  /** Runs a function in the page, and waits for any promise that it returns. */
  evaluate<Args extends unknown[], Result>(script: (...args: Args) => Result, ...args: Args) {
    return this.driver.executeScript<Awaited<Result>>(script, ...args);
  }

  async waitFor(selector: string): Promise<void> {
    const isShown = (selector: string) => document.querySelector(selector)?.checkVisibility();
    await poll(() => this.evaluate(isShown, selector), selector).toBe(true);
  }

  async click(selector: string): Promise<void> {
    await this.waitFor(selector);
    await this.driver.findElement(By.css(selector)).click();
  }

  async command(name: string): Promise<void> {
    await this.click(`[data-command=${name}]`);
  }

  async type(...keys: string[]): Promise<void> {
    await this.driver
      .actions()
      .sendKeys(...keys)
      .perform();
  }

  async typeWithControl(key: string): Promise<void> {
    await this.driver.actions().keyDown(Key.CONTROL).sendKeys(key).keyUp(Key.CONTROL).perform();
  }

  /** Presses a pointer for each path, moves them all along together, and lifts them. */
  async drag(pointerType: "mouse" | "touch", ...paths: Cell[][]): Promise<void> {
    const origin = await this.driver.findElement(By.css("#board"));
    const actions = paths.map((path, index) => {
      const [first, ...rest] = path.map(([x, y]) => {
        return { type: "pointerMove", origin, x: (x + 0.5) * CELL, y: (y + 0.5) * CELL };
      });
      const [down, up] = ["pointerDown", "pointerUp"].map((type) => ({ type, button: 0 }));
      const id = `${pointerType} ${index}`;
      return {
        type: "pointer",
        id,
        parameters: { pointerType },
        actions: [first, down, ...rest, up],
      };
    });
    await this.driver.execute(new Command(Name.ACTIONS).setParameter("actions", actions));
  }

  /** The text of an element, or the value of a field. */
  read(selector: string): Promise<string> {
    return this.evaluate((selector) => {
      const element = document.querySelector<HTMLInputElement>(selector);
      return element?.matches("input, textarea") ? element.value : (element?.textContent ?? "");
    }, selector);
  }

  async expectText(selector: string, text: RegExp): Promise<void> {
    await poll(() => this.read(selector), selector).toMatch(text);
  }

  async expectCells(...rows: string[]): Promise<void> {
    await poll(() => this.evaluate(readCells, [rows.length >> 1, CELL])).toEqual(rows);
  }
}

/** An error counts as a wrong answer, since WebKit fails a script that a navigation cuts off. */
export function poll(read: () => Promise<unknown>, message?: string) {
  return expect.poll(() => read().catch(String), { message, intervals: [20, 50, 100] });
}

export const test = base.extend<{ life: DrivenPage }, { engine: Engine; driver: WebDriver }>({
  engine: ["chromium", { scope: "worker", option: true }],
  driver: [({ engine }, use) => withBrowser(engine, use), { scope: "worker" }],
  life: async ({ driver }, use) => {
    const site = await serve();
    await use(new DrivenPage(driver, site));
    await site.close();
  },
});
