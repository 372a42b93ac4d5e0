// Small pictures of patterns, for the library and the saved work.

import type { Game, Theme } from "#game";

import { paint } from "./painter";
import type { Surface } from "./protocol";
import { catchTraps, useAndFree } from "./wasm";

/** A game from either module. */
type Viewable = Pick<Game, "scene" | "status" | "free">;

/** A picture of a new game, with its figures. */
export async function preview(newGame: () => Viewable, surface: Surface, theme: Theme) {
  const look = (game: Viewable) => ({ scene: game.scene(theme), status: game.status() });
  const { scene, status } = catchTraps(() => useAndFree(newGame(), look));
  const bitmap = paint(scene, surface);
  const canvas = new OffscreenCanvas(bitmap.width, bitmap.height);
  canvas.getContext("bitmaprenderer")?.transferFromImageBitmap(bitmap);
  return {
    picture: await canvas.convertToBlob(),
    population: status.population,
    rule: status.ruleName,
  };
}
