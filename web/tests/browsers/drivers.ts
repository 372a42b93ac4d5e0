// The system's own Chromium, Firefox and WebKit, each through its WebDriver program on PATH.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtemp, rm } from "node:fs/promises";
import { type AddressInfo, createServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";

import { expect } from "@playwright/test";
import { Builder, type WebDriver } from "selenium-webdriver";

import { launchOptions } from "../../chromium.js";

export type Engine = keyof typeof DRIVERS;

/** Firefox gives a host a fifth of this, which must hold every test's offline copy of the page. */
const FIREFOX_STORAGE_KIBIBYTES = 130 << 10;

const DRIVERS = {
  chromium: {
    command: ["chromedriver"],
    capabilities: {
      browserName: "chrome",
      "goog:chromeOptions": {
        binary: launchOptions.executablePath,
        args: [...launchOptions.args, "--headless", "--no-sandbox", "--disable-component-update"],
      },
    },
  },
  firefox: {
    command: ["geckodriver", "--websocket-port=0"],
    capabilities: {
      browserName: "firefox",
      "moz:firefoxOptions": {
        args: ["-headless"],
        prefs: { "dom.quotaManager.temporaryStorage.fixedLimit": FIREFOX_STORAGE_KIBIBYTES },
      },
    },
  },
  // WebKitGTK has no headless mode.
  webkit: {
    command: ["xvfb-run", "--auto-servernum", "WebKitWebDriver"],
    capabilities: { browserName: "MiniBrowser" },
  },
};

/** Starts a browser, lets `use` drive it, and ends every process that was started for it. */
export async function withBrowser(engine: Engine, use: (driver: WebDriver) => Promise<void>) {
  const { command, capabilities } = DRIVERS[engine];
  const [program = "", ...args] = command;
  const port = await freePort();
  const env = { ...process.env, TMPDIR: await mkdtemp(join(tmpdir(), "lidka-")) };
  const server = spawn(program, [...args, `--port=${port}`], {
    detached: true,
    stdio: "ignore",
    env,
  });
  await once(server, "spawn");
  try {
    const address = `http://127.0.0.1:${port}`;
    await expect(() => fetch(`${address}/status`)).toPass({ intervals: [50] });
    const builder = new Builder().disableEnvironmentOverrides().usingServer(address);
    const driver = await builder.withCapabilities(capabilities).build();
    await driver.manage().window().setRect({ width: 1280, height: 800 });
    await use(driver).finally(() => driver.quit());
  } finally {
    if (server.pid) process.kill(-server.pid);
    await rm(env.TMPDIR, { recursive: true, force: true, maxRetries: 5 });
  }
}

async function freePort(): Promise<number> {
  const probe = createServer().listen(0, "127.0.0.1");
  await once(probe, "listening");
  const { port } = probe.address() as AddressInfo;
  await once(probe.close(), "close");
  return port;
}
