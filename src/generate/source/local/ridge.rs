//! Ridge regression. It sums in one order, so its result is reproducible.

use crate::llm::{add_scaled, dot};

/// The penalty on the squared weights of standardized columns, for each column that there is.
const PENALTY: f32 = 5.0;
/// The penalty keeps the problem well conditioned, so few steps are needed.
const MAX_STEPS: usize = 50;
/// The share of the squared residual at which the solution is taken to be found.
const TOLERANCE: f32 = 1e-8;

/// Takes each column's mean off it.
pub(super) fn center(rows: &mut [Vec<f32>]) {
    let mean = combine(rows, std::iter::repeat(1.0 / rows.len() as f32));
    rows.iter_mut().for_each(|row| add_scaled(row, &mean, -1.0));
}

/// The weights that best turn centered `rows` into their `targets`, by conjugate gradients.
pub(super) fn fit(mut rows: Vec<Vec<f32>>, targets: &[f32]) -> Vec<f32> {
    let width = rows.first().map_or(0, Vec::len);
    let variance = |column: usize| rows.iter().map(|row| row[column].powi(2)).sum::<f32>() / rows.len() as f32;
    let scales: Vec<f32> = (0..width).map(|column| 1.0 / (variance(column).sqrt() + 1e-6)).collect();
    let standardize = |row: &mut Vec<f32>| row.iter_mut().zip(&scales).for_each(|(value, scale)| *value *= scale);
    rows.iter_mut().for_each(standardize);

    let mut weights = vec![0.0; width];
    let mut residual = combine(&rows, targets.iter().copied());
    let mut step = residual.clone();
    let mut size = dot(&residual, &residual);
    let enough = size * TOLERANCE;
    for _ in 0..MAX_STEPS {
        if size <= enough {
            break;
        }
        let mut effect = combine(&rows, rows.iter().map(|row| dot(row, &step)));
        add_scaled(&mut effect, &step, PENALTY * width as f32);
        let length = size / dot(&step, &effect);
        add_scaled(&mut weights, &step, length);
        add_scaled(&mut residual, &effect, -length);
        let before = std::mem::replace(&mut size, dot(&residual, &residual));
        step.iter_mut().zip(&residual).for_each(|(step, residual)| *step = residual + *step * size / before);
    }
    standardize(&mut weights);
    weights
}

/// The sum of the rows, each times its factor.
fn combine(rows: &[Vec<f32>], factors: impl Iterator<Item = f32>) -> Vec<f32> {
    let mut sum = vec![0.0; rows.first().map_or(0, Vec::len)];
    rows.iter().zip(factors).for_each(|(row, factor)| add_scaled(&mut sum, row, factor));
    sum
}

#[cfg(test)]
mod tests {
    use rand::{RngExt, SeedableRng};
    use rand_chacha::ChaCha8Rng;

    use super::*;

    #[test]
    fn no_weight_can_lower_the_penalized_error() {
        for (seed, count, width) in [(1, 200, 5), (2, 30, 100), (3, 2, 1)] {
            let mut rng = ChaCha8Rng::seed_from_u64(seed);
            let mut rows: Vec<Vec<f32>> =
                (0..count).map(|_| (1..=width).map(|size| size as f32 * rng.random::<f32>()).collect()).collect();
            center(&mut rows);
            let targets: Vec<f32> = rows.iter().map(|row| 3.0 * row[0] + rng.random::<f32>()).collect();
            let weights = fit(rows.clone(), &targets);
            assert!(weights[0] > 0.0);
            for (column, weight) in weights.iter().enumerate() {
                let values: Vec<f32> = rows.iter().map(|row| row[column]).collect();
                let errors: Vec<f32> = rows.iter().zip(&targets).map(|(row, y)| y - dot(row, &weights)).collect();
                let variance = dot(&values, &values) / count as f32;
                let slope = dot(&values, &errors) - PENALTY * width as f32 * variance * weight;
                assert!(slope.abs() < 0.02 * variance.sqrt(), "{slope} in column {column} with seed {seed}");
            }
        }
    }

    #[test]
    fn rows_that_are_all_alike_teach_nothing() {
        let mut rows = vec![vec![1.0, 2.0]; 4];
        center(&mut rows);
        assert_eq!(fit(rows, &[0.0, 1.0, 2.0, 3.0]), [0.0, 0.0]);
    }
}
