use rand::{Rng, RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::quant::half;
use super::*;

const QUANTS: [Quant; 2] = [Quant::Q4K, Quant::Q6K];

impl Kernel {
    fn product(self, quant: Quant, weights: &[u8], width: usize, input: &[f32]) -> Vec<f32> {
        self.quantize(width, input).product(quant, weights)
    }
}

fn weights(rng: &mut ChaCha8Rng, quant: Quant, rows: usize, width: usize) -> Vec<u8> {
    let mut bytes = vec![0; rows * quant.row_bytes(width)];
    rng.fill_bytes(&mut bytes);
    check::make_finite(quant, &mut bytes);
    bytes
}

/// Positions of many sizes: spread out, all at the limits, or on the ties of rounding.
fn input(rng: &mut ChaCha8Rng, positions: usize, width: usize) -> Vec<f32> {
    let mut values = Vec::new();
    for _ in 0..positions {
        let (size, kind) =
            ([0.0, 1e-41, 1e-29, 0.01, 1.0, 1.0, 300.0, 1e20][rng.random_range(0..8)], rng.random_range(0..4));
        values.extend((0..width).map(|_| match kind {
            0 => size * if rng.random() { 1.0 } else { -1.0 },
            1 => rng.random_range(-240..=240) as f32,
            _ => size * rng.random_range(-1.0_f32..1.0),
        }));
    }
    values
}

/// All NaNs count as one, since processors differ in which they make.
fn bits(values: &[f32]) -> Vec<Option<u32>> {
    values.iter().map(|value| (!value.is_nan()).then(|| value.to_bits())).collect()
}

/// Goes by what is detected, so that failing the start-up check does not excuse a kernel.
fn assert_all_match(quant: Quant, weights: &[u8], width: usize, input: &[f32], case: &str) {
    let expected = bits(&reference::product(quant, weights, width, input));
    for kernel in detect().into_iter().map(Kernel) {
        assert!(bits(&kernel.product(quant, weights, width, input)) == expected, "{} {quant:?} {case}", kernel.name());
    }
}

#[test]
fn every_kernel_matches_the_reference_on_random_shapes() {
    for seed in 0..60 {
        let rng = &mut ChaCha8Rng::seed_from_u64(seed);
        let (rows, positions) = (rng.random_range(1..150), rng.random_range(1..if seed % 8 == 0 { 70 } else { 14 }));
        let width = if rng.random() { BLOCK * rng.random_range(1..4) } else { rng.random_range(1..800) };
        for quant in QUANTS {
            // Nothing may depend on the weights' alignment.
            let shifted = [vec![0], weights(rng, quant, rows, width)].concat();
            assert_all_match(quant, &shifted[1..], width, &input(rng, positions, width), &format!("seed {seed}"));
        }
    }
}

#[test]
fn the_largest_sums_do_not_overflow() {
    let signs =
        |period: usize| (0..BLOCK).map(move |index| if (index / period).is_multiple_of(2) { 1.0 } else { -1.0 });
    let input: Vec<f32> = [1, 2, 16, BLOCK].into_iter().flat_map(|n| signs(n).chain(signs(n).map(|x| -x))).collect();
    for (quant, scales) in [(Quant::Q4K, 0..16), (Quant::Q6K, 192..210)] {
        let mut weights = Vec::new();
        for (value, scale) in [0, 0xff].into_iter().flat_map(|value| [0x7f, 0x80, 0xff].map(|scale| (value, scale))) {
            weights
                .extend((0..quant.row_bytes(BLOCK)).map(|index| if scales.contains(&index) { scale } else { value }));
        }
        check::make_finite(quant, &mut weights);
        assert_all_match(quant, &weights, BLOCK, &input, "extremes");
    }
}

#[test]
fn what_is_not_finite_spoils_only_its_own_results() {
    let rng = &mut ChaCha8Rng::seed_from_u64(1);
    for quant in QUANTS {
        let (mut weights, mut input) = (weights(rng, quant, 400, BLOCK), input(rng, 3, BLOCK));
        (input[3], input[BLOCK + 3]) = (f32::NAN, f32::NEG_INFINITY);
        let output = Kernel::available()[0].product(quant, &weights, BLOCK, &input);
        assert!(
            output[..800].iter().all(|value| value.is_nan()) && output[800..].iter().all(|value| value.is_finite())
        );
        rng.fill_bytes(&mut weights);
        assert_all_match(quant, &weights, BLOCK, &input, "damaged");
    }
}

#[test]
fn results_depend_on_neither_batch_nor_threads() {
    let rng = &mut ChaCha8Rng::seed_from_u64(2);
    let (width, input) = (576, input(rng, 45, 576));
    let pools = [1, 3].map(|threads| rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap());
    for kernel in Kernel::available() {
        let shared = pools[1].install(|| kernel.quantize(width, &input));
        for quant in QUANTS {
            let weights = weights(rng, quant, 200, width);
            let alone: Vec<_> =
                input.chunks(width).flat_map(|one| kernel.product(quant, &weights, width, one)).collect();
            for pool in &pools {
                assert!(bits(&pool.install(|| shared.product(quant, &weights))) == bits(&alone), "{}", kernel.name());
            }
        }
    }
}

#[test]
fn nothing_times_anything_is_empty() {
    assert!(Kernel::available()[0].product(Quant::Q4K, &[], 8, &[1.0; 8]).is_empty());
    assert!(Kernel::available()[0].product(Quant::Q4K, &[0; 144], 8, &[]).is_empty());
}

#[test]
#[should_panic = "whole number of rows"]
fn a_cut_off_row_is_refused() {
    Kernel::available()[0].product(Quant::Q6K, &[0; 209], 8, &[1.0; 8]);
}

#[test]
fn the_start_up_check_passes_our_kernels_and_fails_a_wrong_one() {
    println!("{:?}", Kernel::available().iter().map(|kernel| kernel.name()).collect::<Vec<_>>());
    assert_eq!(Kernel::rejected().collect::<Vec<_>>(), [""; 0]);
    // SAFETY: both are safe functions.
    let idle = unsafe { Routines::new("idle", activations::Activations::set, |_, _, _, _| ()) };
    assert!(check::cases().iter().all(|case| !case.passes(idle)));
}

#[test]
fn a_kernel_is_found_by_name_and_a_wrong_name_gets_the_choices() {
    assert_eq!(Kernel::named("Portable").unwrap().name(), "portable");
    assert_eq!(Kernel::named("").unwrap().name(), Kernel::available()[0].name());
    assert!(Kernel::named("gpu").unwrap_err().to_string().ends_with("portable"));
}

#[test]
fn halves_are_widened() {
    let known = [(0x3c00, 1.0), (0xc100, -2.5), (1, 1.0 / 16_777_216.0), (0x7bff, 65504.0), (0x7c00, f32::INFINITY)];
    for (bits, value) in known {
        assert_eq!(half(&u16::to_le_bytes(bits)), value);
    }
}
