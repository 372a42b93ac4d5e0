import { expect, test } from "@playwright/test";

import { downloadBytes } from "../bench/download.js";

test("the whole page is under 700 kB, gzipped", () => {
  expect(downloadBytes()).toBeLessThan(700_000);
});
