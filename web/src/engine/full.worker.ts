// The jobs that need the whole JavaScript package, which the first picture does not wait for.

import { expose } from "comlink";
import init, { catalogueKinds, Game, Pattern, runSearch, searchCatalogue } from "lidka";
import type { Search, Theme } from "lidka";

import { preview } from "./preview";
import type { Surface } from "./protocol";
import { catchTraps, useAndFree } from "./wasm";

const GIF_FRAME_MILLISECONDS = 100;

/** Jobs may overlap, and a second `init` would start a second module. */
const loading = init();

/** Makes a call once the module is there. */
async function whenLoaded<Result>(call: () => Result): Promise<Result> {
  await loading;
  return catchTraps(call);
}

const jobs = {
  identify: (file: Uint8Array) => whenLoaded(() => Pattern.read(file).identify()),

  runSearch: (search: Search) => whenLoaded(() => runSearch(search)),

  png: (file: Uint8Array, theme: Theme) =>
    whenLoaded(() => new Blob([Pattern.read(file).png({ theme })])),

  gif: (
    file: Uint8Array,
    theme: Theme,
    frames: number,
    step: string,
    onProgress: (share: number) => void,
  ) =>
    whenLoaded(() => {
      const pattern = Pattern.read(file);
      return new Blob([
        pattern.gif(frames, step, GIF_FRAME_MILLISECONDS, { theme }, (share) => onProgress(share)),
      ]);
    }),

  kinds: () => whenLoaded(catalogueKinds),

  search: (query: string, kind: string | undefined) =>
    whenLoaded(() => searchCatalogue(query, kind)),

  text: (name: string) => whenLoaded(() => useAndFree(Pattern.parse(name), (it) => it.text("rle"))),

  async preview(name: string, surface: Surface, theme: Theme) {
    await loading;
    const newGame = () => {
      const game = new Game("rule=Life", surface.width, surface.height);
      useAndFree(Pattern.parse(name), (pattern) => game.load(pattern));
      return game;
    };
    return preview(newGame, surface, theme);
  },
};

export type FullJobs = typeof jobs;

expose(jobs);
