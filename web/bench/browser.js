// The built page, served from this machine to a fresh Chromium.

import { fileURLToPath } from "node:url";

import { chromium } from "@playwright/test";
import { preview } from "vite";

import { launchOptions } from "../chromium.js";

const ROOT = fileURLToPath(new URL("..", import.meta.url));

/**
 * @template Result
 * @param {(page: import("@playwright/test").Page) => Promise<Result>} measure
 */
export async function inChromium(measure) {
  const server = await preview({ root: ROOT, logLevel: "silent", preview: { port: 0 } });
  const browser = await chromium.launch(launchOptions);
  try {
    const baseURL = server.resolvedUrls?.local[0];
    return await measure(
      await browser.newPage({ baseURL, viewport: { width: 1280, height: 800 } }),
    );
  } finally {
    await browser.close();
    await server.close();
  }
}
