//! Products of Q4K and Q6K weights, read where they lie in the mapped file, by many positions at once.
//!
//! Every kernel gives the bits that [`reference`] gives: the sums within a block are exact integers, and the blocks are
//! added in one order. So a position's result depends on neither its batch, the thread count nor the processor.

mod activations;
#[cfg(target_arch = "x86_64")]
mod avx2;
#[cfg(target_arch = "x86_64")]
mod avx512;
mod check;
#[cfg(all(target_arch = "aarch64", target_endian = "little"))]
mod dotprod;
mod portable;
mod quant;
mod reference;
mod routines;
#[cfg(any(target_arch = "x86_64", all(target_arch = "aarch64", target_endian = "little")))]
mod simd;
#[cfg(test)]
mod tests;
#[cfg(any(target_arch = "x86_64", all(target_arch = "aarch64", target_endian = "little")))]
mod tiled;
#[cfg(any(target_arch = "x86_64", all(target_arch = "aarch64", target_endian = "little")))]
mod unpack;

use std::sync::LazyLock;

pub(crate) use quant::{BLOCK, Quant};
pub(crate) use routines::Input;
use routines::Routines;

use crate::base::error::{Error, Result, quoted};

/// A way to multiply that this processor can run.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Kernel(Routines);

/// Those that agree with the reference, and those that do not.
static CHECKED: LazyLock<(Vec<Kernel>, Vec<Kernel>)> = LazyLock::new(|| {
    let cases = check::cases();
    let (mut trusted, rejected): (Vec<_>, _) =
        detect().into_iter().map(Kernel).partition(|kernel| cases.iter().all(|case| case.passes(kernel.0)));
    if trusted.is_empty() {
        trusted.push(Kernel(portable::ROUTINES));
    }
    (trusted, rejected)
});

/// All that the processor has the instructions for, best first.
fn detect() -> Vec<Routines> {
    let mut found = Vec::new();
    #[cfg(target_arch = "x86_64")]
    found.extend(avx512::detect().into_iter().chain(avx2::detect()));
    #[cfg(all(target_arch = "aarch64", target_endian = "little"))]
    found.extend(dotprod::detect());
    found.extend([portable::ROUTINES]);
    found
}

impl Kernel {
    /// The kernels that passed a check against the reference on this machine, best first. There is always one.
    pub(crate) fn available() -> &'static [Self] {
        &CHECKED.0
    }

    /// The kernels that the processor claims to support but that failed the check.
    pub(crate) fn rejected() -> impl Iterator<Item = &'static str> {
        CHECKED.1.iter().map(|kernel| kernel.name())
    }

    /// The one that `WRDLER_KERNEL` names, or else the best.
    pub(crate) fn chosen() -> Result<Self> {
        Self::named(std::env::var_os("WRDLER_KERNEL").unwrap_or_default().to_string_lossy().trim())
    }

    fn named(name: &str) -> Result<Self> {
        let kernels = Self::available();
        kernels.iter().copied().find(|kernel| name.is_empty() || kernel.name().eq_ignore_ascii_case(name)).ok_or_else(
            || {
                let names: Vec<_> = kernels.iter().map(|kernel| kernel.name()).collect();
                Error::Invalid(format!(
                    "WRDLER_KERNEL is {}, but this processor runs {}",
                    quoted(name),
                    names.join(", ")
                ))
            },
        )
    }

    /// A short name, such as `avx2`.
    pub(crate) fn name(self) -> &'static str {
        self.0.name()
    }

    /// Quantizes the `width`-long positions of `input` once, for any number of matrices of either type.
    ///
    /// # Panics
    /// If `width` is zero or `input` is not a whole number of positions.
    pub(crate) fn quantize(self, width: usize, input: &[f32]) -> Input {
        Input::new(self.0, width, input)
    }
}
