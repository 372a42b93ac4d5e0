// Long jobs on a copy of the pattern. Each has a worker to itself, so the game runs on meanwhile,
// and ending the worker both cancels the job and returns its memory.

import init, { Game, Pattern, type Theme } from "#game";

import { preview } from "./preview";
import type { Surface } from "./protocol";
import { catchTraps } from "./wasm";

export const jobs = {
  async text(file: Uint8Array, format: "rle" | "mc") {
    await init();
    return new Blob([catchTraps(() => Pattern.read(file).text(format))]);
  },

  /** A picture of the whole pattern in a link, with its figures. */
  async preview(link: string, surface: Surface, theme: Theme) {
    await init();
    return preview(() => new Game(link, surface.width, surface.height), surface, theme);
  },
};

export type Jobs = typeof jobs;
