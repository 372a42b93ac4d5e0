//! AVX-512 and AVX2.
//!
//! Every `unsafe` block here is sound for one reason: the vector types are private, and code can
//! name one only as the `V` of a job that the matching `run_` function has started.

#![allow(clippy::undocumented_unsafe_blocks)]

use std::arch::x86_64::*;

use bytemuck::{Pod, Zeroable, cast};

use super::{Bits, Job, Pair, Shifts, Vector};

pub(super) fn has_avx512() -> bool {
    has_avx2()
        && is_x86_feature_detected!("avx512f")
        && is_x86_feature_detected!("avx512bw")
        && is_x86_feature_detected!("avx512dq")
        && is_x86_feature_detected!("avx512vl")
}

pub(super) fn has_avx2() -> bool {
    is_x86_feature_detected!("avx2")
        && is_x86_feature_detected!("bmi2")
        && is_x86_feature_detected!("popcnt")
}

#[target_feature(enable = "avx512f,avx512bw,avx512dq,avx512vl,bmi2,popcnt")]
pub(super) fn run_avx512<J: Job>(job: J) -> J::Output {
    job.run::<Avx512>()
}

#[target_feature(enable = "avx2,bmi2,popcnt")]
pub(super) fn run_avx2<J: Job>(job: J) -> J::Output {
    job.run::<Pair<Avx2>>()
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(transparent)]
struct Avx512(__m512i);

impl Vector for Avx512 {
    type Part = Self;

    #[inline(always)]
    fn occupied_lanes(self) -> u8 {
        unsafe { _mm512_test_epi64_mask(self.0, self.0) }
    }
    #[inline(always)]
    fn store_inner_lanes(self, words: &mut [u32; 16]) {
        unsafe { _mm512_mask_storeu_epi64(words.as_mut_ptr().cast(), 0b0111_1110, self.0) }
    }
    #[inline(always)]
    fn half_slide_up(self) -> Self {
        Self(unsafe { _mm512_alignr_epi32::<15>(self.0, self.0) })
    }
    #[inline(always)]
    fn half_slide_down(self) -> Self {
        Self(unsafe { _mm512_alignr_epi32::<1>(self.0, self.0) })
    }
}

impl Bits for Avx512 {
    const HAS_TERNARY: bool = true;

    #[inline(always)]
    fn ternary<const TABLE: i32>(a: Self, b: Self, c: Self) -> Self {
        Self(unsafe { _mm512_ternarylogic_epi64::<TABLE>(a.0, b.0, c.0) })
    }
    #[inline(always)]
    fn splat(word: u64) -> Self {
        Self(unsafe { _mm512_set1_epi64(word as i64) })
    }
    #[inline(always)]
    fn and(self, other: Self) -> Self {
        Self(unsafe { _mm512_and_si512(self.0, other.0) })
    }
    #[inline(always)]
    fn or(self, other: Self) -> Self {
        Self(unsafe { _mm512_or_si512(self.0, other.0) })
    }
    #[inline(always)]
    fn xor(self, other: Self) -> Self {
        Self(unsafe { _mm512_xor_si512(self.0, other.0) })
    }
    #[inline(always)]
    fn and_not(self, other: Self) -> Self {
        Self(unsafe { _mm512_andnot_si512(other.0, self.0) })
    }
}

impl Shifts for Avx512 {
    #[inline(always)]
    fn add_each(self, other: Self, bytes: usize) -> Self {
        Self(match bytes {
            1 => unsafe { _mm512_add_epi8(self.0, other.0) },
            2 => unsafe { _mm512_add_epi16(self.0, other.0) },
            _ => unsafe { _mm512_add_epi32(self.0, other.0) },
        })
    }
    #[inline(always)]
    fn shift_up(self, bits: u32) -> Self {
        Self(unsafe { _mm512_sllv_epi64(self.0, Self::splat(bits.into()).0) })
    }
    #[inline(always)]
    fn shift_down(self, bits: u32) -> Self {
        Self(unsafe { _mm512_srlv_epi64(self.0, Self::splat(bits.into()).0) })
    }
    #[inline(always)]
    fn slide_up(self, before: Self) -> Self {
        Self(unsafe { _mm512_alignr_epi64::<7>(self.0, before.0) })
    }
    #[inline(always)]
    fn slide_down(self, after: Self) -> Self {
        Self(unsafe { _mm512_alignr_epi64::<1>(after.0, self.0) })
    }
    #[inline(always)]
    fn any(self) -> bool {
        unsafe { _mm512_test_epi64_mask(self.0, self.0) != 0 }
    }
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(transparent)]
struct Avx2(__m256i);

impl Vector for Pair<Avx2> {
    type Part = Avx2;

    #[inline(always)]
    fn occupied_lanes(self) -> u8 {
        let [low, high]: [Avx2; 2] = cast(self);
        !(low.blank_lanes() | high.blank_lanes() << 4)
    }
    #[inline(always)]
    fn half_slide_up(self) -> Self {
        let ([low, high], [middle, ends]) = (cast(self), straddling(self));
        cast(unsafe {
            [_mm256_alignr_epi8::<12>(low, ends), _mm256_alignr_epi8::<12>(high, middle)]
        })
    }
    #[inline(always)]
    fn half_slide_down(self) -> Self {
        let ([low, high], [middle, ends]) = (cast(self), straddling(self));
        cast(unsafe { [_mm256_alignr_epi8::<4>(middle, low), _mm256_alignr_epi8::<4>(ends, high)] })
    }
}

/// Lanes 2 to 5, and lanes 6, 7, 0 and 1.
#[inline(always)]
fn straddling(vector: Pair<Avx2>) -> [__m256i; 2] {
    let [low, high] = cast(vector);
    unsafe {
        [_mm256_permute2x128_si256::<0x21>(low, high), _mm256_permute2x128_si256::<0x21>(high, low)]
    }
}

impl Avx2 {
    #[inline(always)]
    fn blank_lanes(self) -> u8 {
        unsafe { _mm256_movemask_pd(cast(_mm256_cmpeq_epi64(self.0, Self::splat(0).0))) as u8 }
    }
}

impl Bits for Avx2 {
    #[inline(always)]
    fn splat(word: u64) -> Self {
        Self(unsafe { _mm256_set1_epi64x(word as i64) })
    }
    #[inline(always)]
    fn and(self, other: Self) -> Self {
        Self(unsafe { _mm256_and_si256(self.0, other.0) })
    }
    #[inline(always)]
    fn or(self, other: Self) -> Self {
        Self(unsafe { _mm256_or_si256(self.0, other.0) })
    }
    #[inline(always)]
    fn xor(self, other: Self) -> Self {
        Self(unsafe { _mm256_xor_si256(self.0, other.0) })
    }
    #[inline(always)]
    fn and_not(self, other: Self) -> Self {
        Self(unsafe { _mm256_andnot_si256(other.0, self.0) })
    }
}

impl Shifts for Avx2 {
    #[inline(always)]
    fn add_each(self, other: Self, bytes: usize) -> Self {
        Self(match bytes {
            1 => unsafe { _mm256_add_epi8(self.0, other.0) },
            2 => unsafe { _mm256_add_epi16(self.0, other.0) },
            _ => unsafe { _mm256_add_epi32(self.0, other.0) },
        })
    }
    #[inline(always)]
    fn shift_up(self, bits: u32) -> Self {
        Self(unsafe { _mm256_sllv_epi64(self.0, Self::splat(bits.into()).0) })
    }
    #[inline(always)]
    fn shift_down(self, bits: u32) -> Self {
        Self(unsafe { _mm256_srlv_epi64(self.0, Self::splat(bits.into()).0) })
    }
    #[inline(always)]
    fn slide_up(self, before: Self) -> Self {
        Self(unsafe {
            _mm256_alignr_epi8::<8>(self.0, _mm256_permute2x128_si256::<0x21>(before.0, self.0))
        })
    }
    #[inline(always)]
    fn slide_down(self, after: Self) -> Self {
        Self(unsafe {
            _mm256_alignr_epi8::<8>(_mm256_permute2x128_si256::<0x21>(self.0, after.0), self.0)
        })
    }
    #[inline(always)]
    fn any(self) -> bool {
        unsafe { _mm256_testz_si256(self.0, self.0) == 0 }
    }
}
