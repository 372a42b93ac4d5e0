// A blinker on a board, and then two famous patterns in endless space.

import lidka.Board
import lidka.Cell
import lidka.Pattern
import lidka.advance
import lidka.set
import java.math.BigInteger

fun main() {
    val board = Board(5, 3)
    for (x in 1..3) board[x, 1] = Cell.ALIVE
    repeat(2) {
        println("Generation ${board.generation()}:\n$board\n")
        board.step()
    }

    val acorn = Pattern("acorn")
    println("The acorn has ${acorn.advance(5206).population()} cells at generation 5206.")
    println(acorn.identify().headline)

    val gun = Pattern("gosper-gun").advance(BigInteger.TEN.pow(30))
    println("The gun has ${gun.population()} cells at generation ${gun.generation()}.")
}
