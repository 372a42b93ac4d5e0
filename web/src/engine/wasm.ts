// Freeing the memory of WebAssembly objects, and handling traps.

/** Uses an object, and then frees it. The garbage collector cannot see how large it is. */
export function useAndFree<T extends { free(): void }, Result>(
  value: T,
  use: (value: T) => Result,
) {
  let hasTrapped = false;
  try {
    return use(value);
  } catch (error) {
    hasTrapped = isTrap(error);
    throw error;
  } finally {
    // A trap leaves the object borrowed, and the error from freeing it would hide the trap.
    if (!hasTrapped) value.free();
  }
}

/** Whether the module was cut off in the middle of a call, after which it cannot be trusted. */
export function isTrap(error: unknown): boolean {
  if (error instanceof WebAssembly.RuntimeError) return true;
  // A full stack is an InternalError in Firefox, and a RangeError elsewhere.
  return error instanceof Error && ["InternalError", "RangeError"].includes(error.name);
}

/** Makes a call. A trap becomes a readable error, and then crashes the worker so that it restarts. */
export function catchTraps<Result>(call: () => Result): Result {
  try {
    return call();
  } catch (error) {
    if (!isTrap(error)) throw error;
    setTimeout(() => reportError(error));
    throw new Error("the engine failed, most likely for lack of memory", { cause: error });
  }
}
