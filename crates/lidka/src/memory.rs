//! How much memory it is safe to take.

use std::sync::LazyLock;

/// Three fifths of the bytes that were free when first asked. The rest is for other programs, and
/// for the patterns that go into and come out of the engines.
pub(crate) fn safe_share() -> u64 {
    static FREE: LazyLock<u64> = LazyLock::new(free);
    *FREE / 5 * 3
}

/// What is left of a cap after the program itself and its working space.
pub(crate) fn for_engines(cap: u64) -> u64 {
    /// The code, the stacks, and what rounding up to huge pages adds.
    const PROGRAM: u64 = 12 << 20;
    /// No process could keep to a smaller cap, so it is taken to mean the engines alone.
    const SMALLEST: u64 = 16 << 20;
    let working_space = (cap / 8).min(cap / 32 + (10 << 20));
    cap - working_space.max(PROGRAM.min(cap.saturating_sub(SMALLEST)))
}

#[cfg(not(target_family = "wasm"))]
fn free() -> u64 {
    let mut system = sysinfo::System::new();
    system.refresh_memory();
    // A container's own figure for free memory counts the file cache as taken, though it gives way.
    let limits =
        system.cgroup_limits().map(|cgroup| cgroup.total_memory.saturating_sub(cgroup.rss));
    #[cfg(target_os = "linux")]
    let limits = {
        use rustix::process::{Resource, getrlimit};
        // These count addresses, which threads and the allocator reserve far beyond what they touch.
        let on_addresses = [Resource::As, Resource::Data]
            .into_iter()
            .filter_map(|resource| getrlimit(resource).current);
        limits.into_iter().chain(on_addresses.map(|bytes| bytes / 3))
    };
    limits.into_iter().fold(system.available_memory(), u64::min)
}

/// A browser does not say, and phones give a page about this much.
#[cfg(target_family = "wasm")]
fn free() -> u64 {
    2 << 30
}
