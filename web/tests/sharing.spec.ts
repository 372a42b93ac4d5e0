import { readFile } from "node:fs/promises";

import { expect } from "@playwright/test";

import { EMPTY, Life, test } from "./life";

const POST = `Re: Thread for your accidental discoveries
Has anyone seen this before? It's tiny!

[code]x = 3, y = 3, rule = B3/S23
bo$2bo$3o![/code]
Thanks in advance.`;

const file = (name: string, text: string) => ({ name, mimeType: "", buffer: Buffer.from(text) });

test("a forum post is pasted and placed @both", async ({ life }) => {
  await life.visit(EMPTY);
  await life.paste(POST);
  await expect(life.button("Place")).toBeVisible();
  await life.touch([0, 0]);
  await life.expectFigures("0", "5");
  await life.expectCells(".O.", "..O", "OOO");
});

test("a post in another rule is opened, identified and filmed", async ({ life, page }) => {
  const post = "A small ship:\nCode: Select all\nx = 3, y = 2, rule = B3/S2-i34q\n3o$bo!\nCheers";
  await life.visit();
  await life.paste(post);
  await expect(page.locator("#rule")).toHaveText("tlife");
  await page.keyboard.press("i");
  await expect(page.locator("#identity")).toContainText("spaceship of period 5");
  await life.press("Export");
  const downloading = page.waitForEvent("download");
  await page.getByRole("button", { name: "GIF" }).click();
  expect(await readFile(await (await downloading).path(), "latin1")).toMatch(/^GIF89a/);

  await life.paste(post.replace("B3/S2-i34q", "B36/S23"));
  await life.expectAlert("It was made for HighLife");
  await expect(page.locator("#rule")).toHaveText("tlife");
});

test("a student learns the rules and sends a drawing @touch", async ({ life, page, context }) => {
  await page.addInitScript(() => {
    navigator.share = (data) => navigator.clipboard.writeText(data?.url ?? "");
  });
  await life.visit();
  await expect(page.locator("#scale")).toHaveText("1:32");
  await life.press("Help");
  await expect(page.locator("#help-touch")).toContainText("Pinch");
  await life.press("Close");
  await life.press("Clear");
  await life.touch([-1, 0], [0, 0], [1, 0]);
  await life.press("Share");
  await life.press("Send the link");
  const sent = () => page.evaluate(() => navigator.clipboard.readText());
  await expect.poll(sent).toContain("cells=");

  const friend = new Life(await context.newPage(), true);
  await friend.visit(await sent());
  await friend.expectCells("...", "OOO", "...");
});

test("a shared link opens the same game in a new page @both", async ({ life, page, context }) => {
  await life.visit(EMPTY);
  await life.touch([-1, 0], [0, 0], [1, 0]);
  await life.press("Step");
  await life.expectFigures("1", "3");
  await life.press("Share");
  await life.press("Copy link");
  await expect(page.locator("#share-note")).toHaveText("Copied.");
  const link = await page.evaluate(() => navigator.clipboard.readText());

  const friend = new Life(await context.newPage(), false);
  await friend.visit(link);
  await friend.expectFigures("1", "3");
  await friend.expectCells(".O.", ".O.", ".O.");
});

test("a link can be written by hand, and embedded", async ({ life }) => {
  await life.visit("#pattern=acorn&generation=5206&embed=1");
  await life.expectFigures("5,206", "633");
  await expect(life.button("Play")).toBeVisible();
  await expect(life.button("Library")).toBeHidden();
  await expect(life.page.getByRole("link").locator("svg")).toBeVisible();
});

test("work survives a reload, other tabs and being cleared @both", async ({
  life,
  page,
  context,
}) => {
  await life.visit(EMPTY);
  await life.touch([0, 0], [1, 0], [1, 1]);
  await life.expectFigures("0", "3");

  const other = new Life(await context.newPage(), false);
  await other.visit("#pattern=acorn");
  await other.page.close();
  await page.reload();
  await life.ready();
  await life.expectCells("...", ".OO", "..O");

  await life.press("Clear");
  await life.expectFigures("0", "0");
  await life.press("Open");
  await life.press("Open Drawing");
  await life.expectCells("...", ".OO", "..O");
});

test("a bad paste, file or link shows its cause and changes nothing", async ({ life, page }) => {
  await life.visit(EMPTY);
  await life.touch([0, 0]);
  await life.paste("x = 3, y = 1, rule = B9/S23\n3o!");
  await life.expectAlert(/Cannot paste.*B9/);
  await life.paste("random:2000000x2000000");
  await life.expectAlert(/Cannot paste.*memory/);
  await page.evaluate(() => {
    const dataTransfer = new DataTransfer();
    dataTransfer.items.add(new File(["PK\x03\x04\0"], "all.zip"));
    document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
  });
  await life.expectAlert(/all\.zip.*zip archive/);
  await page.evaluate(() => (location.hash = "pattern=acron"));
  await life.expectAlert("did you mean acorn");
  await life.expectCells("...", ".O.", "...");

  await page.goto("about:blank");
  await life.visit("#cells=H4sIAAAA");
  await life.expectAlert("Cannot follow the link");
  await life.expectCells("...", ".O.", "...");
});

test("a script's unknown command is named once, and not as an error", async ({ life, page }) => {
  await life.visit(`#pattern=${encodeURIComponent("#C [[ FOO ]]\nx = 3, y = 1\n3o!")}`);
  await life.expectAlert("without FOO");
  await expect(page.locator("#notice")).not.toHaveClass(/is-error/);
  await life.saved();
  await life.reload();
  await life.expectFigures("0", "3");
  expect(await page.locator("#notice-text").textContent()).toBe("");
});

test("names and comments from a file stay text", async ({ life, page }) => {
  const markup = "<b>bold</b> & <i>more</i>";
  await life.visit(EMPTY);
  const text = `#N ${markup}\n#C ${markup}\nx = 3, y = 1\n3o!`;
  await page.locator("#open-input").setInputFiles(file("a.rle", text));
  await life.press(markup);
  await expect(page.locator("#about-comments")).toHaveText(markup);
});

test("a rule file runs the pattern that comes with it, after a reload too", async ({
  life,
  page,
}) => {
  const table = "n_states:3\nneighborhood:vonNeumann\nsymmetries:none\n1,0,0,0,0,2\n2,0,0,0,0,0";
  await life.visit(EMPTY);
  await page
    .locator("#open-input")
    .setInputFiles([
      file("spark.rle", "x = 1, y = 1, rule = Fade\nA!"),
      file("Fade.rule", `@RULE Fade\n@TABLE\n${table}\n`),
    ]);
  await expect(page.locator("#rule")).toHaveText("Fade");
  await life.saved();
  await page.reload();
  await life.ready();
  await life.press("Step");
  await life.expectFigures("1", "1");
  await life.press("Step");
  await life.expectFigures("2", "0");
});

test("a pattern is exported in each format", async ({ life, page }) => {
  await life.visit("#pattern=glider");
  const formats = { RLE: "bo$2bo$3o!", Macrocell: "[M2]", PNG: "PNG\r\n", GIF: "GIF89a" };
  for (const [format, content] of Object.entries(formats)) {
    await life.press("Export");
    const downloading = page.waitForEvent("download");
    await page.getByRole("button", { name: format }).click();
    const download = await downloading;
    expect(download.suggestedFilename()).toMatch(/^glider\./);
    expect(await readFile(await download.path(), "latin1")).toContain(content);
  }
});

test("a long GIF shows its progress, lets RLE by, and can be cancelled", async ({ life, page }) => {
  await life.visit("#pattern=random:128x128&seed=1&rule=Seeds:T128,128");
  await life.press("Export");
  await page.getByLabel("GIF frames").fill("1000");
  await page.getByLabel("Generations a frame").fill("10000");
  const job = page.waitForEvent("worker");
  await page.getByRole("button", { name: "GIF" }).click();
  const stopped = (await job).waitForEvent("close");
  await expect(page.getByRole("progressbar")).toHaveAttribute("value", /^0\.\d/);

  await life.press("Export");
  await page.getByLabel("GIF frames").fill("");
  const downloading = page.waitForEvent("download");
  await page.getByRole("button", { name: "RLE" }).click();
  expect((await downloading).suggestedFilename()).toMatch(/\.rle$/);
  await expect(page.locator("#progress")).toContainText("Exporting GIF");
  await life.press("Cancel");
  await stopped;
  await expect(page.locator("#progress")).toBeHidden();
});
