import { expect, type Page } from "@playwright/test";

import { EMPTY, test } from "./life";

const TABLE = "n_states:3\nneighborhood:vonNeumann\nsymmetries:none\n1,0,0,0,0,2\n2,0,0,0,0,0";
const FADE = `@RULE Fade\n@TABLE\n${TABLE}\n`;
const SPARK = "x = 3, y = 1, rule = Fade\nA.A!";

async function drop(page: Page, name: string, text: string): Promise<void> {
  await page.evaluate(
    ({ name, text }) => {
      const dataTransfer = new DataTransfer();
      dataTransfer.items.add(new File([text], name));
      document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
    },
    { name, text },
  );
}

test("a pattern opens when its rule file follows, under any file name", async ({ life, page }) => {
  await life.visit(EMPTY);
  await life.touch([0, 0]);
  await drop(page, "spark.rle", SPARK);
  await life.expectAlert(/spark\.rle.*Fade.*Open its \.rule file/);
  await drop(page, "Other.rule", FADE.replace("Fade", "Other"));
  await life.expectAlert("Kept the rule Other");
  await expect(page.locator("#rule")).toHaveText("Life");
  await drop(page, "Fade (1).rule", FADE);
  await life.expectFigures("0", "2");
  await expect(page.locator("#rule")).toHaveText("Fade");
});

test("a rule file is kept until it is forgotten, unless it is refused", async ({ life, page }) => {
  await life.visit("#pattern=glider");
  await drop(page, "WireWorld.rule", "@RULE WireWorld\n@TABLE\nn_states:many\n");
  await life.expectAlert("Cannot open WireWorld.rule");
  await drop(page, "wire.rle", "x = 4, y = 1, rule = WireWorld\nBA2C!");
  await life.expectFigures("0", "4");
  await drop(page, "Fade.rule", FADE);
  await life.expectAlert("Kept the rule Fade");

  await life.reload();
  await drop(page, "spark.rle", SPARK);
  await life.expectFigures("0", "2");
  await life.press("Rule Fade");
  await life.press("Forget Fade");
  await expect(page.locator("#rule-files")).toBeHidden();
  await life.reload();
  await drop(page, "spark.rle", SPARK);
  await life.expectAlert("unknown rule");
});
