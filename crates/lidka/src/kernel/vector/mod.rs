//! 512 cells at a time, on whatever instructions the processor has.
//!
//! Logic is written once against [`Vector`] and handed to [`Cpu::run`] as a [`Job`], which compiles
//! it for each instruction set. Everything between `run` and the instructions must be
//! `#[inline(always)]`, and must not pass through a closure: a function left out of line loses the
//! instruction set, and with it nearly all of the speed.

#![allow(unsafe_code)]

#[cfg(target_arch = "aarch64")]
mod neon;
mod portable;
#[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
mod simd128;
#[cfg(target_arch = "x86_64")]
mod x86;

use bytemuck::{Pod, Zeroable};

use self::portable::Pair;

/// A vector in memory: eight lanes of 64 cells, filling one cache line.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Pod, Zeroable)]
#[repr(C, align(64))]
pub(crate) struct Lanes(pub [u64; 8]);

/// Boolean logic on many cells at once.
pub(crate) trait Bits: Copy {
    /// Whether [`Bits::ternary`] is one instruction, which decides the best circuit for a rule.
    const HAS_TERNARY: bool = false;

    /// The same 64 cells in every lane.
    fn splat(word: u64) -> Self;
    fn and(self, other: Self) -> Self;
    fn or(self, other: Self) -> Self;
    fn xor(self, other: Self) -> Self;
    /// `self & !other`.
    fn and_not(self, other: Self) -> Self;

    /// Any function of three inputs: bit `4a + 2b + c` of `TABLE` is the result.
    #[inline(always)]
    fn ternary<const TABLE: i32>(a: Self, b: Self, c: Self) -> Self {
        let mut result = Self::splat(0);
        for row in 0..8 {
            if TABLE >> row & 1 == 1 {
                let flips = [
                    (!row >> 2 & 1_u64).wrapping_neg(),
                    (!row >> 1 & 1).wrapping_neg(),
                    (!row & 1).wrapping_neg(),
                ];
                result = result.or(a
                    .xor(Self::splat(flips[0]))
                    .and(b.xor(Self::splat(flips[1])))
                    .and(c.xor(Self::splat(flips[2]))));
            }
        }
        result
    }

    /// `set` where `self` is 1, and `clear` elsewhere.
    #[inline(always)]
    fn select(self, set: Self, clear: Self) -> Self {
        if Self::HAS_TERNARY {
            Self::ternary::<0xca>(self, set, clear)
        } else {
            self.and(set).or(clear.and_not(self))
        }
    }

    /// The low and high bits of `a + b + c`.
    #[inline(always)]
    fn add(a: Self, b: Self, c: Self) -> (Self, Self) {
        if Self::HAS_TERNARY {
            // The carry is found from the sum, so that each gate can overwrite a spent input.
            let sum = Self::ternary::<0x96>(a, b, c);
            (sum, Self::ternary::<0xb2>(b, sum, c))
        } else {
            let odd = a.xor(b);
            (odd.xor(c), a.and(b).or(odd.and(c)))
        }
    }
}

/// Moving cells within and between lanes.
pub(crate) trait Shifts: Bits {
    /// Shifts each lane toward its high bit, by less than 64.
    fn shift_up(self, bits: u32) -> Self;
    /// Shifts each lane toward its low bit, by less than 64.
    fn shift_down(self, bits: u32) -> Self;
    /// Moves each lane to the next, with the last lane of `before` entering the first.
    fn slide_up(self, before: Self) -> Self;
    /// Moves each lane to the previous, with the first lane of `after` entering the last.
    fn slide_down(self, after: Self) -> Self;
    /// Adds integers of 1, 2 or 4 `bytes`, each wrapping around by itself.
    fn add_each(self, other: Self, bytes: usize) -> Self;
    /// Whether any bit is set.
    fn any(self) -> bool;

    /// Rotates each lane toward its high bit.
    #[inline(always)]
    fn rotate_up(self, bits: u32) -> Self {
        self.shift_up(bits % 64).or(self.shift_down(bits.wrapping_neg() % 64))
    }
}

/// [`Lanes`] in registers.
pub(crate) trait Vector: Shifts + Pod {
    /// The lanes that the processor handles as one, or two of them if that is more.
    type Part: Shifts + Pod;

    #[inline(always)]
    fn load(lanes: &Lanes) -> Self {
        bytemuck::cast(*lanes)
    }

    #[inline(always)]
    fn lanes(self) -> Lanes {
        bytemuck::cast(self)
    }

    /// Bit i is set if any bit of lane i is.
    #[inline(always)]
    fn occupied_lanes(self) -> u8 {
        let (lanes, mut occupied) = (self.lanes().0, 0);
        for (index, &lane) in lanes.iter().enumerate() {
            occupied |= u8::from(lane != 0) << index;
        }
        occupied
    }

    /// Stores every lane but the first and the last, whose words stay as they are.
    #[inline(always)]
    fn store_inner_lanes(self, words: &mut [u32; 16]) {
        words[2..14].copy_from_slice(bytemuck::cast_slice(&self.lanes().0[1..7]));
    }

    /// Rotates the whole vector by half a lane, toward the last.
    #[inline(always)]
    fn half_slide_up(self) -> Self {
        self.shift_up(32).or(self.slide_up(self).shift_down(32))
    }

    /// Rotates the whole vector by half a lane, toward the first.
    #[inline(always)]
    fn half_slide_down(self) -> Self {
        self.shift_down(32).or(self.slide_down(self).shift_up(32))
    }
}

/// Work to compile once for each instruction set. Mark `run` as `#[inline(always)]`.
pub(crate) trait Job {
    type Output;
    fn run<V: Vector>(self) -> Self::Output;
}

/// A set of vector instructions.
#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    Hash,
    strum::Display,
    strum::EnumString,
    strum::IntoStaticStr,
    strum::VariantArray,
)]
#[strum(serialize_all = "lowercase")]
#[non_exhaustive]
pub enum CpuLevel {
    /// 512-bit vectors with three-input logic, on x86-64.
    Avx512,
    /// 256-bit vectors, on x86-64.
    Avx2,
    /// 128-bit vectors, on 64-bit ARM.
    Neon,
    /// 128-bit vectors, in WebAssembly built with `simd128`.
    Simd128,
    /// Plain integers, on anything.
    Scalar,
}

/// A module built with simd128 cannot even load without it, so a second copy of every kernel would
/// only add to its download.
const HAS_SCALAR: bool = cfg!(any(feature = "scalar", not(target_feature = "simd128")));

impl CpuLevel {
    /// Every level, fastest first.
    pub const ALL: &[Self] = <Self as strum::VariantArray>::VARIANTS;

    /// The levels that this processor has, fastest first.
    pub fn available() -> impl Iterator<Item = Self> {
        Self::ALL.iter().copied().filter(|level| level.is_available())
    }

    fn is_available(self) -> bool {
        match self {
            #[cfg(target_arch = "x86_64")]
            Self::Avx512 => x86::has_avx512(),
            #[cfg(target_arch = "x86_64")]
            Self::Avx2 => x86::has_avx2(),
            #[cfg(target_arch = "aarch64")]
            Self::Neon => true,
            #[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
            Self::Simd128 => true,
            level => level == Self::Scalar && HAS_SCALAR,
        }
    }
}

/// Proof that the processor has a level: the only way to reach that level's vector type.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Cpu(CpuLevel);

impl Cpu {
    pub fn best() -> Self {
        Self(CpuLevel::available().next().unwrap_or(CpuLevel::Scalar))
    }

    pub fn with_level(level: CpuLevel) -> Option<Self> {
        level.is_available().then_some(Self(level))
    }

    #[cfg(target_arch = "x86_64")]
    pub fn level(self) -> CpuLevel {
        self.0
    }

    /// Runs plain loops, vectorised for this processor. The closure, and all that it calls, must be
    /// `#[inline(always)]`.
    #[inline(always)]
    pub fn vectorised<T>(self, loops: impl FnOnce() -> T) -> T {
        struct Loops<F>(F);
        impl<T, F: FnOnce() -> T> Job for Loops<F> {
            type Output = T;

            #[inline(always)]
            fn run<V: Vector>(self) -> T {
                self.0()
            }
        }
        self.run(Loops(loops))
    }

    #[inline(always)]
    pub fn run<J: Job>(self, job: J) -> J::Output {
        match self.0 {
            // SAFETY: a `Cpu` holds only a level that was detected.
            #[cfg(target_arch = "x86_64")]
            CpuLevel::Avx512 => unsafe { x86::run_avx512(job) },
            // SAFETY: as above.
            #[cfg(target_arch = "x86_64")]
            CpuLevel::Avx2 => unsafe { x86::run_avx2(job) },
            #[cfg(target_arch = "aarch64")]
            CpuLevel::Neon => run_on::<Pair<Pair<neon::Neon>>, J>(job),
            #[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
            CpuLevel::Simd128 => run_on::<Pair<Pair<simd128::Simd128>>, J>(job),
            _ if HAS_SCALAR => run_on::<Pair<Pair<Pair<u64>>>, J>(job),
            _ => unreachable!("a `Cpu` holds only a level that is available"),
        }
    }
}

#[inline(never)]
fn run_on<V: Vector, J: Job>(job: J) -> J::Output {
    job.run::<V>()
}

/// Asks for memory that will be read soon. A hint only: any address will do.
#[inline(always)]
pub(crate) fn prefetch<T>(address: *const T) {
    // SAFETY: SSE is part of x86-64, and a prefetch never faults.
    #[cfg(target_arch = "x86_64")]
    unsafe {
        std::arch::x86_64::_mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T0 }>(address.cast());
    }
    // SAFETY: a prefetch never faults, and changes no register or memory.
    #[cfg(target_arch = "aarch64")]
    unsafe {
        std::arch::asm!("prfm pldl1keep, [{}]", in(reg) address, options(nostack, readonly, preserves_flags));
    }
    let _ = address;
}

/// The same for an item, if there is one. WebAssembly has no prefetch, but there a load that nothing
/// waits for does much the same.
#[inline(always)]
pub(crate) fn prefetch_item<T>(items: &[T], index: usize) {
    prefetch(items.as_ptr().wrapping_add(index));
    #[cfg(all(target_arch = "wasm32", not(target_feature = "atomics")))]
    if let Some(item) = items.get(index) {
        const { assert!(size_of::<T>() > 0) };
        // SAFETY: the byte is part of a borrowed item, may hold anything, and no other thread exists.
        unsafe { std::ptr::from_ref(item).cast::<std::mem::MaybeUninit<u8>>().read_volatile() };
    }
}

/// The same for memory that will be written.
#[inline(always)]
pub(crate) fn prefetch_to_write<T>(address: *const T) {
    // SAFETY: a prefetch never faults, and changes no register or memory. The few x86-64 processors
    // that lack this one ignore it.
    #[cfg(target_arch = "x86_64")]
    unsafe {
        std::arch::asm!("prefetchw [{}]", in(reg) address, options(nostack, readonly, preserves_flags));
    }
    // SAFETY: as above.
    #[cfg(target_arch = "aarch64")]
    unsafe {
        std::arch::asm!("prfm pstl1keep, [{}]", in(reg) address, options(nostack, readonly, preserves_flags));
    }
    let _ = address;
}
