// Builds `<lidka-viewer>` into the JavaScript package: one script, and the engine beside it.

import { defineConfig } from "vite";

const assetFileNames = "[name][extname]";

export default defineConfig({
  base: "./",
  publicDir: false,
  worker: { rolldownOptions: { output: { assetFileNames } } },
  build: {
    outDir: "../crates/lidka-wasm/pkg/viewer",
    emptyOutDir: true,
    rolldownOptions: {
      input: "src/viewer/element.ts",
      output: { entryFileNames: "viewer.js", assetFileNames },
    },
  },
});
