// The game, as it lives in the worker: it runs in slices between the page's calls, paints a frame
// whenever the page is ready for one and something has changed, and saves as it goes.

import { transfer } from "comlink";
import init, { bindings, Game, namedRules, Pattern } from "#game";
import type { Action, Findings, Gesture, Notes } from "#game";

import { Autosave } from "../saves/autosave";
import { migrate } from "../saves/migration";
import { RuleFiles } from "../saves/rule-files";
import * as store from "../saves/store";
import { cellsAfter } from "./cells";
import { paint, textsOf } from "./painter";
import { type StartOptions, type Display, type Frame, messageOf, type Pixel } from "./protocol";
import { Scheduler } from "./scheduler";
import { catchTraps, isTrap, useAndFree } from "./wasm";

const SLICE_MILLISECONDS = 8;
/** How long a stream of changes, such as a run or a drag, goes between saves. */
const SAVE_MILLISECONDS = 400;
const RANDOM_DENSITY = 0.5;
/** The RLE of more cells is too long for a clipboard. */
const MOST_CELLS_COPIED = 1_000_000;

export class Session {
  private game!: Game;
  private display!: Display;
  private autosave: Autosave | undefined;
  private readonly ruleFiles = new RuleFiles();
  private beforePress = { timeline: 0, isRunning: false };
  private lastMove = 0;
  private problems: string[] = [];
  private hasChanged = true;
  private onChange: (() => void) | undefined;
  private saveProblem: string | undefined;
  private readonly scheduler = new Scheduler(() => this.work());

  /** Starts the game. Says whether it fell back on the welcome, and how any link was read. */
  async start(options: StartOptions, display: Display) {
    const { link, tabIds, isRecovery, welcome } = options;
    const [tab] = tabIds;
    await init();
    this.display = display;
    if (tab !== undefined) {
      // If the storage is off, the first save says so.
      await this.ruleFiles.restore().catch(() => undefined);
      await migrate().catch((error: unknown) => {
        this.problems.push(`Some earlier work cannot be listed yet: ${causeOf(error)}`);
      });
    }

    const isLinked = link !== undefined && this.begin(link, "Cannot follow the link");
    const saved = isLinked ? undefined : await this.resume(tabIds, isRecovery);
    const isWelcome = !isLinked && !saved;
    if (isWelcome) this.game = Game.placeholder(welcome, display.width, display.height);
    if (tab !== undefined) {
      this.autosave = new Autosave(this.game, tab, (errors) => this.noteSaved(errors));
      if (saved) this.autosave.noteOpened(saved);
      if (!isWelcome) this.autosave.noteChange(0);
      await this.save();
    }
    this.scheduleWork();
    return { isWelcome, notice: isLinked ? this.game.linkNotice : undefined };
  }

  private begin(link: string, failure: string): boolean {
    try {
      this.game = new Game(link, this.display.width, this.display.height);
      return true;
    } catch (error) {
      if (isTrap(error)) throw error;
      this.problems.push(`${failure}: ${messageOf(error)}`);
      return false;
    }
  }

  private async resume(tabIds: string[], isRecovery: boolean): Promise<store.Saved | undefined> {
    const saved = tabIds.length > 0 && (await store.readTab(tabIds).catch(() => undefined));
    if (!saved) return undefined;
    const link = isRecovery ? saved.cells : `${saved.cells}&${saved.version.place}`;
    if (!this.begin(link, "Cannot restore your work")) return undefined;
    if (saved.version.kind === "drawing") this.game.markAsDrawn();
    return saved;
  }

  /** Waits until there is something new to show. */
  async nextFrame(): Promise<Frame> {
    if (!this.hasChanged) await new Promise<void>((resolve) => (this.onChange = resolve));
    return catchTraps(() => this.frame());
  }

  private frame(): Frame {
    const { game, display, autosave, lastMove, problems } = this;
    [this.hasChanged, this.problems] = [false, []];
    const scene = game.scene(display.theme, ...(display.asked ?? []));
    const status = game.status();
    const frame = {
      picture: paint(scene, display),
      texts: textsOf(scene),
      lastMove,
      status,
      timeline: game.timeline,
      isSaved: autosave?.isSaved ?? false,
      hasUnsavedDrawing: this.hasUnsavedDrawing(status),
      saveProblem: this.saveProblem,
      name: this.notes().name,
      colours: game.colours(display.theme),
      graph: game.graph(),
      searchId: game.searchId,
      why: scene.why && { sentence: scene.why.sentence, law: scene.why.law },
      problems,
    };
    return transfer(frame, [frame.picture]);
  }

  show(display: Display): void {
    this.display = display;
    this.game.resize(display.width, display.height);
    this.game.showGraph(display.showsGraph);
    this.noteChange();
    this.scheduleWork();
  }

  perform(action: Action): void {
    this.change((game) => game.perform(action));
  }

  pause(): void {
    this.change((game) => game.pause());
  }

  goTo(generation: string): void {
    this.change((game) => game.goTo(generation));
  }

  goToCell(cell: string): void {
    this.change((game) => game.goToCell(cell));
  }

  search(id: number) {
    return catchTraps(() => this.game.search(id));
  }

  acceptFindings(id: number, findings: Findings): string | undefined {
    return this.change((game) => game.acceptFindings(id, findings));
  }

  stopSearch(id: number): void {
    this.change((game) => game.stopSearch(id));
  }

  setDrawingState(state: number): void {
    this.change((game) => game.setDrawingState(state));
  }

  /** This and `loadRandom` return any notice about what became of the cells. */
  setRule(rule: string): string | undefined {
    return this.change((game) => game.setRule(rule, this.ruleFiles.texts));
  }

  loadRandom(rule = this.game.status().rule): string | undefined {
    return this.change((game) => game.loadRandom(RANDOM_DENSITY, rule, this.ruleFiles.texts));
  }

  pan(move: number, by: Pixel): void {
    this.lastMove = move;
    this.change((game) => game.pan(...by), SAVE_MILLISECONDS);
  }

  zoom(move: number, about: Pixel, doublings: number): void {
    this.lastMove = move;
    this.change((game) => game.zoomAbout(...about, doublings), SAVE_MILLISECONDS);
  }

  press(at: Pixel, gesture: Gesture): void {
    this.beforePress = { timeline: this.game.timeline, isRunning: this.game.status().isRunning };
    this.change((game) => game.press(...at, gesture));
  }

  hover(to: Pixel): void {
    this.change((game) => game.hover(...to), SAVE_MILLISECONDS);
  }

  movePointer(to: Pixel): void {
    this.change((game) => game.movePointer(...to), SAVE_MILLISECONDS);
  }

  release(): void {
    this.change((game) => game.release());
  }

  /** Ends a press that turned out to be half of a pinch, and undoes whatever it drew. */
  cancelPress(): void {
    this.release();
    if (this.game.timeline === this.beforePress.timeline) return;
    this.perform("undo");
    if (this.beforePress.isRunning) this.perform("run-or-pause");
  }

  /** Starts again from a link, and returns any notice about how it was read. */
  follow(link: string): string | undefined {
    this.change((game) => game.follow(link));
    return this.game.linkNotice;
  }

  /** Saves any change now. */
  async save(): Promise<void> {
    await this.autosave?.flush();
  }

  /** Whether leaving the page now would lose a drawing. */
  hasUnsavedDrawing({ isDrawn } = this.game.status()): boolean {
    const { autosave } = this;
    return !!autosave && (autosave.hasUnwrittenDrawing || (isDrawn && !autosave.isSaved));
  }

  async listSaves() {
    await this.save();
    return store.list();
  }

  async savedCells(key: string): Promise<string> {
    return (await store.read(key)).cells;
  }

  /** Opens a save as it was drawn, or at the generation where it was left. */
  async openSave(key: string, as: "drawn" | "left"): Promise<void> {
    const saved = await store.read(key);
    const { kind, place, ranTo } = saved.version;
    this.change((game) => {
      game.follow(as === "drawn" && ranTo ? saved.cells : `${saved.cells}&${place}`);
      if (kind === "drawing") game.markAsDrawn();
    });
    this.autosave?.noteOpened(saved);
  }

  async renameSave(series: string, name: string | undefined): Promise<void> {
    await store.rename(series, name);
    this.autosave?.names.set(series, name);
    this.noteChange();
  }

  /** Also clears the board if it holds one of them, which would otherwise be saved again. */
  async deleteSaves(keys: string[]): Promise<store.Saved[]> {
    await this.save();
    if (this.autosave?.isOnBoard(keys)) this.perform("clear");
    await this.save();
    const removed = await store.remove(keys);
    // There may now be room for a save that failed.
    await this.save();
    return removed;
  }

  readonly restoreSaves = store.restore;

  /** Starts again from a text or a file, and returns any notice about how it was read. */
  async open(source: string | File): Promise<string | undefined> {
    const content =
      typeof source === "string" ? source : new Uint8Array(await source.arrayBuffer());
    return useAndFree(this.read(content), (pattern) => {
      this.load(pattern, source);
      return pattern.notice;
    });
  }

  /** Picks up a text as a stamp. It throws only if the text cannot be read. */
  pickUp(text: string): { isOpened: boolean; notices: string[]; error?: string } {
    return useAndFree(this.read(text), (pattern) => {
      try {
        const { isOpened, notice } = this.change((game) => game.pickUp(pattern));
        return { isOpened, notices: [notice, pattern.notice].filter((it) => it !== undefined) };
      } catch (error) {
        return { isOpened: false, notices: [], error: messageOf(error) };
      }
    });
  }

  private read(content: string | Uint8Array): Pattern {
    const reading = { ruleFiles: this.ruleFiles.texts };
    return catchTraps(() =>
      typeof content === "string"
        ? Pattern.parse(content, reading)
        : Pattern.read(content, reading),
    );
  }

  /** A pattern that has no name of its own takes its file's. */
  private load(pattern: Pattern, source: string | File): void {
    const load = (pattern: Pattern) => this.change((game) => game.load(pattern));
    if (typeof source === "string" || pattern.notes.name) load(pattern);
    else useAndFree(pattern.withName(source.name.replace(/\.\w+(\.gz)?$/, "")), load);
  }

  readonly addRuleFile = async (file: Blob) => this.ruleFiles.add(await file.text());
  readonly forgetRuleFile = (name: string) => this.ruleFiles.forget(name);
  readonly ruleFileNames = () => this.ruleFiles.names;

  notes(): Notes {
    const notes = useAndFree(this.game.pattern(), (pattern) => pattern.notes);
    return { ...notes, name: this.autosave?.name ?? notes.name };
  }

  /** What was last copied, as RLE, unless it is too large. */
  copiedText(): string | undefined {
    const cells = this.game.clipboard();
    const text = (cells: Pattern) =>
      cells.population <= MOST_CELLS_COPIED ? cells.text("rle") : undefined;
    return cells && useAndFree(cells, text);
  }

  /** The pattern on show, as a file for another worker. */
  file(): Uint8Array {
    const text = catchTraps(() => useAndFree(this.game.pattern(), (shown) => shown.text("mc")));
    const file = new TextEncoder().encode(text);
    return transfer(file, [file.buffer]);
  }

  /** What to identify, with the title and timeline that it had at that same instant. */
  subject() {
    const { text, ...labels } = catchTraps(() => this.game.subject());
    const file = new TextEncoder().encode(text);
    return transfer({ file, timeline: this.game.timeline, ...labels }, [file.buffer]);
  }

  link(longest: number): string {
    const link = `${catchTraps(() => this.game.drawingFields())}&${this.game.sharedPlaceFields()}`;
    if (link.length > longest) throw new Error("this pattern is too large for a link: export it");
    return link;
  }

  readonly cellsAfter = cellsAfter;
  readonly bindings = bindings;
  readonly namedRules = namedRules;

  private change<Result>(change: (game: Game) => Result, saveWithin = 0): Result {
    try {
      return catchTraps(() => change(this.game));
    } finally {
      this.noteChange();
      catchTraps(() => {
        this.saveSoon(saveWithin);
        this.scheduleWork();
      });
    }
  }

  /** While cells are lifted, the save from before the lift stands. */
  private saveSoon(milliseconds: number): void {
    if (!this.game.isMovingCells) this.autosave?.noteChange(milliseconds);
  }

  private noteChange(): void {
    this.hasChanged = true;
    this.onChange?.();
  }

  private work(): void {
    try {
      if (this.game.work(SLICE_MILLISECONDS)) {
        this.noteChange();
        this.saveSoon(SAVE_MILLISECONDS);
      }
    } catch (error) {
      if (isTrap(error)) throw error;
      this.problems.push(`The run stopped: ${messageOf(error)}`);
      this.noteChange();
    }
    this.scheduleWork();
  }

  private scheduleWork(): void {
    this.scheduler.workAfter(this.game.idleTime);
  }

  private noteSaved(errors: unknown[]): void {
    const warning = "Your work will not survive a reload, so export it";
    this.saveProblem = errors.length > 0 ? `${warning}: ${causeOf(errors[0])}` : undefined;
    this.noteChange();
  }
}

function causeOf(error: unknown): string {
  const isFull = error instanceof DOMException && error.name === "QuotaExceededError";
  return isFull
    ? "the browser's storage is full. Open lists what you can delete."
    : messageOf(error);
}
