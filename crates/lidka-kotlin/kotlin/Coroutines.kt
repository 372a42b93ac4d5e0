// A class of its own, so that only the programs that call it need kotlinx.coroutines.

@file:JvmName("Coroutines")

package lidka

import kotlinx.coroutines.Dispatchers
import kotlinx.coroutines.async
import kotlinx.coroutines.coroutineScope

/** Does [work] on another thread, with a [Cancellation] that is cancelled when the calling coroutine is. */
suspend fun <T> cancellable(work: (Cancellation) -> T): T = Cancellation().use { cancellation ->
    coroutineScope {
        // A result and not an exception, or a cancelled call would fail the caller's parent.
        val result = async(Dispatchers.IO) { runCatching { work(cancellation) } }
        try {
            result.await().getOrThrow()
        } finally {
            cancellation.cancel()
        }
    }
}
