import { readFileSync } from "node:fs";
import { createRequire } from "node:module";

import { defineConfig, type Plugin } from "vite";
import { VitePWA } from "vite-plugin-pwa";

/** Replaces each `<i data-icon="NAME">` with that Lucide icon, so that none is fetched or scripted. */
const icons: Plugin = {
  name: "icons",
  transformIndexHtml: (html) =>
    html.replace(/<i data-icon="([a-z0-9-]+)"><\/i\s*>/g, (_, name: string) => {
      const file = createRequire(import.meta.url).resolve(`lucide-static/icons/${name}.svg`);
      return readFileSync(file, "utf8").replace("<svg", '<svg aria-hidden="true"').trim();
    }),
};

/** The manifest, and a service worker that keeps every file. `src/offline.ts` registers it. */
const offline = VitePWA({
  injectRegister: false,
  includeManifestIcons: false,
  manifest: {
    name: "Lidka",
    short_name: "Lidka",
    description: "Conway's Game of Life on an endless grid",
    theme_color: "#0b6e64",
    background_color: "#0b6e64",
    icons: [192, 512].flatMap((side) =>
      ["any", "maskable"].map((purpose) => ({
        src: `icon-${side}.png`,
        sizes: `${side}x${side}`,
        type: "image/png",
        purpose,
      })),
    ),
  },
  workbox: {
    globPatterns: ["**/*.{html,css,js,wasm,svg,png}"],
    maximumFileSizeToCacheInBytes: 16 << 20,
    // The first visit is served from the cache too, in case the connection drops during it.
    clientsClaim: true,
    // Other pages in the same folder are none of its business.
    navigateFallback: null,
    ignoreURLParametersMatching: [/./],
    inlineWorkboxRuntime: true,
  },
});

export default defineConfig({
  // Relative addresses let the page live in any folder.
  base: "./",
  plugins: [icons, offline],
  worker: { format: "es" },
  server: { host: "127.0.0.1", fs: { allow: [".", "../crates/lidka-wasm"] } },
});
