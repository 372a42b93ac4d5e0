import { AxeBuilder } from "@axe-core/playwright";
import { expect } from "@playwright/test";

import { test } from "./life";

const DIALOGS = { light: ["Library", "Export", "Share"], dark: ["Help", "Open", "Rule Life"] };

for (const colorScheme of ["light", "dark"] as const) {
  test(`the ${colorScheme} theme passes an accessibility scan @both`, async ({ life, page }) => {
    const scan = async (part: string) => {
      const { violations } = await new AxeBuilder({ page }).include(part).setLegacyMode().analyze();
      expect(violations.map(({ id, nodes }) => [id, nodes.map(({ html }) => html)])).toEqual([]);
    };
    await page.emulateMedia({ colorScheme });
    await life.visit();
    await life.press("Population graph");
    await life.touch([-3, 3]);
    await life.press("Why?");
    await page.keyboard.press("a");
    await expect(life.button("Copy")).toBeVisible();
    await scan("html");

    for (const dialog of DIALOGS[colorScheme]) {
      await life.press(dialog);
      await expect(page.getByRole("dialog")).toBeVisible();
      await scan("dialog[open]");
      await life.press("Close");
    }
  });
}
