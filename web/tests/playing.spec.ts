import { expect } from "@playwright/test";

import { EMPTY, Fingers, test } from "./life";

test("a blinker that is drawn turns, and turns back @both", async ({ life }) => {
  await life.visit(EMPTY);
  await life.touch([-1, 0], [0, 0], [1, 0]);
  await life.expectCells("...", "OOO", "...");
  await life.press("Step");
  await life.expectCells(".O.", ".O.", ".O.");
  await life.expectFigures("1", "3");
  await life.press("Step back");
  await life.expectCells("...", "OOO", "...");
});

test("undo and redo go one stroke at a time @both", async ({ life }) => {
  await life.visit(EMPTY);
  await life.touch([0, 0], [1, 1], [0, 0]);
  await life.expectCells("...", "...", "..O");
  await life.press("Undo");
  await life.expectCells("...", ".O.", "..O");
  await life.press("Undo");
  await life.expectCells("...", ".O.", "...");
  await life.press("Redo");
  await life.expectCells("...", ".O.", "..O");
});

test("the first visit plays, and graphs its population @both", async ({ life, page }) => {
  await life.visit();
  await life.press("Population graph");
  await life.press("Play");
  await expect(page.locator("#graph-line")).toHaveAttribute("points", /(\S+ ){4}/);
  await life.press("Pause");
  await expect(life.button("Play")).toBeVisible();
});

test("Reset keeps cells that were drawn on the opening pattern", async ({ life, page }) => {
  await life.visit();
  const population = Number(await page.locator("#population").textContent());
  await life.touch([-8, 5], [-7, 5], [-6, 5]);
  await life.press("Play");
  await expect(page.locator("#generation")).not.toHaveText("90");
  await life.press("Reset");
  await life.expectFigures("90", String(population + 3));
});

test("the graph of a jump has the true peak, or says that it is sampled", async ({
  life,
  page,
}) => {
  await life.visit("#pattern=acorn&generation=5206");
  await life.press("Population graph");
  await expect(page.locator("#graph-caption")).toHaveText("Peak 1,057 at generation 4,408");
  await life.visit("#pattern=gosper-gun&generation=1e12");
  await expect(page.locator("#graph-caption")).toContainText("Sampled");
});

test("a selection is identified without the board's edges", async ({ life, page }) => {
  await life.visit("#pattern=glider&rule=Life:P12,12&generation=2");
  await life.expectFigures("2", "5");
  for (const key of ["a", "i"]) await page.keyboard.press(key);
  await expect(page.locator("#identity")).toContainText(/Selection at generation 2.*spaceship/s);
});

test("clearing the board stops Identify", async ({ life, page }) => {
  await life.visit("#pattern=glider");
  await page.route("**/*.wasm", () => undefined);
  const job = page.waitForEvent("worker");
  await life.press("Identify");
  const stopped = (await job).waitForEvent("close");
  await life.press("Clear");
  await stopped;
  await expect(page.locator("#identity")).toBeHidden();
});

test("a glider from the library leaves an empty board its rule", async ({ life, page }) => {
  await life.visit("#rule=HighLife");
  await life.press("Library");
  await life.press("Add glider to the board");
  await life.press("Place");
  await life.expectFigures("0", "5");
  await expect(page.locator("#rule")).toHaveText("HighLife");
});

test("a long run can be cancelled, and the game goes on @both", async ({ life, page }) => {
  await life.visit("#pattern=random:256x256&seed=1&rule=Seeds:T256,256");
  await life.press("Go to a generation");
  await page.getByRole("textbox", { name: "Generation" }).fill("1e15");
  await life.press("Go");
  await expect(page.locator("#progress")).toContainText("Running to generation 1e15");
  await life.press("Cancel");
  await expect(page.locator("#progress")).toBeHidden();
  await life.press("Reset");
  await life.press("Step");
  await expect(page.locator("#generation")).toHaveText("1");
});

test("the page outlives a crash of its engine, with the drawing", async ({ life, page }) => {
  await life.visit(EMPTY);
  await life.touch([-1, 0], [0, 0], [1, 0]);
  await life.saved();
  // This is how Firefox reports a full stack.
  await page.workers()[0]?.evaluate(() => {
    performance.now = () => {
      throw Object.assign(new Error("a trap made by the test"), { name: "InternalError" });
    };
  });
  await life.press("Step");
  await life.expectAlert("The engine failed");
  await expect(async () => {
    await life.press("Step");
    await expect(page.locator("#generation")).not.toHaveText("0", { timeout: 1000 });
  }).toPass();
  await expect(page.locator("#population")).toHaveText("3");
});

test("the keyboard alone draws, selects, turns and leaves the board", async ({ life, page }) => {
  await life.visit(EMPTY);
  await page.locator("#board").focus();
  for (const key of ["d", "ArrowLeft", "D", "ArrowRight", "ArrowRight", "D", "Escape"]) {
    await page.keyboard.press(key);
  }
  await life.expectCells("...", "OOO", "...");
  for (const key of ["a", ">", "Escape"]) await page.keyboard.press(key);
  await life.expectCells(".O.", ".O.", ".O.");
  for (const key of [" ", "Tab"]) await page.keyboard.press(key);
  await life.expectFigures("2", "3");
  for (const key of ["Escape", "Tab"]) await page.keyboard.press(key);
  await expect(life.button("Draw")).toBeFocused();
});

test("the wheel zooms about the pointer", async ({ life, page }) => {
  await life.visit(EMPTY);
  await life.touch([3, 2]);
  await page.mouse.wheel(0, 100);
  await expect(page.locator("#scale")).toHaveText("1:16");
  await life.expectFigures("0", "1");
  await life.touch([3, 2]);
  await life.expectFigures("0", "0");
});

test("one finger draws, and two pan and pinch without drawing @touch", async ({ life, page }) => {
  await life.visit(EMPTY);
  const fingers = await Fingers.on(page);
  const gesture = async (...steps: [number, number][][]) => {
    for (const [index, cells] of [...steps, []].entries()) {
      const points = await Promise.all(cells.map((cell) => life.pointOf(cell)));
      const type = index === 0 ? "touchStart" : cells.length > 0 ? "touchMove" : "touchEnd";
      await fingers.send(type, points);
    }
  };
  await gesture([[-1, 0]], [[1, 0]]);
  await life.expectCells("...", "OOO", "...");
  // prettier-ignore
  await gesture([[-3, 2], [3, 2]], [[-3, 3], [3, 3]]);
  await life.expectCells("...", "...", "OOO");
  // prettier-ignore
  await gesture([[-1, 2], [1, 2]], [[-2, 2], [2, 2]]);
  await expect(page.locator("#scale")).toHaveText("1:64");
  await life.expectFigures("0", "3");
});

test("Why? names the rule that decides a cell's fate @both", async ({ life, page }) => {
  await life.visit(EMPTY);
  await life.touch([-1, 0], [0, 0], [1, 0]);
  await life.press("Why?");
  await life.touch([0, 1]);
  await expect(page.locator("#why")).toContainText("has 3 live neighbours, so it comes to life");
  await expect(page.locator("#why [aria-current=true]")).toContainText("Reproduction");
  await life.touch([1, 0]);
  await expect(page.locator("#why [aria-current=true]")).toContainText("Under-population");
  await life.expectFigures("0", "3");
});

test("the rule and the board can be changed, but not so as to lose cells", async ({
  life,
  page,
}) => {
  await life.visit("#pattern=pulsar");
  await life.press("Board Endless");
  await page.getByLabel("Known rules").selectOption("Star Wars");
  await page.getByRole("combobox", { name: "Board" }).selectOption("Wrapped");
  await page.getByLabel("Width").fill("5");
  await life.press("Apply");
  await life.expectAlert("too small");
  await page.getByLabel("Width").fill("50");
  await life.press("Apply");
  await expect(page.locator("#rule, #grid")).toHaveText(["Star Wars", "Wrapped 50×40"]);
  await expect(life.button("State 3")).toBeVisible();
  await life.expectFigures("0", "48");
});

test("a pattern from the library is found, opened and identified @both", async ({ life, page }) => {
  await life.visit(EMPTY);
  await life.press("Library");
  await expect(page.locator("#library-count")).toHaveText(/^2,\d{3} patterns$/);
  await page.locator(".card").last().scrollIntoViewIfNeeded();
  await expect(page.locator(".card").nth(30)).toBeAttached();
  const first = page.locator(".card").first();
  await page.getByRole("searchbox").fill("Gosper glider gun");
  await expect(first).toContainText(/gosper/i);
  await page.getByRole("searchbox").fill("methuselah");
  await expect(first).toContainText(/r-pentomino|acorn|diehard/i);
  await life.press("Spaceship");
  await page.getByRole("searchbox").fill("josh ball");
  await expect(first).toContainText("loafer");
  await expect(first.locator("img")).toHaveJSProperty(
    "naturalHeight",
    112 * (await page.evaluate(() => devicePixelRatio)),
  );
  await first.click();
  await life.expectFigures("0", "20");
  await life.press("Identify");
  await expect(page.locator("#identity")).toContainText(/loafer.*period 7/i);

  await life.press("Population graph");
  await life.press("Why?");
  await expect(page.locator("#identity-headline")).toBeInViewport({ ratio: 1 });
  await life.press("Clear");
  await expect(page.locator("#identity")).toBeHidden();
});
