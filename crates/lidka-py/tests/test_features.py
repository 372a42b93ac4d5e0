"""The steps of the specifications in features/. A step that has no definition fails."""

import copy
from types import SimpleNamespace

import pytest
from pytest_bdd import given, parsers, scenarios, then, when

from lidka import Board, Cell, Pattern

scenarios(".")

CELLS = {"alive": Cell.ALIVE, "living": Cell.ALIVE, "dead": Cell.DEAD}
SIZE = "{width:d} cells wide and {height:d} high"


@pytest.fixture
def game():
    return SimpleNamespace()


def start_with(game, board):
    game.board, game.start = board, copy.copy(board)


def assert_looks_like(board, picture):
    assert str(board) == str(Board.parse(picture))


@given(parsers.parse("a {state:w} cell"))
def a_cell(game, state):
    game.cell = CELLS[state]


@when(parsers.parse("{count:d} of its neighbours are alive"))
def neighbours_are_alive(game, count):
    game.living_neighbours = count


@then(parsers.parse("the cell is {state:w} in the next generation"))
def the_cell_becomes(game, state):
    assert game.cell.next(game.living_neighbours) is CELLS[state]

    # The engine must agree: the same cell, in the middle of a board.
    board = Board(3, 3)
    board[1, 1] = game.cell
    for place in board.neighbours(1, 1)[: game.living_neighbours]:
        board[place] = Cell.ALIVE
    assert board.next_generation()[1, 1] is CELLS[state]


@given("this board:")
def this_board(game, docstring):
    start_with(game, Board.parse(docstring))


@given(parsers.parse(f"an empty board {SIZE}"))
def an_empty_board(game, width, height):
    start_with(game, Board(width, height))


@given(parsers.parse(f"a random board {SIZE}, from seed {{seed:d}}"))
def a_random_board(game, width, height, seed):
    start_with(game, Board.random(width, height, seed))


@given(parsers.parse(f'the pattern "{{name}}" on a board {SIZE}'))
def a_named_pattern(game, name, width, height):
    start_with(game, Board.from_pattern(width, height, Pattern(name)))


@given("its edges are wrapped")
def wrapped_edges(game):
    start_with(game, game.board.with_edges("wrapped"))


@when("1 generation passes")
def a_generation_passes(game):
    game.board.step()


@when(parsers.parse("{count:d} generations pass"))
def generations_pass(game, count):
    game.board.advance(count)


@when(parsers.parse("the cell at ({x:d}, {y:d}) is made {state:w}"))
def a_cell_is_set(game, x, y, state):
    game.board[x, y] = CELLS[state]


@then("the board is:")
def the_board_is(game, docstring):
    assert_looks_like(game.board, docstring)


@then("the next generation would be:")
def the_next_generation_would_be(game, docstring):
    assert_looks_like(game.board.next_generation(), docstring)


@then("the board is as it started")
def the_board_is_as_it_started(game):
    assert game.board == game.start


@then(parsers.parse("{population:d} cells are alive"))
def cells_are_alive(game, population):
    assert game.board.population == population


@then(parsers.parse("between {least:d} and {most:d} cells are alive"))
def some_cells_are_alive(game, least, most):
    assert least <= game.board.population <= most


@then(parsers.parse("seed {seed:d} gives {:w} {likeness:w} board"))
def a_seed_gives(game, seed, likeness):
    other = Board.random(game.board.width, game.board.height, seed)
    assert ("same" if other == game.board else "different") == likeness


@then(parsers.parse("the cell at ({x:d}, {y:d}) has {count:d} neighbours"))
def a_cell_has_neighbours(game, x, y, count):
    assert len(game.board.neighbours(x, y)) == count


@then(parsers.parse("the neighbours of the cell at ({x:d}, {y:d}) are those marked here:"))
def the_neighbours_are(game, x, y, docstring):
    marked = Board(game.board.width, game.board.height)
    for place in game.board.neighbours(x, y):
        marked[place] = Cell.ALIVE
    assert_looks_like(marked, docstring)
