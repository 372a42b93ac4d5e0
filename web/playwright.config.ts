import { defineConfig } from "@playwright/test";

import { launchOptions } from "./chromium.js";
import type { Engine } from "./tests/browsers/drivers";

const port = process.env.PORT ?? "4719";
// A sub-folder, since the page must work from one.
const baseURL = `http://127.0.0.1:${port}/some/folder/`;
const testDir = "tests/browsers";

export default defineConfig<object, { engine: Engine }>({
  testDir: "tests",
  forbidOnly: true,
  workers: 1,
  reporter: "list",
  timeout: 90_000,
  expect: { timeout: 20_000 },
  use: {
    baseURL,
    launchOptions,
    permissions: ["clipboard-read", "clipboard-write"],
    reducedMotion: "reduce",
    // Requests that a service worker answers are hidden from `page.route`.
    serviceWorkers: "block",
  },
  webServer: {
    command: `vite preview --port ${port} --strictPort --base /some/folder/`,
    url: baseURL,
  },
  projects: [
    {
      name: "desktop",
      testIgnore: "browsers/*",
      grepInvert: /@touch/,
      use: { viewport: { width: 1280, height: 800 } },
    },
    {
      name: "phone",
      grep: /@touch|@both/,
      use: {
        viewport: { width: 390, height: 844 },
        deviceScaleFactor: 2,
        isMobile: true,
        hasTouch: true,
      },
    },
    { name: "chromium", testDir, use: { engine: "chromium" } },
    { name: "firefox", testDir, use: { engine: "firefox" } },
    // WebKitGTK's driver turns a touch into a click, and its storage has no limit to reach.
    { name: "webkit", testDir, grepInvert: /@fingers|@quota/, use: { engine: "webkit" } },
  ],
});
