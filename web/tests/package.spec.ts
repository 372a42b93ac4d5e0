// The JavaScript package in Node, which is also where the library meets 32-bit WebAssembly.

import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";

import { expect, test } from "@playwright/test";
import { Board, Cell, Game, namedRules, Pattern, Universe } from "lidka";

test("the manual's example prints what its comments say", () => {
  const page = readFileSync(new URL("../../docs/javascript.md", import.meta.url), "utf8");
  const example = /```js\n(.*?)```/s.exec(page)?.[1] ?? "";
  const shown = [...example.matchAll(/^console\.log.* \/\/ (.*)$/gm)].map((line) => line[1]);
  const options = { input: example, encoding: "utf8", env: { NO_COLOR: "1" } } as const;
  const printed = execFileSync(process.execPath, ["--input-type=module"], options);
  expect(printed.trim().split("\n")).toEqual(shown);
});

test("counts are exact at any size", () => {
  expect(Pattern.parse("acorn").advance(5206).population).toBe(633n);
  const glider = Pattern.parse("glider").advance("2^500");
  expect(glider.generation).toBe(2n ** 500n);
  expect(glider.bounds).toEqual({ x: 2n ** 498n, y: 2n ** 498n, width: 3n, height: 3n });
  expect(Pattern.parse(glider.text("mc")).equals(glider)).toBe(true);
  expect(() => glider.advance(2 ** 60)).toThrow("pass a bigint");
});

test("a pattern is a value", () => {
  const pair = Pattern.parse("2o!");
  expect(pair.withCell(2n, 0, 1).advance(1).get(1, -1)).toBe(1);
  expect(pair.population).toBe(2n);
  expect(Pattern.parse("x = 3, y = 1\n3o!\nx = 1, y = 1\no!").notices).toEqual([
    "The input holds more than one pattern; only the first was read.",
  ]);
  expect(() => pair.withCell(0, 0, 2)).toThrow("out of range");
  expect(() => Pattern.parse("acron")).toThrow("did you mean acorn");
});

test("an edit turns, crops and combines cells, and credits its source", () => {
  const blinker = Pattern.parse("3o!").withNotes({ name: "Mine", author: undefined, comments: [] });
  const upright = blinker.transformed("rotate_clockwise");
  const corner = { x: 0, y: 0n, width: 1, height: 1 };
  expect(upright.notes).toEqual({ comments: ["Edited from Mine"] });
  for (const [edit, expected] of [
    [upright, "o$o$o!"],
    [blinker.union(upright), "3o$o$o!"],
    [blinker.intersection(upright), "o!"],
    [blinker.cropped(corner), "o!"],
    [blinker.difference(upright), "b2o!"],
    [blinker.filled(corner, 0), "b2o!"],
    [blinker.symmetricDifference(upright), "b2o$o$o!"],
    [blinker.converted("history").advance(2).converted("standard").translated(1, 0), "b3o!"],
  ] as const) {
    expect(edit.equals(Pattern.parse(expected)), expected).toBe(true);
  }
  expect(blinker.withRule("HighLife").rule).toBe("B36/S23");
  expect(() => blinker.translated(2n ** 1099n, 0)).toThrow("2^1099");
  expect(() => blinker.transformed("twist")).toThrow("rotate_half");
});

test("a pattern says what it is in numbers", () => {
  expect(Pattern.parse("glider").identify()).toMatchObject({
    kind: "spaceship",
    period: 4,
    dx: 1,
    mod: 2,
    minPopulation: 5,
    bounds: { x: 0n, y: 0n, width: 4n, height: 4n },
    census: { xq4_153: 1 },
  });
  expect(Pattern.parse("r-pentomino").identify().finalPopulation).toBe(116n);
  expect(Pattern.parse("acorn").identify({ generations: 100 }).limit).toBe("generations");
  expect(Pattern.parse("glider").identify({ period: 7 }).limit).toBe("period");
});

test("a seed gives the soup that it does in every language", () => {
  expect(Pattern.random(100, 80, { density: 0.25, seed: 7 }).population).toBe(1994n);
});

test("a universe runs with its options, and a picture shows its region", () => {
  const universe = new Universe(Pattern.parse("blinker"), { engine: "tiles" });
  universe.step();
  expect(universe).toMatchObject({ engine: "tiles", bounds: { width: 1n, height: 3n } });
  const svg = universe.pattern().svg({ region: { x: 0, y: 0, width: 4, height: 3 }, cellSize: 5 });
  expect(Buffer.from(svg).toString()).toContain('width="20" height="15"');
});

test("a file reads alike in UTF-8 and in UTF-16", () => {
  const text = "\ufeff#N Größe\r\nx = 3, y = 1\r\n3o!";
  const littleEndian = () => Buffer.from(text, "utf16le");
  for (const file of [Buffer.from(text), littleEndian(), littleEndian().swap16()]) {
    expect(Pattern.read(file).notes.name).toBe("Größe");
  }
});

test("every named rule runs alike on the open plane and inside a large torus", () => {
  for (const { rule } of namedRules()) {
    const [open, torus] = [rule, `${rule}:T300,300`].map((rule) =>
      Pattern.parse("3o2bo$ob2obo$2o2b2o$b3obo$6o!", { rule }).advance(12),
    );
    expect(open?.population, rule).toBe(torus?.population);
  }
});

test("a run that outgrows its memory stops, and keeps its last generation", () => {
  const soup = Pattern.parse("random:64x64", { rule: "R2,C0,M1,S1..9,B1..9,NM", seed: 1 });
  const universe = new Universe(soup, { memory: 8 << 20 });
  expect(() => universe.advance(1e6)).toThrow("memory");
  expect(universe.pattern().population).toBeGreaterThan(0n);
});

test("a board too large for 32 bits runs or is refused, and never traps", () => {
  for (const rule of ["Life", "Star Wars", "Bosco", "WireWorld"]) {
    for (const grid of ["T65536,65536", "T2000000000,2000000000", "P2000000000,40"]) {
      try {
        expect(Pattern.parse("glider", { rule: `${rule}:${grid}` }).advance(1).generation).toBe(1n);
      } catch (error) {
        expect(String(error), `${rule}:${grid}`).toContain("memory cap");
      }
    }
  }
});

test("a game runs only when it is given time", () => {
  const game = new Game("pattern=r-pentomino&generation=1103", 640, 480);
  expect(game.status()).toMatchObject({ generation: "0", goal: "1,103" });
  while (game.idleTime !== undefined) game.work(10);
  expect(game.status()).toMatchObject({ generation: "1,103", population: "116" });
});

test("a board refuses numbers that would wrap or round", () => {
  const board = new Board(3, 3);
  expect(() => new Board(2 ** 32 + 3, 3)).toThrow("whole number");
  expect(() => board.set(-1, 0, Cell.Alive)).toThrow("whole number");
  expect(() => board.get(0.5, 0)).toThrow("whole number");
  expect(() => board.get(3, 0)).toThrow("not on the board");
  expect(() => board.advance("2^64")).toThrow("under 2^64");
  expect(board.toPattern().rule).toBe("B3/S23:P3,3");
});
