//! How much memory it is safe to take.

#[cfg(target_os = "linux")]
mod cgroup;

use std::sync::LazyLock;

/// The engines leave at least `cap / CAP_PER_MARGIN` bytes free.
pub(crate) const CAP_PER_MARGIN: u64 = 32;

/// Three fifths of the bytes that were free when first asked. The rest is for other programs, and
/// for the patterns that go into and come out of the engines.
pub(crate) fn safe_share() -> u64 {
    static FREE: LazyLock<u64> = LazyLock::new(free);
    *FREE / 5 * 3
}

/// The part of a cap that the engines may use. The rest is working space, which is an eighth of a
/// small cap and a 32nd of a large one plus 10 MiB, or the program's own size if that is more.
pub(crate) fn for_engines(cap: u64) -> u64 {
    /// The code, the stacks, and what rounding up to huge pages adds.
    const PROGRAM: u64 = 12 << 20;
    /// A whole process cannot fit in less, so a smaller cap applies to the engines alone.
    const SMALLEST: u64 = 16 << 20;
    let working_space = (cap / 8).min(cap / CAP_PER_MARGIN + (10 << 20));
    cap - working_space.max(PROGRAM.min(cap.saturating_sub(SMALLEST)))
}

#[cfg(not(any(target_family = "wasm", target_os = "ios")))]
fn free() -> u64 {
    let mut system = sysinfo::System::new();
    system.refresh_memory();
    let free = system.available_memory();
    #[cfg(target_os = "linux")]
    let free = {
        use rustix::process::{Resource, getrlimit};
        // These limit address space, and threads and the allocator reserve far more of that than
        // they use, so only a third of each limit counts.
        let on_addresses = [Resource::As, Resource::Data].map(|limit| getrlimit(limit).current);
        let limits = on_addresses.into_iter().flatten().map(|bytes| bytes / 3);
        limits.chain(cgroup::free("/proc/self".as_ref())).fold(free, u64::min)
    };
    free
}

/// A browser does not say, and sysinfo does not build for iOS. Phones give a page or an app about this much.
#[cfg(any(target_family = "wasm", target_os = "ios"))]
fn free() -> u64 {
    2 << 30
}
