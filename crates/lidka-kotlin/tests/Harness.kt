// Enough of a test runner that the tests need nothing but the jar.

import kotlin.system.exitProcess

fun runAll(cases: List<Pair<String, () -> Unit>>): Nothing {
    val failed = cases.count { (name, body) ->
        runCatching(body).onFailure { println("FAILED: $name\n$it\n") }.isFailure
    }
    println("${cases.size - failed} passed, $failed failed")
    exitProcess(if (failed == 0) 0 else 1)
}

infix fun Any?.shouldBe(expected: Any?) = check(this == expected) { "expected\n$expected\nbut found\n$this" }

inline fun <reified T : Throwable> shouldThrow(cause: String, body: () -> Unit) {
    val error = runCatching(body).exceptionOrNull()
    check(error is T && cause in error.message.orEmpty()) { "expected a failure with \"$cause\", but found $error" }
}
