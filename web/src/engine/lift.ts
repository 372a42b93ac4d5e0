// Cells that are being moved are off the board until they are placed. Meanwhile a save, a file or a
// link has them where they were.

import { Game, type Pattern } from "#game";

import { useAndFree } from "./wasm";

export class Lift {
  /** The board from before the lift, and the timeline that the lift began. */
  private before: { pattern: Pattern; timeline: number } | undefined;

  constructor(private readonly game: Game) {}

  /** Picks the selection up as a stamp. */
  start(): void {
    const { game } = this;
    const pattern = game.pattern();
    game.perform("lift");
    this.before?.pattern.free();
    this.before = { pattern, timeline: game.timeline };
  }

  /** Ask after every change, so that the next stamp is not taken for this one. */
  get isUnderWay(): boolean {
    const { before, game } = this;
    if (before && (before.timeline !== game.timeline || !game.status().hasStamp)) {
      before.pattern.free();
      this.before = undefined;
    }
    return this.before !== undefined;
  }

  /** The pattern on show with any lifted cells, as a macrocell file. */
  text(): string {
    return useAndFree(this.game.pattern(), (shown) => {
      const before = this.before?.pattern;
      return (before?.generation === shown.generation ? before : shown).text("mc");
    });
  }

  /** The part of a link that holds the drawing, with any lifted cells. */
  drawingFields(): string {
    const { before } = this;
    if (!before) return this.game.drawingFields();
    return useAndFree(new Game("rule=Life", 1, 1), (game) => {
      game.load(before.pattern);
      return game.drawingFields();
    });
  }
}
