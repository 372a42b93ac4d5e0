// Carries one game's saves to the store: each drawing as soon as it is left, and the present
// pattern a moment after it changes. A drawing that cannot be written is held, and tried again.

import { contentKey, type Game, type Save } from "#game";

import { catchTraps, useAndFree } from "../engine/wasm";
import { type Saved, titleOf, write } from "./store";

/** A large drawing is slow to pack, so its save waits this many times as long as the last took. */
const WAIT_PER_PACKING = 10;

export class Autosave {
  /** Makes the game's numbers for drafts and series differ from those of any other game. */
  private readonly id = Math.random().toString(36).slice(2);
  /** For each drawing that came from the store: its series in the game, and its series there. */
  private readonly storedSeries = new Map<number, string>();
  /** What the user has called each stored series. */
  readonly names = new Map<string, string | undefined>();

  private packed: { timeline: number; key: string; cells: string } | undefined;
  private packingMilliseconds = 0;
  /** What is still to be written, by draft. */
  private readonly unwritten = new Map<number, Saved>();
  private latest: { saved: Saved; timeline: number; draft: number } | undefined;
  private writtenTimeline: number | undefined;
  private writing: Promise<unknown> = Promise.resolve();
  private timer: ReturnType<typeof setTimeout> | undefined;
  private due = Infinity;

  /** `onOutcome` is called after each attempt to save, with what went wrong if anything did. */
  constructor(
    private readonly game: Game,
    private readonly tab: string,
    private readonly onOutcome: (errors: unknown[]) => void,
  ) {
    game.observe();
  }

  /** Whether a reload would bring back the pattern on the board. */
  get isSaved(): boolean {
    return this.writtenTimeline === this.game.timeline;
  }

  /** Whether a drawing is waiting to be written, on the board or not. */
  get hasUnwrittenDrawing(): boolean {
    const { latest } = this;
    // If the latest cells are written, all that waits of them is a new view or generation.
    const written = latest?.timeline === this.writtenTimeline ? latest?.saved : undefined;
    const isAtRisk = (saved: Saved) => saved.version.kind === "drawing" && saved !== written;
    return [...this.unwritten.values()].some(isAtRisk);
  }

  /** What the user has called the drawing on the board. */
  get name(): string | undefined {
    return this.names.get(this.seriesOf(this.game.series));
  }

  /** Notes that the pattern which the game has just loaded came from the store. */
  noteOpened({ version, cells }: Saved): void {
    this.packed = { timeline: this.game.timeline, key: version.key, cells };
    if (version.kind !== "drawing") return;
    this.storedSeries.set(this.game.series, version.series);
    this.names.set(version.series, version.name);
  }

  /** Call this after every change. The save follows within `delay`, unless it is slow to make. */
  noteChange(delay: number): void {
    if (this.game.observe()) {
      const saves = this.game.takeSaves();
      // The last is the present pattern, whose save can wait.
      saves.pop()?.free();
      void this.save(saves);
    }
    const isPacked = this.packed?.timeline === this.game.timeline;
    const wait = Math.max(delay, isPacked ? 0 : WAIT_PER_PACKING * this.packingMilliseconds);
    if (performance.now() + wait >= this.due) return;
    this.due = performance.now() + wait;
    clearTimeout(this.timer);
    this.timer = setTimeout(() => void this.flush(), wait);
  }

  /** Saves any change now. It never rejects. */
  flush(): Promise<void> {
    const hasChanged = this.due < Infinity;
    clearTimeout(this.timer);
    this.due = Infinity;
    return this.save(hasChanged ? this.game.takeSaves() : []);
  }

  /** Whether the board holds one of these versions, as of the last `flush`. */
  isOnBoard(keys: string[]): boolean {
    return this.packed?.timeline === this.game.timeline && keys.includes(this.packed.key);
  }

  private async save(saves: Save[]): Promise<void> {
    const errors: unknown[] = [];
    for (const save of saves) {
      try {
        useAndFree(save, (save) => this.enqueue(save));
      } catch (error) {
        errors.push(error);
      }
    }
    await (this.writing = this.writing.then(() => this.writeAll(errors)));
  }

  private enqueue(save: Save): void {
    const { timeline, draft, series, isDrawn, isEmpty, title, place, ranTo } = save.summary();
    const before = this.latest;
    const isSame = before?.timeline === timeline && before.draft === draft;
    if (isSame && before.saved.version.place === place) return;

    const { key, cells } =
      this.packed?.timeline === timeline ? this.packed : this.pack(save, timeline);
    const kind = isEmpty ? "empty" : isDrawn ? "drawing" : "opened";
    const saved: Saved = {
      version: {
        key,
        kind,
        series: kind === "drawing" ? this.seriesOf(series) : key,
        draft: `${this.id}-${draft}`,
        title: titleOf(title, isDrawn),
        place,
        ranTo,
        // Saves that are made in the same millisecond keep their order.
        time: Math.max(Date.now(), (before?.saved.version.time ?? 0) + 1),
        size: cells.length,
      },
      cells,
    };
    if (before && before.saved.version.kind !== "drawing") this.unwritten.delete(before.draft);
    this.unwritten.set(draft, saved);
    this.latest = { saved, timeline, draft };
  }

  private pack(save: Save, timeline: number) {
    const started = performance.now();
    try {
      const cells = catchTraps(() => save.drawingFields());
      return (this.packed = { timeline, key: contentKey(cells), cells });
    } finally {
      this.packingMilliseconds = performance.now() - started;
    }
  }

  private async writeAll(errors: unknown[]): Promise<void> {
    const batch = [...this.unwritten];
    for (const [draft, saved] of batch) {
      const latest = this.latest?.saved === saved ? this.latest : undefined;
      try {
        await write(saved, latest && this.tab);
        if (this.unwritten.get(draft) === saved) this.unwritten.delete(draft);
        if (latest) this.writtenTimeline = latest.timeline;
      } catch (error) {
        errors.push(error);
      }
    }
    if (batch.length > 0 || errors.length > 0) this.onOutcome(errors);
  }

  private seriesOf(series: number): string {
    return this.storedSeries.get(series) ?? `${this.id}-${series}`;
  }
}
