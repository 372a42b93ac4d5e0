// One viewer's game, as the page sees it: it asks the shared engine for frames while it is in view.

import { type Remote, wrap } from "comlink";
import type { Theme } from "lidka";

import module from "../../pkg/lidka_wasm_bg.wasm?url";
import type { Surface } from "../engine/protocol";
import type { Engine, Frame, Input } from "./worker";
// A page may start a worker only from its own origin, and this script may come from another.
import EngineWorker from "./worker?worker&inline";

/** A shorter wait than this is left to the next animation frame. */
const FRAME_MILLISECONDS = 17;

let engine: Promise<{ remote: Remote<Engine> }> | undefined;
let lastId = 0;

/** The remote is boxed because it answers to any name, `then` included. */
async function startEngine() {
  const worker = new EngineWorker();
  const remote = wrap<Engine>(worker);
  await new Promise((resolve, reject) => {
    const fail = () => reject(new Error("the engine could not be loaded"));
    worker.addEventListener("error", fail);
    remote.start(module).then(resolve, fail);
  });
  return { remote };
}

export interface Screen {
  surface(): Surface;
  theme(): Theme;
  show(frame: Frame): void;
  /** The run has stopped, or an input was refused. */
  report(error: unknown): void;
}

export class Player {
  private isInView = false;
  /** Whether the picture may have changed for some reason besides running. */
  private isStale = true;
  private isAsking = false;
  private timer: ReturnType<typeof setTimeout> | undefined;

  private constructor(
    private readonly engine: Remote<Engine>,
    private readonly id: number,
    private readonly screen: Screen,
  ) {}

  static async open(link: string, screen: Screen) {
    const { remote } = await (engine ??= startEngine());
    const id = ++lastId;
    const about = await remote.open(id, link, screen.surface());
    return { player: new Player(remote, id, screen), ...about };
  }

  setInView(isInView: boolean): void {
    if (this.isInView && !isInView) void this.engine.rest(this.id);
    this.isInView = isInView;
    this.redraw();
  }

  close(): void {
    this.isInView = false;
    void this.engine.close(this.id);
  }

  take(input: Input): void {
    this.engine.take(this.id, input).catch((error: unknown) => this.screen.report(error));
    this.redraw();
  }

  redraw(): void {
    this.isStale = true;
    this.askSoon();
  }

  /** There is one request at a time, so frames never queue up and the viewers take turns. */
  private askSoon(): void {
    clearTimeout(this.timer);
    if (this.isAsking || !this.isInView) return;
    this.isAsking = true;
    requestAnimationFrame(() => void this.ask());
  }

  private async ask(): Promise<void> {
    const { screen, isStale } = this;
    this.isStale = false;
    let wait: number | undefined;
    try {
      const news = await this.engine.advance(this.id, screen.surface(), screen.theme(), isStale);
      if (news.frame) screen.show(news.frame);
      wait = news.wait;
    } catch (error) {
      screen.report(error);
      // A failed run leaves the game paused, which one more frame shows.
      this.isStale = !isStale;
    }
    this.isAsking = false;
    if (this.isStale || (wait !== undefined && wait < FRAME_MILLISECONDS)) this.askSoon();
    else if (wait) this.timer = setTimeout(() => this.askSoon(), wait - FRAME_MILLISECONDS);
  }
}
