// The page as a test drives it. Any error in the page, or request to another host, fails the test.

import { test as base, type CDPSession, expect, type Locator, type Page } from "@playwright/test";

/** An empty board whose middle is the corner of cell (0, 0), with cells of `CELL` pixels. */
export const EMPTY = "#rule=Life&x=0&y=0&zoom=5";
export const CELL = 32;

export type Cell = [x: number, y: number];

export class Life {
  constructor(
    readonly page: Page,
    private readonly hasTouch: boolean,
  ) {}

  async visit(link = ""): Promise<void> {
    await this.page.goto(link || "./");
    await this.ready();
  }

  async ready(): Promise<void> {
    await expect(this.page.locator("#board")).toHaveAttribute("aria-busy", "false");
  }

  async reload(): Promise<void> {
    await this.page.reload();
    await this.ready();
  }

  /** Waits until the game is saved, which it is before any saved work is listed. */
  async saved(): Promise<void> {
    await this.press("Open");
    await expect(this.page.locator(".saved:visible").first()).toBeVisible();
    await this.press("Close");
  }

  button(name: string): Locator {
    return this.page.getByRole("button", { name, exact: true }).filter({ visible: true });
  }

  /** Presses a button, from the menu if the screen is too narrow for it. */
  async press(name: string): Promise<void> {
    const isInMenu =
      (await this.page.locator("#menu").getByText(name, { exact: true }).count()) > 0;
    const isTuckedAway = isInMenu && !(await this.button(name).isVisible());
    if (isTuckedAway) await this.button("More").click();
    await this.button(name).click();
  }

  /** Where a cell is, on a board that has not moved since it was `EMPTY`. */
  async pointOf([x, y]: Cell): Promise<[number, number]> {
    const box = await this.page.locator("#board").boundingBox();
    if (!box) throw new Error("the board is not on show");
    return [box.x + box.width / 2 + (x + 0.5) * CELL, box.y + box.height / 2 + (y + 0.5) * CELL];
  }

  async touch(...cells: Cell[]): Promise<void> {
    for (const cell of cells) {
      const point = await this.pointOf(cell);
      await (this.hasTouch ? this.page.touchscreen.tap(...point) : this.page.mouse.click(...point));
    }
  }

  async paste(text: string): Promise<void> {
    await this.page.evaluate((text) => navigator.clipboard.writeText(text), text);
    await this.page.keyboard.press("Control+v");
  }

  async expectFigures(generation: string, population: string): Promise<void> {
    await expect(this.page.locator("#figures dd")).toHaveText([generation, population]);
  }

  async expectAlert(text: string | RegExp): Promise<void> {
    await expect(this.page.getByRole("alert").filter({ hasText: text })).toBeVisible();
  }

  /** Checks the canvas's own pixels around cell (0, 0), with `O` for any colour but the ground's. */
  async expectCells(...rows: string[]): Promise<void> {
    await expect.poll(() => this.page.evaluate(readCells, [rows.length >> 1, CELL])).toEqual(rows);
  }
}

/** Runs in the page, and gives the rows of cells within `reach` of (0, 0), from the canvas's pixels. */
export function readCells([reach = 0, cell = 0]: number[]): string[] {
  const canvas = document.querySelector("canvas") as HTMLCanvasElement;
  const copy = new OffscreenCanvas(canvas.width, canvas.height).getContext("2d");
  copy?.drawImage(canvas, 0, 0);
  const colourAt = (x: number, y: number) => {
    const [across, down] = [(x + 0.5) * cell, (y + 0.5) * cell];
    const left = canvas.width / 2 + across * devicePixelRatio;
    const top = canvas.height / 2 + down * devicePixelRatio;
    return copy?.getImageData(left, top, 1, 1).data.join();
  };
  const places = Array.from({ length: 2 * reach + 1 }, (_, index) => index - reach);
  const ground = colourAt(-5, -5);
  return places.map((y) => places.map((x) => (colourAt(x, y) === ground ? "." : "O")).join(""));
}

type Point = readonly [x: number, y: number];

/** Touches on a clock of the test's own, so that a busy machine does not change the gesture. */
export class Fingers {
  private seconds = Date.now() / 1000;

  private constructor(private readonly screen: CDPSession) {}

  static async on(page: Page): Promise<Fingers> {
    return new Fingers(await page.context().newCDPSession(page));
  }

  /** Says where every finger is, some milliseconds after the last time. */
  async send(type: "touchStart" | "touchMove" | "touchEnd", points: Point[], after = 10) {
    const touchPoints = points.map(([x, y], id) => ({ x, y, id }));
    this.seconds += after / 1000;
    await this.screen.send("Input.dispatchTouchEvent", {
      type,
      touchPoints,
      timestamp: this.seconds,
    });
  }

  async swipe(from: Point, ...path: Point[]): Promise<void> {
    await this.send("touchStart", [from]);
    for (const point of path) await this.send("touchMove", [point], 100);
    await this.send("touchEnd", [], 100);
  }
}

export const test = base.extend<{ life: Life }>({
  life: async ({ page, context, hasTouch, baseURL }, use) => {
    const faults: string[] = [];
    context.on("weberror", (error) => faults.push(error.error().message));
    context.on("request", (request) => {
      if (!request.url().startsWith(String(baseURL)) && !request.url().startsWith("blob:")) {
        faults.push(`asked for ${request.url()}`);
      }
    });
    await use(new Life(page, hasTouch));
    expect(faults.filter((fault) => !fault.includes("made by the test"))).toEqual([]);
  },
});
