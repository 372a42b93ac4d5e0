// `<lidka-viewer>` in an article, loaded from the packed package on another origin, as from a CDN.

import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { createServer, type RequestListener, type Server } from "node:http";
import type { AddressInfo } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";

import { AxeBuilder } from "@axe-core/playwright";
import { expect, type Locator, type Page, test } from "@playwright/test";

const GLIDER = "x = 3, y = 3\n  bo$2bo$3o!";
const servers: Server[] = [];
let [folder, packageOrigin, articleOrigin, article] = ["", "", "", ""];
let downloads: string[] = [];

async function serve(listener: RequestListener): Promise<string> {
  const server = createServer(listener);
  servers.push(server);
  await new Promise<void>((resolve) => server.listen(0, "127.0.0.1", resolve));
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
}

test.use({ reducedMotion: "no-preference" });

test.beforeAll(async () => {
  folder = mkdtempSync(join(tmpdir(), "lidka-"));
  const source = join(import.meta.dirname, "../../crates/lidka-wasm");
  const archive = execFileSync("npm", ["pack", "--silent", source], { cwd: folder });
  execFileSync("tar", ["xf", archive.toString().trim()], { cwd: folder });
  packageOrigin = await serve(({ url = "" }, response) => {
    downloads.push(url);
    const type = url.endsWith(".wasm") ? "application/wasm" : "text/javascript";
    response.writeHead(200, { "content-type": type, "access-control-allow-origin": "*" });
    response.end(readFileSync(join(folder, "package", url)));
  });
  articleOrigin = await serve((_, response) => {
    response.writeHead(200, { "content-type": "text/html; charset=utf-8" }).end(article);
  });
});

test.afterAll(() => {
  for (const server of servers) server.close().closeAllConnections();
  rmSync(folder, { recursive: true });
});

async function read(page: Page, body: string): Promise<Locator> {
  downloads = [];
  article = `<!doctype html><html lang="en"><title>An article</title>
    <meta name="viewport" content="width=device-width">
    <script type="module" src="${packageOrigin}/pkg/viewer/viewer.js"></script>
    <main style="max-width: 640px; margin: auto; padding-bottom: 200vh"><h1>Life</h1>${body}</main>`;
  await page.goto(articleOrigin);
  return page.locator("lidka-viewer");
}

const viewer = (text: string, attributes = "") =>
  `<lidka-viewer ${attributes}>\n  ${text}\n</lidka-viewer>`;
const button = (viewer: Locator, name: string) => viewer.getByRole("button", { name });

async function generationOf(viewer: Locator): Promise<number> {
  const figures = await viewer.getByRole("status").textContent();
  return Number(/Generation ([\d,]+)/.exec(figures ?? "")?.[1]?.replaceAll(",", ""));
}

async function expectToRun(viewer: Locator, generations = 20): Promise<void> {
  await expect(viewer.getByRole("status")).toContainText("Generation");
  const from = await generationOf(viewer);
  await expect.poll(() => generationOf(viewer)).toBeGreaterThan(from + generations);
}

test("twenty share one engine, and only those in view run @both", async ({ page }) => {
  const viewers = await read(page, viewer(GLIDER, "play speed=5").repeat(20));
  const [first, last] = [viewers.first(), viewers.last()];
  await expectToRun(first);
  await expect(last.getByRole("status")).toBeEmpty();

  await last.scrollIntoViewIfNeeded();
  await expectToRun(last);
  const left = await generationOf(first);
  await expectToRun(last);
  expect(await generationOf(first)).toBe(left);
  await first.scrollIntoViewIfNeeded();
  await expectToRun(first);

  expect(page.workers()).toHaveLength(1);
  expect(downloads).toEqual(["/pkg/viewer/viewer.js", "/pkg/viewer/lidka_wasm_bg.wasm"]);
  const { scrollWidth, clientWidth } = await page.locator("html").evaluate((html) => {
    return { scrollWidth: html.scrollWidth, clientWidth: html.clientWidth };
  });
  expect(scrollWidth).toBe(clientWidth);
});

test("it follows a script, whose labels stay text", async ({ page }) => {
  const script = `[[ AUTOSTART X 0 ZOOM 8 STARS LABEL 1 -4 8 "<img src=x> #G" T 30 X 20 "There" STOP 30 ]]`;
  const shown = await read(
    page,
    viewer(`<script type="text/plain">#C ${script}\n${GLIDER}</script>`),
  );
  await expect(shown.getByText("<img src=x> 30", { exact: true })).toBeVisible();
  await expect(button(shown, "Play")).toBeVisible();
  await expect(shown.getByText("There", { exact: true })).toBeVisible();
  await expect(shown.getByText("followed without STARS.")).toBeVisible();
  await expect(page.locator("img")).toHaveCount(0);

  const label = shown.getByText(/^<img/);
  const atEnd = await label.boundingBox();
  await button(shown, "Reset").click();
  await expect(label).toHaveText("<img src=x> 0");
  const middle = (box: typeof atEnd) => (box ? box.x + box.width / 2 : NaN);
  expect(middle(await label.boundingBox()) - middle(atEnd)).toBeCloseTo(20 * 8, 0);
});

test("the page follows the same script", async ({ page }) => {
  const script = `#C [[ AUTOSTART STARS STOP 9 "Look" LABEL 1 -4 32 "<b>#G</b>" ]]\n${GLIDER}`;
  await page.goto(`#pattern=${encodeURIComponent(script)}`);
  for (const text of ["<b>9</b>", "Look", "followed without STARS."]) {
    await expect(page.getByText(text).first()).toBeVisible();
  }
});

test("the wheel scrolls the article, even after a click", async ({ page }) => {
  const shown = await read(page, viewer(GLIDER));
  await button(shown, "Play").click();
  await shown.getByRole("img").click();
  await page.mouse.wheel(0, 100);
  await expect.poll(() => page.evaluate(() => scrollY)).toBe(100);
  await expectToRun(shown, 2);
  await expect(shown.getByRole("status")).toContainText("Population 5 ");
});

test("a swipe scrolls the article @touch", async ({ page, context }) => {
  const shown = await read(page, viewer(GLIDER, "play"));
  await expectToRun(shown, 0);
  const device = await context.newCDPSession(page);
  for (const y of [300, 280, 240, 200, 160]) {
    const type = y === 300 ? "touchStart" : "touchMove";
    await device.send("Input.dispatchTouchEvent", { type, touchPoints: [{ x: 200, y }] });
  }
  await device.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
  await expect.poll(() => page.evaluate(() => scrollY)).toBeGreaterThan(50);
  await expect(button(shown, "Pause")).toHaveCount(1);
  await expect(shown.getByRole("status")).toContainText("Population 5 ");
});

test("a bad pattern shows its error as text, until it is mended", async ({ page }) => {
  const viewers = await read(
    page,
    viewer("x = 1, y = 1, rule = &lt;i>\no!") + viewer(GLIDER, "speed=fast"),
  );
  await expect(viewers.getByRole("alert")).toHaveText([/Cannot show.*<i>/, /viewer's speed/]);
  await viewers.first().evaluate((viewer) => (viewer.textContent = "blinker"));
  await expect(viewers.first().getByRole("status")).toContainText("Population 3");
  await expect(viewers.first().getByRole("alert", { includeHidden: true })).toBeEmpty();
});

test("it is accessible, and keeps still for a reader who asks for that", async ({ page }) => {
  await page.emulateMedia({ reducedMotion: "reduce" });
  const scripted = `#N A glider\n#C [[ AUTOSTART STARS "Hello" ]]\n${GLIDER}`;
  await read(page, viewer("?!") + viewer(scripted, "theme=dark") + viewer(GLIDER, "play"));
  const figure = page.getByRole("figure", { name: "A glider" });
  await expect(figure.getByRole("status")).toContainText("Generation 0 ");
  for (const key of ["Tab", "Tab", "Tab", "Enter"]) await page.keyboard.press(key);
  await expect(figure.getByRole("status")).toContainText("Generation 1 ");
  const { violations } = await new AxeBuilder({ page }).setLegacyMode().analyze();
  expect(violations.map(({ id, nodes }) => [id, nodes.map(({ html }) => html)])).toEqual([]);
});
