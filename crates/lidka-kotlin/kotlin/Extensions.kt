// What UniFFI cannot declare: operators, and overloads for numbers that fit in a Long.

@file:JvmName("Extensions")

package lidka

/** The cell in column [x] of row [y], as `board[x, y]`. */
operator fun Board.get(x: Int, y: Int): Cell = get(x, y)

/** Changes the cell in column [x] of row [y], as `board[x, y] = cell`. */
operator fun Board.set(x: Int, y: Int, cell: Cell): Unit = set(x, y, cell)

/** The state of one cell, as `pattern[x, y]`. */
operator fun Pattern.get(x: Long, y: Long): Int = get(x.toBigInteger(), y.toBigInteger())

/** This pattern with one cell changed. */
fun Pattern.withCell(x: Long, y: Long, state: Int): Pattern = withCell(x.toBigInteger(), y.toBigInteger(), state)

/** This pattern moved [dx] cells right and [dy] down. */
fun Pattern.translated(dx: Long, dy: Long): Pattern = translated(dx.toBigInteger(), dy.toBigInteger())

/** The pattern some generations later. */
fun Pattern.advance(generations: Long, options: Options? = null, cancellation: Cancellation? = null): Pattern =
    advance(generations.toBigInteger(), options, cancellation)

/** Runs some more generations. */
fun Universe.advance(generations: Long, cancellation: Cancellation? = null): Unit =
    advance(generations.toBigInteger(), cancellation)

/** A rectangle of cells, from its top-left one. */
fun Bounds(x: Long, y: Long, width: Long, height: Long): Bounds =
    Bounds(x.toBigInteger(), y.toBigInteger(), width.toBigInteger(), height.toBigInteger())
