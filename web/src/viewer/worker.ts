// The one engine behind every viewer in a page. It has no clock of its own: a game runs only while
// its viewer asks for frames.

import { expose, transfer } from "comlink";
import init, { type Action, Game, type Status, type Theme } from "#game";

import { paint, textsOf } from "../engine/painter";
import type { Pixel, Surface, Texts } from "../engine/protocol";
import { catchTraps, useAndFree } from "../engine/wasm";

const SLICE_MILLISECONDS = 8;
/** For each game in view. WebAssembly has 4 GiB for all of them. */
const ENGINE_MEMORY = 128 << 20;

export interface Frame {
  picture: ImageBitmap;
  texts: Texts;
  status: Status;
}

/** What a reader can do. */
export type Input = { action: Action } | { pan: Pixel } | { zoom: number; about: Pixel };

export class Engine {
  private readonly games = new Map<number, Game>();

  async start(module: string): Promise<void> {
    await init({ module_or_path: module });
  }

  /** Starts a viewer's game from a link, and returns what there is to say about its pattern. */
  open(id: number, link: string, { width, height }: Surface) {
    const game = catchTraps(() => new Game(link, width, height));
    this.games.set(id, game);
    game.restartEngine(ENGINE_MEMORY);
    const name = useAndFree(game.pattern(), (pattern) => pattern.notes.name);
    return { name, notice: game.linkNotice };
  }

  close(id: number): void {
    this.games.get(id)?.free();
    this.games.delete(id);
  }

  /** Frees the caches of a game that has left the view. */
  rest(id: number): void {
    this.games.get(id)?.restartEngine(ENGINE_MEMORY);
  }

  take(id: number, input: Input): void {
    const game = this.games.get(id);
    catchTraps(() => {
      if ("action" in input) game?.perform(input.action);
      else if ("pan" in input) game?.pan(...input.pan);
      else game?.zoomAbout(...input.about, input.zoom);
    });
  }

  /** Runs a game for a moment. `wait` is the time until it next has work, unless it is at rest. */
  advance(id: number, surface: Surface, theme: Theme, isStale: boolean) {
    return catchTraps((): { frame?: Frame; wait?: number } => {
      const game = this.games.get(id);
      if (!game) return {};
      game.resize(surface.width, surface.height);
      if (!game.work(SLICE_MILLISECONDS) && !isStale) return { wait: game.idleTime };
      const scene = game.scene(theme);
      const picture = paint(scene, surface);
      const frame = { picture, texts: textsOf(scene), status: game.status() };
      return transfer({ frame, wait: game.idleTime }, [picture]);
    });
  }
}

expose(new Engine());
