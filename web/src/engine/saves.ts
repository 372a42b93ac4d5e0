// Work in progress, kept in the browser as the two parts of a link, which carries its own version.
//
// Each tab has a save of its own, so that none overwrites another's, and a drawing that is replaced
// by something else is set aside as one more.

import { createStore, delMany, get, getMany, keys, set, setMany } from "idb-keyval";
import type { Game } from "lidka";

import { explained } from "./wasm";

/** A save, without its drawing, which may be megabytes long. */
export interface Save {
  id: string;
  name: string | undefined;
  population: string;
  place: string;
  isDrawn: boolean;
  time: number;
}

/** This many drawings are kept, and as many saves of patterns that came from elsewhere. */
const SAVES_KEPT = 12;

/** Holds each save under its id, and its drawing under `drawingKey`. */
const store = createStore("lidka-1", "saves");

const drawingKey = (id: string) => [id, "drawing"];

/** Every save, the newest first. */
export async function listSaves(): Promise<Save[]> {
  const ids = (await keys(store)).filter((key) => typeof key === "string");
  const saves = await getMany<Save | undefined>(ids, store);
  return saves.filter((save) => save !== undefined).sort((a, b) => b.time - a.time);
}

export async function drawingOf(save: Save): Promise<string> {
  const drawing = await get<string>(drawingKey(save.id), store);
  if (drawing === undefined) throw new Error("that work is no longer saved in this browser");
  return drawing;
}

interface Packed {
  drawing: string;
  timeline: number;
}

export class Autosave {
  private packed: Packed | undefined;
  /** What the browser is known to hold, which is behind after a write that failed. */
  private stored: (Packed & { save: Save }) | undefined;
  /** The editor takes a drawing from a save or a link for any other loaded pattern. */
  private drawnTimeline: number | undefined;
  private packingMilliseconds = 0;
  private writing: Promise<unknown> = Promise.resolve();

  constructor(private readonly id: string) {}

  /** Notes that the game has just been taken from a save. */
  resumed(game: Game, save: Save, drawing: string): void {
    const { timeline } = game;
    if (save.isDrawn) this.drawnTimeline = timeline;
    if (save.id === this.id) this.stored ??= { save, drawing, timeline };
    this.packed = { drawing, timeline };
  }

  /** Whether a reload would bring back the game's drawing. */
  holds(game: Game): boolean {
    return this.stored?.timeline === game.timeline;
  }

  /** How long it would take to save the game now, going by the last drawing. */
  expectedMilliseconds(game: Game): number {
    return this.packed?.timeline === game.timeline ? 0 : this.packingMilliseconds;
  }

  /** Waits for the saves that are under way. */
  async written(): Promise<void> {
    await this.writing;
  }

  async save(game: Game, name: string | undefined): Promise<void> {
    const [{ timeline }, { population, isDrawn }] = [game, game.status()];
    const drawing = this.packed?.timeline === timeline ? this.packed.drawing : this.pack(game);
    this.packed = { drawing, timeline };
    const save = {
      id: this.id,
      name,
      population,
      place: game.placeFields(),
      isDrawn: isDrawn || timeline === this.drawnTimeline,
      time: Date.now(),
    };

    const writeAll = async () => {
      const before = this.stored;
      if (before?.timeline === timeline && before.save.place === save.place) return;
      if (before?.save.isDrawn && !isDrawn && before.drawing !== drawing) {
        await write({ ...before.save, id: `${this.id}-${before.save.time}` }, before.drawing);
      }
      // Another tab may have tidied this one's save away.
      const isKept = before?.drawing === drawing && (await get(this.id, store)) !== undefined;
      await (isKept ? set(this.id, save, store) : write(save, drawing));
      this.stored = { save, drawing, timeline };
    };
    await (this.writing = this.writing.then(writeAll, writeAll));
  }

  private pack(game: Game): string {
    const started = performance.now();
    try {
      return explained(() => game.drawingFields());
    } finally {
      this.packingMilliseconds = performance.now() - started;
    }
  }
}

/** Writes both parts in one transaction, and drops the oldest saves of the same kind. */
async function write(save: Save, drawing: string): Promise<void> {
  // prettier-ignore
  await setMany([[save.id, save], [drawingKey(save.id), drawing]], store);
  const alike = (await listSaves()).filter((other) => other.isDrawn === save.isDrawn);
  const oldest = alike.slice(SAVES_KEPT).flatMap(({ id }) => [id, drawingKey(id)]);
  if (oldest.length > 0) await delMany(oldest, store);
}
