// A server that a test has to itself. Its new port gives the page empty storage, and closing it is a
// dropped connection in any browser.

import { fileURLToPath } from "node:url";

import { preview } from "vite";

export const BUILT = fileURLToPath(new URL("../dist", import.meta.url));

export interface Site {
  address: string;
  close(): Promise<void>;
}

export async function serve(outDir = BUILT): Promise<Site> {
  const server = await preview({
    configFile: false,
    base: "/some/folder/",
    build: { outDir },
    logLevel: "silent",
    preview: { host: "127.0.0.1", port: 0 },
  });
  return { address: server.resolvedUrls?.local[0] ?? "", close: () => server.close() };
}
