// The steps of the specifications in features/. `cargo xtask test kotlin` parses the Gherkin, and
// names a file with an ASCII record for each scenario, whose units are its name and its steps.

import lidka.Board
import lidka.Cell
import lidka.Edges
import lidka.Pattern
import lidka.get
import lidka.set
import java.io.File

private class Game {
    lateinit var cell: Cell
    var livingNeighbours = 0
    lateinit var board: Board
    lateinit var start: Board

    fun startWith(first: Board) {
        board = first
        start = first.withEdges(first.edges())
    }
}

private val definitions = mutableListOf<Pair<Regex, Game.(List<String>) -> Unit>>()

/** Defines a step. Its arguments are what the placeholders match. */
private fun step(words: String, body: Game.(List<String>) -> Unit) {
    val expression = words
        .replace("{int}", """(\d+)""")
        .replace("{word}", """(\S+)""")
        .replace("{picture}", "\n(.*)")
    definitions += Regex(expression, RegexOption.DOT_MATCHES_ALL) to body
}

private fun cellNamed(word: String) = if (word == "living") Cell.ALIVE else Cell.valueOf(word.uppercase())

private infix fun Board.shouldLookLike(picture: String) = this shouldBe Board.parse(picture).withEdges(edges())

private fun defineSteps() {
    step("a {word} cell") { (state) -> cell = cellNamed(state) }
    step("{int} of its neighbours are alive") { (count) -> livingNeighbours = count.toInt() }
    step("the cell is {word} in the next generation") { (state) ->
        cell.next(livingNeighbours) shouldBe cellNamed(state)

        // The engine must agree: the same cell, in the middle of a board.
        board = Board(3, 3)
        board[1, 1] = cell
        for ((x, y) in board.neighbours(1, 1).take(livingNeighbours)) board[x, y] = Cell.ALIVE
        board.nextGeneration()[1, 1] shouldBe cellNamed(state)
    }

    step("this board:{picture}") { (picture) -> startWith(Board.parse(picture)) }
    step("an empty board {int} cells wide and {int} high") { (width, height) ->
        startWith(Board(width.toInt(), height.toInt()))
    }
    step("a random board {int} cells wide and {int} high, from seed {int}") { (width, height, seed) ->
        startWith(Board.random(width.toInt(), height.toInt(), seed.toLong()))
    }
    step("the pattern \"{word}\" on a board {int} cells wide and {int} high") { (name, width, height) ->
        startWith(Board.fromPattern(width.toInt(), height.toInt(), Pattern(name)))
    }
    step("its edges are wrapped") { startWith(board.withEdges(Edges.WRAPPED)) }

    step("{int} generations? pass(?:es)?") { (count) -> board.advance(count.toLong()) }
    step("""the cell at \({int}, {int}\) is made {word}""") { (x, y, state) ->
        board[x.toInt(), y.toInt()] = cellNamed(state)
    }

    step("the board is:{picture}") { (picture) -> board shouldLookLike picture }
    step("the next generation would be:{picture}") { (picture) -> board.nextGeneration() shouldLookLike picture }
    step("the board is as it started") { board shouldBe start }
    step("{int} cells are alive") { (count) -> board.population() shouldBe count.toLong() }
    step("between {int} and {int} cells are alive") { (least, most) ->
        check(board.population() in least.toLong()..most.toLong()) { "${board.population()} cells are alive" }
    }
    step("seed {int} gives (?:the|a) {word} board") { (seed, likeness) ->
        val other = Board.random(board.width(), board.height(), seed.toLong())
        (if (other == board) "same" else "different") shouldBe likeness
    }
    step("""the cell at \({int}, {int}\) has {int} neighbours""") { (x, y, count) ->
        board.neighbours(x.toInt(), y.toInt()).size shouldBe count.toInt()
    }
    step("""the neighbours of the cell at \({int}, {int}\) are those marked here:{picture}""") { (x, y, picture) ->
        val marked = Board(board.width(), board.height())
        for (neighbour in board.neighbours(x.toInt(), y.toInt())) marked[neighbour.x, neighbour.y] = Cell.ALIVE
        marked shouldLookLike picture
    }
}

private fun Game.take(step: String) {
    val (expression, body) = checkNotNull(definitions.singleOrNull { it.first.matches(step) }) {
        "no single definition matches: $step"
    }
    body(expression.matchEntire(step)!!.groupValues.drop(1))
}

fun main(arguments: Array<String>) {
    defineSteps()
    val scenarios = File(arguments.single()).readText().split("\u001e").map { it.split("\u001f") }
    runAll(scenarios.map { parts -> parts.first() to { Game().run { parts.drop(1).forEach(::take) } } })
}
