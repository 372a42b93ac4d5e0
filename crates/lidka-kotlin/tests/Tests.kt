// What the scenarios leave out: the translation itself.

import kotlinx.coroutines.runBlocking
import kotlinx.coroutines.withTimeoutOrNull
import lidka.Board
import lidka.Bounds
import lidka.Cancellation
import lidka.Cell
import lidka.Edges
import lidka.Format
import lidka.LidkaException
import lidka.Look
import lidka.Notes
import lidka.Options
import lidka.Pattern
import lidka.Theme
import lidka.Transform
import lidka.Universe
import lidka.advance
import lidka.cancellable
import lidka.get
import lidka.set
import lidka.translated
import lidka.withCell
import java.math.BigInteger.TWO
import java.time.Duration
import java.util.concurrent.CompletableFuture
import java.util.concurrent.TimeUnit
import javax.imageio.ImageIO
import kotlin.concurrent.thread
import kotlin.io.path.createTempDirectory

private val tests = mutableListOf<Pair<String, () -> Unit>>()

private fun test(name: String, body: () -> Unit) {
    tests += name to body
}

/** Starts work on a thread with the JVM's usual stack, and returns a way to wait for it. */
private fun inBackground(work: () -> Unit): () -> Unit {
    val result = CompletableFuture<Result<Unit>>()
    thread(isDaemon = true) { result.complete(runCatching(work)) }
    return { result.get(2, TimeUnit.MINUTES).getOrThrow() }
}

fun main() {
    test("counts are exact at any size") {
        Pattern("acorn").advance(5206).population() shouldBe 633.toBigInteger()
        val glider = Pattern("glider").advance(TWO.pow(500))
        glider.generation() shouldBe TWO.pow(500)
        glider.bounds() shouldBe Bounds(TWO.pow(498), TWO.pow(498), 3.toBigInteger(), 3.toBigInteger())
        Pattern("diehard").advance(130).bounds() shouldBe null
    }

    test("the deepest pattern fits in a thread's stack") {
        inBackground {
            val far = TWO.pow(1024)
            val pair = Pattern("block").translated(-far, -far).withCell(far, far, 1)
            pair.get(far, far) shouldBe 1
            val copy = Pattern(pair.text(Format.MACROCELL))
            copy shouldBe pair
            copy.hashCode() shouldBe pair.hashCode()
            pair.advance(TWO.pow(1000)).use { it.population() shouldBe 4.toBigInteger() }
            pair.translated(1, 1).bounds()?.x shouldBe 1.toBigInteger() - far
        }()
    }

    test("a pattern is a value") {
        val pair = Pattern("2o!")
        pair.withCell(2, 0, 1).advance(1)[1, -1] shouldBe 1
        pair.toString() shouldBe "Pattern(rule=B3/S23, generation=0, population=2)"
        val glider = Pattern("glider")
        setOf(glider.advance(4), glider.translated(1, 1), glider).size shouldBe 2
        Pattern("glider", rule = "HighLife").rule() shouldBe "B36/S23"
    }

    test("a text with more patterns gives the first, and a notice") {
        val first = Pattern("x = 3, y = 1\n3o!\nx = 2, y = 2\n2o$2o!")
        first shouldBe Pattern("blinker")
        first.notices() shouldBe listOf("The input holds more than one pattern; only the first was read.")
        Pattern("blinker").notices() shouldBe emptyList<String>()
    }

    test("boards are equal by size, edges and cells") {
        val board = Board.random(9, 9, -1)
        board shouldBe board
        setOf(board, Board.parse("$board"), board.withEdges(Edges.WRAPPED), Board(9, 9)).size shouldBe 3
        board.toPattern().rule() shouldBe "B3/S23:P9,9"
    }

    test("a pattern says what it is") {
        val identity = Pattern("glider").identify()
        identity.kind shouldBe "spaceship"
        identity.census shouldBe mapOf("xq4_153" to 1L)
        listOf(identity.period, identity.dx, identity.dy, identity.mod) shouldBe listOf(4L, 1L, 1L, 2L)
        identity.bounds shouldBe Bounds(0, 0, 4, 4)
        Pattern("r-pentomino").identify().finalPopulation shouldBe 116.toBigInteger()
        Pattern("gosper-gun").identify().growth shouldBe 5.0
        Pattern("acorn").identify(generations = 100).limit shouldBe "generations"
        Pattern("glider").identify(period = 7).limit shouldBe "period"
    }

    test("a seed gives the soup that it does in every language") {
        val soup = Pattern.random(100, 80, density = 0.25, seed = 7)
        soup.population() shouldBe 1994.toBigInteger()
        Pattern("random:9x9", seed = 7) shouldBe Pattern.random(9, 9, seed = 7)
    }

    test("an edit turns, crops and combines cells, and credits its source") {
        val blinker = Pattern("3o!").withNotes(Notes(name = "Mine"))
        val upright = blinker.transformed(Transform.ROTATE_CLOCKWISE)
        upright shouldBe Pattern("o\$o\$o!")
        upright.notes() shouldBe Notes(comments = listOf("Edited from Mine"))
        blinker.union(upright) shouldBe Pattern("3o\$o\$o!")
        blinker.intersection(upright) shouldBe blinker.cropped(Bounds(0, 0, 1, 9))
        blinker.difference(upright) shouldBe blinker.filled(Bounds(0, 0, 1, 1), state = 0)
        blinker.symmetricDifference(upright) shouldBe Pattern("b2o\$o\$o!")
        blinker.converted("history").advance(1).converted("standard") shouldBe blinker.advance(1)
        blinker.withRule("HighLife").rule() shouldBe "B36/S23"
    }

    test("a universe runs with its options") {
        val universe = Universe(Pattern("r-pentomino"), Options(engine = "tiles", threads = 1))
        universe.step()
        universe.advance(1000)
        while (!universe.runToward(1103.toBigInteger(), Duration.ofMillis(1))) continue
        universe.engine() shouldBe "tiles"
        universe.pattern() shouldBe Pattern("r-pentomino").advance(1103)
        val seeds = Pattern.random(64, 64, seed = 1, rule = "R2,C0,M1,S1..9,B1..9,NM")
        shouldThrow<LidkaException.Run>("memory") { seeds.advance(1_000_000, Options(memory = 8L shl 20)) }
    }

    test("a cancelled coroutine stops its run, and the universe carries on") {
        val soup = Pattern.random(256, 256, seed = 1, rule = "B34/S34:T256,256")
        val universe = Universe(soup, Options(threads = 1))
        val endless = listOf<(Cancellation) -> Any>(
            { universe.advance(Long.MAX_VALUE, it) },
            { soup.identify(generations = Long.MAX_VALUE, cancellation = it) },
            { soup.gif(step = Long.MAX_VALUE, cancellation = it) },
        )
        inBackground {
            runBlocking { for (work in endless) withTimeoutOrNull(50) { cancellable(work) } shouldBe null }
        }()
        universe.step()
        universe.pattern() shouldBe soup.advance(universe.generation())
        runBlocking { cancellable { Pattern("diehard").advance(130, cancellation = it) }.bounds() } shouldBe null
        shouldThrow<LidkaException.Cancelled>("cancelled") { Board(9, 9).advance(1, Cancellation().apply { cancel() }) }
    }

    test("a picture has the size and colours that were asked for") {
        val look = Look(region = Bounds(0, 0, 4, 3), cellSize = 5, theme = Theme.MONO)
        for (file in listOf(Pattern("glider").png(look), Pattern("glider").gif(frames = 4, look = look))) {
            val image = ImageIO.read(file.inputStream())
            listOf(image.width, image.height) shouldBe listOf(20, 15)
            listOf(image.getRGB(2, 2), image.getRGB(7, 2)).map { it and 0xffffff } shouldBe listOf(0xffffff, 0)
        }
        Pattern("glider").svg().decodeToString().contains("<svg") shouldBe true
    }

    test("a pattern comes back from every format, as text and as a file") {
        val gun = Pattern("gosper-gun").advance(100)
        for (format in Format.entries) Pattern(gun.text(format)) shouldBe gun
        val folder = createTempDirectory().toFile()
        try {
            gun.save("$folder/Größe.mc.gz")
            Pattern.load("$folder/Größe.mc.gz") shouldBe gun
            shouldThrow<LidkaException.Write>(".rle") { gun.save("$folder/gun.doc") }
            shouldThrow<LidkaException.Read>("missing.rle") { Pattern.load("$folder/missing.rle") }
        } finally {
            folder.deleteRecursively()
        }
    }

    test("a bad argument is an exception that names it") {
        val (board, glider) = Board(3, 3) to Pattern("glider")
        shouldThrow<LidkaException.Argument>("a width cannot be -1") { Board(-1, 3) }
        shouldThrow<LidkaException.Argument>("each side") { Board(3, Int.MAX_VALUE) }
        shouldThrow<LidkaException.Argument>("not on the board") { board[3, 0] }
        shouldThrow<LidkaException.Argument>("a row cannot be -1") { board[0, -1] = Cell.ALIVE }
        shouldThrow<LidkaException.Argument>("cannot be -1") { board.advance(-1) }
        shouldThrow<LidkaException.Argument>("cannot be -1") { Cell.DEAD.next(-1) }
        shouldThrow<LidkaException.Argument>("not a cell") { Board.parse("O?") }
        shouldThrow<LidkaException.Argument>("negative") { glider.advance(-1) }
        shouldThrow<LidkaException.Argument>("out of range") { glider.withCell(0, 0, 2) }
        shouldThrow<LidkaException.Argument>("a state cannot be 256") { glider.withCell(0, 0, 256) }
        shouldThrow<LidkaException.Argument>("2^1099") { glider.translated(TWO.pow(100_000), TWO) }
        shouldThrow<LidkaException.Argument>("negative") { glider.cropped(Bounds(0, 0, -1, 1)) }
        shouldThrow<LidkaException.Argument>("one of auto") { Universe(glider, Options(engine = "quick")) }
        shouldThrow<LidkaException.Argument>("frames must be") { glider.gif(frames = 0) }
        shouldThrow<LidkaException.Read>("did you mean acorn") { Pattern("acron") }
        shouldThrow<LidkaException.Run>("2^1024") { glider.advance(1).advance(TWO.pow(1024)) }
    }

    test("a closed object is refused") {
        val board = Board(3, 3).apply { close() }
        shouldThrow<IllegalStateException>("destroyed") { board.step() }
    }

    test("threads share boards") {
        val boards = List(2) { Board.parse("...\nOOO\n...") }
        val workers = listOf(boards, boards.reversed()).map { (first, second) ->
            inBackground {
                repeat(2000) {
                    boards.forEach(Board::step)
                    first.equals(second)
                }
            }
        }
        workers.forEach { wait -> wait() }
        boards.map(Board::generation) shouldBe List(2) { 4000.toBigInteger() }
        boards[0] shouldBe boards[1]
    }

    runAll(tests)
}
