//! Large zeroed arrays that can grow, and that return an error when memory runs out.
//!
//! On Linux they lie on huge pages: those are more than ten times cheaper to touch for the first
//! time, and spare a table of gigabytes a page-table walk at every look-up.

#![allow(unsafe_code)]

use std::ops::{Deref, DerefMut};

use bytemuck::Zeroable;

use super::RunError;

/// WebAssembly cannot move pages, and a copy to fresh ones costs more than the work that filled the
/// old. Address space costs nothing until it is touched, so a buffer that grows reserves this many
/// times its new length.
const ROOM_FACTOR: usize = 64;
/// The most that it reserves. WebAssembly has only 4 GiB of addresses, and larger reservations
/// leave holes that nothing else fits.
const MOST_ROOM_BYTES: usize = 256 << 20;

/// `T` is plain data: it is moved as bytes and never dropped.
pub(crate) struct Buffer<T> {
    heap: Vec<T>,
    /// The pages and the number of items on them, once the heap has been outgrown.
    #[cfg(target_os = "linux")]
    mapped: Option<(memmap2::MmapRaw, usize)>,
}

impl<T: Zeroable> Buffer<T> {
    pub fn zeroed(length: usize) -> Result<Self, RunError> {
        let mut buffer = Self::default();
        buffer.grow(length)?;
        Ok(buffer)
    }

    /// Adds zeroed items, up to `length` in all.
    pub fn grow(&mut self, length: usize) -> Result<(), RunError> {
        debug_assert!(length >= self.len());
        #[cfg(target_os = "linux")]
        if length >= (512 << 10) / size_of::<T>() {
            return self.grow_on_huge_pages(length).ok_or(RunError::OutOfMemory);
        }
        if cfg!(target_family = "wasm") && !self.is_empty() && length > self.heap.capacity() {
            // Failure is no matter: the exact size is asked for next.
            let room = length.saturating_mul(ROOM_FACTOR).min(MOST_ROOM_BYTES / size_of::<T>());
            self.heap.try_reserve_exact(room.saturating_sub(self.heap.len())).ok();
        }
        self.heap.try_reserve_exact(length - self.heap.len()).map_err(|_| RunError::OutOfMemory)?;
        self.heap.resize_with(length, T::zeroed);
        Ok(())
    }

    #[cfg(target_os = "linux")]
    fn grow_on_huge_pages(&mut self, length: usize) -> Option<()> {
        const HUGE_PAGE: usize = 2 << 20;
        let bytes = length.checked_mul(size_of::<T>())?.checked_next_multiple_of(HUGE_PAGE)?;
        if let Some((pages, items)) = &mut self.mapped {
            // SAFETY: the mapping is anonymous, so no file has to be long enough for it.
            unsafe { pages.remap(bytes, memmap2::RemapOptions::new().may_move(true)) }.ok()?;
            *items = length;
            return Some(());
        }
        let pages = memmap2::MmapRaw::from(memmap2::MmapMut::map_anon(bytes).ok()?);
        // Only advice: small pages work too.
        pages.advise(memmap2::Advice::HugePage).ok();
        let heap = std::mem::take(&mut self.heap);
        // SAFETY: the pages are new, aligned for any `T`, and longer than the heap's items.
        unsafe { heap.as_ptr().copy_to_nonoverlapping(pages.as_mut_ptr().cast(), heap.len()) };
        self.mapped = Some((pages, length));
        Some(())
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&**self)
    }
}

impl<T> Default for Buffer<T> {
    fn default() -> Self {
        const { assert!(!std::mem::needs_drop::<T>()) };
        Self {
            heap: Vec::new(),
            #[cfg(target_os = "linux")]
            mapped: None,
        }
    }
}

impl<T: Zeroable> Deref for Buffer<T> {
    type Target = [T];

    #[inline]
    fn deref(&self) -> &[T] {
        #[cfg(target_os = "linux")]
        if let Some((pages, items)) = &self.mapped {
            // SAFETY: the pages hold this many items, each zeroed or written as a `T`. The pointer
            // comes from no reference, so atomics may be written through it.
            return unsafe { std::slice::from_raw_parts(pages.as_mut_ptr().cast(), *items) };
        }
        &self.heap
    }
}

impl<T: Zeroable> DerefMut for Buffer<T> {
    #[inline]
    fn deref_mut(&mut self) -> &mut [T] {
        #[cfg(target_os = "linux")]
        if let Some((pages, items)) = &mut self.mapped {
            // SAFETY: as for `deref`, and `self` is borrowed exclusively.
            return unsafe { std::slice::from_raw_parts_mut(pages.as_mut_ptr().cast(), *items) };
        }
        &mut self.heap
    }
}
