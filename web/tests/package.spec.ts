// The JavaScript package in Node, which is also where the library meets 32-bit WebAssembly.

import { expect, test } from "@playwright/test";
import { Board, Cell, Game, namedRules, Pattern, Universe } from "lidka";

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
  expect(() => pair.withCell(0, 0, 2)).toThrow("out of range");
  expect(() => Pattern.parse("acron")).toThrow("did you mean acorn");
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
