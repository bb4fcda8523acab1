//! Small fitted networks that turn a table's columns into a judgement of each row.
//!
//! `tools/ranking/fit.py` fits them. A change to a column's meaning, a prompt or a recipe needs a new fit.

use super::{Table, fitted, sigmoid};
use crate::base::error::{Error, Result};
use crate::llm::add_scaled;

/// The rows of a weights file that name no column of the table.
const BIAS: &str = "(bias)";
const OUTPUTS: [&str; 2] = ["(to fits)", "(to wrong)"];

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Judgement {
    /// The log-odds that the word plainly belongs to the topic.
    pub log_odds: f32,
    /// The chance that it is unrelated or wrong, and not merely loose.
    pub wrong: f32,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Ranker {
    /// From the embedded vectors and subjects.
    Dictionary,
    /// From those and the model's search.
    Search,
    /// From all that and the probe's readings.
    Probe,
}

impl Ranker {
    pub(crate) fn judge(self, table: &Table) -> Result<Vec<Judgement>> {
        let (name, embedded) = match self {
            Self::Dictionary => ("dictionary", include_str!("../../../words/lexicon/rankers/dictionary.tsv")),
            Self::Search => ("search", include_str!("../../../words/lexicon/rankers/search.tsv")),
            Self::Probe => ("probe", include_str!("../../../words/lexicon/rankers/probe.tsv")),
        };
        #[cfg(feature = "lab")]
        crate::base::lab::record(name, || table.to_json());
        judge(&fitted(name, embedded), table)
            .map_err(|cause| Error::Model(format!("the {name} ranker cannot judge {}: {cause}", table.topic)))
    }
}

/// Runs a network with one hidden layer of rectified units beside a linear part.
///
/// `weights` has a header, then a row for each input: its name, its weight in each of the two outputs, and its weight
/// in each hidden unit. Two more rows give the hidden units' weights in the outputs.
pub(super) fn judge(weights: &str, table: &Table) -> std::result::Result<Vec<Judgement>, String> {
    let mut lines = weights.lines().map(|line| line.split('\t'));
    let units = lines.next().map_or(0, |header| header.skip(1).count()).max(OUTPUTS.len());
    let ones = vec![1.0; table.rows.len()];
    let mut sums = vec![vec![0.0; ones.len()]; units];
    let mut outputs = Vec::new();
    for mut cells in lines {
        let name = cells.next().unwrap_or_default();
        let row = cells.map(str::parse).collect::<std::result::Result<Vec<f32>, _>>().ok();
        let row =
            row.filter(|row| row.len() == units).ok_or_else(|| format!("{name} does not have {units} weights"))?;
        if let Some(output) = OUTPUTS.iter().position(|&output| output == name) {
            outputs.push((output, row));
            continue;
        }
        let column = if name == BIAS { Some(&ones[..]) } else { table.column(name) };
        let column = column.ok_or_else(|| format!("there is no feature called {name}"))?;
        sums.iter_mut().zip(row).for_each(|(sums, weight)| add_scaled(sums, column, weight));
    }

    let (linear, hidden) = sums.split_at_mut(OUTPUTS.len());
    hidden.iter_mut().flatten().for_each(|sum| *sum = sum.max(0.0));
    for (output, row) in outputs {
        for (unit, &weight) in hidden.iter().zip(&row[OUTPUTS.len()..]) {
            add_scaled(&mut linear[output], unit, weight);
        }
    }
    let judgement = |(&log_odds, &wrong): (&f32, &f32)| Judgement { log_odds, wrong: sigmoid(wrong) };
    Ok(linear[0].iter().zip(&linear[1]).map(judgement).collect())
}
