//! The few vector operations that the tiled product is written in.
//!
//! Code that is generic over [`Simd`] gets its instructions by being inlined into a function that enables them. So all
//! of it is `#[inline(always)]`, and none of it uses these operations in a closure, which might not be inlined.

use bytemuck::Pod;

/// An instruction set. A value is proof that the processor has it, which is why the operations are safe.
pub(super) trait Simd: Copy {
    /// 32-bit lanes, one for each row: an integer, a float, two 16-bit numbers or four bytes.
    type Vector: Pod;
    const LANES: usize = size_of::<Self::Vector>() / 4;
    /// Whether [`Self::dot`] keeps two wrapping 16-bit sums in a lane, of its first and its last two bytes.
    const NARROW: bool = false;
    /// Whether two of Q4K's weights take one multiplication between them, by Winograd's identity:
    /// `w a + v b = (w + b)(v + a) - w v - a b`. The last two terms are worked out once for each row and each position.
    /// It costs two additions, so it pays only where adders would otherwise stand idle.
    const PAIRED: bool = false;

    fn splat(self, value: i32) -> Self::Vector;
    #[inline(always)]
    fn splat_byte(self, value: i8) -> Self::Vector {
        self.splat(i32::from_le_bytes([value as u8; 4]))
    }
    fn and(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;
    fn or(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;
    fn shift_left(self, a: Self::Vector, bits: i32) -> Self::Vector;
    /// Keeps the sign.
    fn shift_right(self, a: Self::Vector, bits: i32) -> Self::Vector;
    fn add_bytes(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;
    fn sub_bytes(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;

    /// Adds to `sum` the products of each lane's four bytes. `unsigned` is under 64 unless [`Self::PAIRED`].
    fn dot(self, sum: Self::Vector, unsigned: Self::Vector, signed: Self::Vector) -> Self::Vector;
    /// Adds to `total` a result of [`Self::dot`] times `scale`, which if [`Self::NARROW`] is in both halves of a lane.
    fn add_scaled(self, total: Self::Vector, sum: Self::Vector, scale: Self::Vector) -> Self::Vector;
    /// Adds to `total` the products of each lane's two 16-bit numbers.
    fn dot_words(self, total: Self::Vector, a: Self::Vector, b: Self::Vector) -> Self::Vector;

    fn float(self, integers: Self::Vector) -> Self::Vector;
    /// Widens the f16 in the low half of each lane.
    fn widen(self, halves: Self::Vector) -> Self::Vector;
    fn mul(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;
    /// `c + a b`, rounded once.
    fn mul_add(self, a: Self::Vector, b: Self::Vector, c: Self::Vector) -> Self::Vector;
    /// `c - a b`, rounded once.
    fn mul_sub(self, a: Self::Vector, b: Self::Vector, c: Self::Vector) -> Self::Vector;

    /// Transposes 16 bytes of each row: lane `r` of vector `i` gets the four bytes at `r * stride + 4 * i`.
    fn columns(self, rows: &[u8], stride: usize) -> [Self::Vector; 4];
    /// Asks for the cache line at any address, valid or not.
    fn prefetch(self, address: *const u8);
}

/// The first 16 bytes of `N` rows that are `stride` apart, for the price of one bounds check.
#[inline(always)]
pub(super) fn heads<T: Pod, const N: usize>(rows: &[u8], stride: usize) -> [T; N] {
    const { assert!(size_of::<T>() == 16) };
    assert!(stride.saturating_mul(N - 1).saturating_add(16) <= rows.len());
    let mut heads = [T::zeroed(); N];
    for (row, head) in heads.iter_mut().enumerate() {
        // SAFETY: the last row was just seen to be in bounds, and any bytes make a `Pod`.
        *head = unsafe { rows.as_ptr().add(row * stride).cast::<T>().read_unaligned() };
    }
    heads
}

/// Writes methods of [`Simd`] from their intrinsics. Arguments are vectors unless given a type.
macro_rules! operations {
    (@type) => { Self::Vector };
    (@type $type:ty) => { $type };
    ($($name:ident($($argument:ident $(: $type:ty)?),*) $(-> $result:ty)? = $body:expr;)*) => {$(
        #[inline(always)]
        fn $name(self, $($argument: operations!(@type $($type)?)),*) -> operations!(@type $($result)?) {
            // SAFETY: `self` exists only if the processor has these instructions, and none is given memory to access.
            unsafe { $body }
        }
    )*};
}
pub(super) use operations;
