// Times each call through the jar on a small square soup, a large one, and one of ten times its area.

import lidka.Board
import lidka.Cell
import lidka.Edges
import lidka.Format
import lidka.Pattern
import lidka.Transform
import lidka.Universe
import lidka.advance
import lidka.get
import lidka.set
import lidka.translated
import lidka.withCell
import java.io.File
import kotlin.time.Duration
import kotlin.time.Duration.Companion.milliseconds
import kotlin.time.measureTime

private class Input(val side: Int) {
    val board = Board.random(side, side, 1)
    val twin = Board.random(side, side, 1)
    val running = Board.random(side, side, 1)
    val picture = board.toString()
    val rle = board.toPattern().text(Format.RLE)
    val pattern = Pattern(rle, rule = "Life")
    val copy = Pattern(rle, rule = "Life")
    val moved = pattern.translated(3, 4)
    val file = File.createTempFile("lidka", ".rle").apply { deleteOnExit() }.path.also(pattern::save)
}

private val calls: List<Pair<String, Input.() -> Any?>> = listOf(
    "Cell.next" to { Cell.ALIVE.next(2) },
    "Board()" to { Board(side, side) },
    "Board.random" to { Board.random(side, side, 2) },
    "Board.fromPattern" to { Board.fromPattern(side, side, pattern) },
    "Board.parse" to { Board.parse(picture) },
    "board.toString" to { board.toString() },
    "board[x, y]" to { board[3, 4] },
    "board[x, y] =" to { running[3, 4] = Cell.ALIVE },
    "board.neighbours" to { board.neighbours(3, 4) },
    "board.width" to { board.width() },
    "board.population" to { board.population() },
    "board.step" to { running.step() },
    "board.advance(100)" to { running.advance(100) },
    "board.nextGeneration" to { board.nextGeneration() },
    "board.withEdges" to { board.withEdges(Edges.WRAPPED) },
    "board.toPattern" to { board.toPattern() },
    "board ==" to { board == twin },
    "board.hashCode" to { board.hashCode() },
    "Pattern(rle)" to { Pattern(rle) },
    "Pattern.load" to { Pattern.load(file) },
    "pattern.save" to { pattern.save(file) },
    "pattern.text" to { pattern.text(Format.RLE) },
    "pattern.population" to { pattern.population() },
    "pattern.bounds" to { pattern.bounds() },
    "pattern[x, y]" to { pattern[3, 4] },
    "pattern.withCell" to { pattern.withCell(3, 4, 1) },
    "pattern.translated" to { pattern.translated(3, 4) },
    "pattern.transformed" to { pattern.transformed(Transform.ROTATE_CLOCKWISE) },
    "pattern.symmetricDifference" to { pattern.symmetricDifference(moved) },
    "pattern.converted" to { pattern.converted("LifeHistory") },
    "pattern.png" to { pattern.png() },
    "pattern.advance(100)" to { pattern.advance(100) },
    "Universe(pattern).advance(100)" to { Universe(pattern).apply { advance(100) } },
    "pattern ==" to { pattern == copy },
    "pattern.hashCode" to { pattern.hashCode() },
    "pattern.identify" to { pattern.identify() },
)

/** The least mean over batches of growing size, which gives the JVM time to compile the call. */
private fun time(call: () -> Any?): Duration {
    var (best, spent, count) = Triple(Duration.INFINITE, Duration.ZERO, 1)
    while (spent < 150.milliseconds) {
        val batch = measureTime { repeat(count) { (call() as? AutoCloseable)?.close() } }
        best = minOf(best, batch / count)
        spent += batch
        count += count / 2 + 1
    }
    return best
}

/** Arguments choose the calls whose names contain them. */
fun main(filters: Array<String>) {
    val inputs = listOf(16, 1024, 3238).map(::Input)
    println(inputs.joinToString(" | ", "| Call | ", " |") { "${it.side}x${it.side}" })
    println("|---|--:|--:|--:|")
    for ((name, call) in calls.filter { (name) -> filters.isEmpty() || filters.any { it in name } }) {
        val microseconds = inputs.map { time { it.call() }.inWholeNanoseconds / 1e3 }
        println(microseconds.joinToString(" | ", "| `$name` | ", " |") { "%,.1f".format(it) })
    }
}
