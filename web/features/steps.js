// The steps of the specifications in features/, on the JavaScript package.

import assert from "node:assert/strict";

import { defineParameterType, Given, Then, When } from "@cucumber/cucumber";
import { Board, Cell, Edges, nextCell, Pattern } from "lidka";

defineParameterType({
  name: "state",
  regexp: /alive|living|dead/,
  transformer: (word) => (word === "dead" ? Cell.Dead : Cell.Alive),
});

function startWith(game, board) {
  game.board = board;
  game.start = board.withEdges(board.edges);
}

function assertLooksLike(board, picture) {
  assert.equal(board.toString(), Board.parse(picture).toString());
}

Given("a {state} cell", function (cell) {
  this.cell = cell;
});

When("{int} of its neighbours are alive", function (count) {
  this.livingNeighbours = count;
});

Then("the cell is {state} in the next generation", function (expected) {
  assert.equal(nextCell(this.cell, this.livingNeighbours), expected);

  // The engine must agree: the same cell, in the middle of a board.
  const board = new Board(3, 3);
  board.set(1, 1, this.cell);
  for (const [x, y] of board.neighbours(1, 1).slice(0, this.livingNeighbours)) {
    board.set(x, y, Cell.Alive);
  }
  assert.equal(board.nextGeneration().get(1, 1), expected);
});

Given("this board:", function (picture) {
  startWith(this, Board.parse(picture));
});

Given("an empty board {int} cells wide and {int} high", function (width, height) {
  startWith(this, new Board(width, height));
});

Given(
  "a random board {int} cells wide and {int} high, from seed {int}",
  function (width, height, seed) {
    startWith(this, Board.random(width, height, seed));
  },
);

Given(
  "the pattern {string} on a board {int} cells wide and {int} high",
  function (name, width, height) {
    startWith(this, Board.fromPattern(width, height, Pattern.parse(name)));
  },
);

Given("its edges are wrapped", function () {
  startWith(this, this.board.withEdges(Edges.Wrapped));
});

When("{int} generation(s) pass(es)", function (count) {
  this.board.advance(count);
});

When("the cell at \\({int}, {int}) is made {state}", function (x, y, cell) {
  this.board.set(x, y, cell);
});

Then("the board is:", function (picture) {
  assertLooksLike(this.board, picture);
});

Then("the next generation would be:", function (picture) {
  assertLooksLike(this.board.nextGeneration(), picture);
});

Then("the board is as it started", function () {
  assert.ok(this.board.equals(this.start), `it is:\n${this.board}`);
});

Then("{int} cells are alive", function (population) {
  assert.equal(this.board.population, BigInt(population));
});

Then("between {int} and {int} cells are alive", function (least, most) {
  const { population } = this.board;
  assert.ok(least <= population && population <= most, `${population} cells are alive`);
});

Then("seed {int} gives the/a {word} board", function (seed, likeness) {
  const other = Board.random(this.board.width, this.board.height, seed);
  assert.equal(other.equals(this.board) ? "same" : "different", likeness);
});

Then("the cell at \\({int}, {int}) has {int} neighbours", function (x, y, count) {
  assert.equal(this.board.neighbours(x, y).length, count);
});

Then(
  "the neighbours of the cell at \\({int}, {int}) are those marked here:",
  function (x, y, picture) {
    const marked = new Board(this.board.width, this.board.height);
    for (const neighbour of this.board.neighbours(x, y)) marked.set(...neighbour, Cell.Alive);
    assertLooksLike(marked, picture);
  },
);
