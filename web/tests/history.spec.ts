// A seeded model test of the saves. Sessions in Node stand for tabs, and share one IndexedDB.

import "fake-indexeddb/auto";

import { readFileSync } from "node:fs";

import { expect, test } from "@playwright/test";
import { type Action, Game, initSync, type Pattern } from "#game";

import type { Display } from "../src/engine/protocol";
import type { Session } from "../src/engine/session";
import * as store from "../src/saves/store";

const [SEEDS, ROUNDS, MOST_TABS] = [4, 150, 4];
const EMPTY = "rule=Life&x=0&y=0&zoom=5";
const DISPLAY: Display = {
  width: 640,
  height: 640,
  density: 1,
  theme: "dark",
  showsGraph: false,
  asked: undefined,
};
const ACTIONS: Action[] = ["reset", "undo", "undo", "redo", "select-all", "erase", "rotate-left"];

initSync({ module: readFileSync(new URL("../pkg/lidka_wasm_bg.wasm", import.meta.url)) });
// The painter makes its canvases on import. No frame is painted here.
Reflect.set(
  globalThis,
  "OffscreenCanvas",
  class {
    getContext = () => ({});
  },
);

interface Tab {
  session: Session;
  ids: string[];
}

/** A pattern's rule and generation, and then its cells. */
function factsOf(pattern: Pattern): string[] {
  const { x = 0n, y = 0n, width = 0n, height = 0n } = pattern.bounds ?? {};
  const facts = [pattern.rule, `generation ${pattern.generation}`];
  for (let row = y; row < y + height; row++) {
    for (let column = x; column < x + width; column++) {
      if (pattern.get(column, row)) facts.push(`${column},${row}`);
    }
  }
  return facts;
}

const factsOfLink = (link: string) => factsOf(new Game(link, 1, 1).pattern());

/** Its `size` is left out, as that depends on whether the tab has reached its generation yet. */
const linkOf = ({ session }: Tab) => session.link(Infinity).replace(/&size=\w+/, "");

/** A user with a browser, and what that user may expect to find again. */
class User {
  private readonly tabs: Tab[] = [];
  /** Every state of every drawing, whose cells must all be in one save. */
  private readonly drawn = new Set<string>();
  /** Drawings that were run, cleared or otherwise left, which must be saved exactly. */
  private readonly finished = new Set<string>();

  constructor(private seed: number) {}

  /** A whole number below `limit`, from the Park-Miller generator. */
  private below(limit: number): number {
    this.seed = (this.seed * 48_271) % 0x7fff_ffff;
    return this.seed % limit;
  }

  private pick<Item>(items: Item[]): Item {
    return items[this.below(items.length)] as Item;
  }

  async load(earlier: string[], link?: string): Promise<Tab> {
    const { Session } = await import("../src/engine/session");
    const tab = { session: new Session(), ids: [crypto.randomUUID(), ...earlier] };
    await tab.session.start({ link, tabIds: tab.ids, isRecovery: false, welcome: EMPTY }, DISPLAY);
    this.tabs.push(tab);
    if (this.tabs.length > MOST_TABS) this.close(this.pick(this.tabs));
    return tab;
  }

  private close(tab: Tab): void {
    this.note(tab, this.finished);
    this.tabs.splice(this.tabs.indexOf(tab), 1);
  }

  private note({ session }: Tab, among: Set<string>): void {
    const game = session["game"];
    const cells = game.drawingFields();
    if (game.status().isDrawn && factsOfLink(cells).length > 2) among.add(cells);
  }

  /** Several changes with no time for a save between them, and then one change of tabs. */
  async playRound(): Promise<void> {
    const tab = this.pick(this.tabs);
    for (let count = this.below(10); count > 0; count--) this.change(tab);
    await tab.session.save();

    const [link, before] = [linkOf(tab), await store.list()];
    const choice = this.pick(["reload", "duplicate", "new tab", "open", "stay", "stay"]);
    if (choice === "reload") this.close(tab);
    if (choice === "reload" || choice === "duplicate") {
      expect(linkOf(await this.load(tab.ids)), choice).toBe(link);
    } else if (choice === "new tab") {
      await this.load([]);
    } else if (choice === "open" && before.length > 0) {
      this.note(tab, this.finished);
      await tab.session.openSave(this.pick(before.flat()).key, "drawn");
      await tab.session.save();
    }
    expect((await store.list()).flat(), `${choice} made a copy`).toHaveLength(before.flat().length);
  }

  private change(tab: Tab): void {
    const { session } = tab;
    const choice = this.pick(["draw", "draw", "draw", "draw", "edit", "edit", "step", "other"]);
    const other = this.pick(["clear", "clear", "rule", "link"]);
    const isLife = session["game"].status().rule === "B3/S23";
    if (choice === "step" || choice === "other") this.note(tab, this.finished);
    try {
      if (choice === "draw") {
        session.press([256 + 32 * this.below(4), 256 + 32 * this.below(4)], "draw");
        session.release();
      } else if (choice === "edit") session.perform(this.pick(ACTIONS));
      else if (choice === "step") session.perform("step");
      else if (other === "clear") session.perform("clear");
      else if (other === "rule") session.setRule(isLife ? "HighLife" : "Life");
      else session.follow(EMPTY);
    } catch (error) {
      expect(String(error)).toMatch(/nothing|no live cells/);
    }
    while (session["game"].status().goal) session["work"]();
    this.note(tab, this.drawn);
  }

  async expectNothingLost(): Promise<void> {
    const versions = (await store.list()).flat();
    const saves = await Promise.all(versions.map(({ key }) => store.read(key)));
    const kept = saves.map(({ cells }) => factsOfLink(cells));
    expect(this.finished.size).toBeGreaterThan(30);
    for (const cells of this.finished) expect(kept).toContainEqual(factsOfLink(cells));
    const isKept = (facts: string[]) => kept.some((save) => facts.every((it) => save.includes(it)));
    expect([...this.drawn].map(factsOfLink).filter((facts) => !isKept(facts))).toEqual([]);
  }
}

test.beforeEach(async () => {
  await store.remove((await store.list()).flat().map(({ key }) => key));
});

for (let seed = 1; seed <= SEEDS; seed++) {
  test(`every drawing can still be had after long history ${seed}`, async () => {
    const user = new User(seed);
    await user.load([], EMPTY);
    for (let round = 0; round < ROUNDS; round++) await user.playRound();
    await user.expectNothingLost();
  });
}

test("of the patterns that were only opened, the latest and the named are kept", async () => {
  const { session } = await new User(1).load([], "pattern=acorn");
  for (const [{ series }] of await session.listSaves()) await session.renameSave(series, "Mine");
  for (let seed = 0; seed < 40; seed++) {
    session.follow(`pattern=random:8x8&seed=${seed}`);
    await session.save();
  }
  const saves = await session.listSaves();
  expect(saves).toHaveLength(31);
  expect(saves.at(-1)?.[0].name).toBe("Mine");
});
