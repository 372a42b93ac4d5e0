// The HTML that Share gives, in someone's article.

import { expect, type Page } from "@playwright/test";

import { Fingers, type Life, test } from "./life";

/** Shares a link's game, and shows that HTML in a long article. */
async function embed(life: Life, link: string) {
  const { page } = life;
  await life.visit(link);
  await life.press("Share");
  await expect(page.getByLabel("Embed in a page")).toHaveValue(/iframe/);
  const html = await page.getByLabel("Embed in a page").inputValue();
  const body = `<meta name="viewport" content="width=device-width">${html}<p style="height: 300vh">`;
  await page.route("**/article", (route) => route.fulfill({ contentType: "text/html", body }));
  await page.goto("article");
  const frame = page.frameLocator("iframe");
  await expect(frame.locator("#board")).toHaveAttribute("aria-busy", "false");
  return frame;
}

const scrolled = (page: Page) => page.evaluate(() => scrollY);

test("a game that was playing plays, fits the article and lets a swipe scroll @touch", async ({
  life,
  page,
}) => {
  const frame = await embed(life, "#pattern=pulsar&play=1");
  await expect(frame.locator("#play")).toHaveText("Pause");
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(390);

  const fingers = await Fingers.on(page);
  await fingers.swipe([100, 250], [100, 200], [100, 150]);
  await expect.poll(() => scrolled(page)).toBeGreaterThan(20);
  await expect(frame.locator("#play")).toHaveText("Pause");
});

test("the wheel scrolls the article until a click, which does not draw", async ({ life, page }) => {
  const frame = await embed(life, "#pattern=block&x=0&y=0&zoom=4");
  await frame.locator("#play").click();
  await page.mouse.move(100, 200);
  await page.mouse.wheel(0, 50);
  await expect.poll(() => scrolled(page)).toBe(50);

  await page.mouse.click(100, 200);
  await page.mouse.wheel(0, 100);
  await expect(frame.locator("#scale")).toHaveText("1:8");
  await expect(frame.locator("#play")).toHaveText("Pause");
  await expect(frame.locator("#population")).toHaveText("4");
  await page.mouse.click(100, 200);
  await expect(frame.locator("#population")).toHaveText("5");

  await page.mouse.move(900, 200);
  await expect(frame.getByRole("button", { name: "Draw and zoom" })).toBeVisible();
});

test("a link from a desktop shows a phone the whole pattern", async ({ life, page }) => {
  await life.visit("#pattern=gosper-gun");
  await expect(page.locator("#scale")).toHaveText("1:32");
  await life.press("Share");
  await expect(page.getByLabel("Link", { exact: true })).toHaveValue(/#/);
  const link = await page.getByLabel("Link", { exact: true }).inputValue();
  await page.goto("about:blank");
  await page.setViewportSize({ width: 390, height: 844 });
  await life.visit(link);
  await expect(page.locator("#scale")).toHaveText("1:8");
});
