//! What the themes most like a topic say about each word.

use std::collections::HashMap;

use foldhash::fast::FixedState;

use super::{Row, Table, best};
use crate::base::word::Word;
use crate::lexicon::themes::{RELATED, Themes};

/// How many of the likest themes have a say.
const HEARD: usize = 40;
/// How fast a theme's say falls with its likeness below the likest one's, in a narrow view and in a broad one.
const FALLOFFS: [f32; 2] = [14.0, 5.0];
/// The support of a word that has none, which keeps its logarithm finite.
const LEAST_SUPPORT: f32 = 0.02;

#[derive(Default, Clone, Copy)]
struct Support {
    /// The word's weight in the likest theme.
    first: f32,
    /// The most that any one theme gives it, by the word's weight and the theme's likeness.
    most: f32,
    /// The sums of the themes' says, in each view.
    sums: [f32; 2],
    /// The part of the narrow sum that takes it for a name.
    as_name: f32,
}

pub(crate) struct Kin {
    support: HashMap<Word, Support, FixedState>,
    /// The likeness of the likest theme, and how many themes' worth of say there is in the broad view.
    likest: f32,
    voices: f32,
}

impl Kin {
    /// `likeness` has a figure from 0 to 1 for each of the `themes`.
    pub(super) fn new(themes: &Themes, likeness: &[f32]) -> Self {
        let heard = best(likeness, HEARD);
        let likest = heard.first().map_or(0.0, |&theme| likeness[theme].max(0.0));
        let (mut support, mut voices) = (HashMap::<Word, Support, FixedState>::default(), 0.0);
        for (rank, theme) in heard.into_iter().take_while(|&theme| likeness[theme] > 0.0).enumerate() {
            let says = FALLOFFS.map(|falloff| (falloff * (likeness[theme] - likest)).exp());
            voices += says[1];
            for member in themes.members(theme) {
                let own = support.entry(member.word).or_default();
                if rank == 0 {
                    own.first = member.weight;
                }
                own.most = own.most.max(member.weight * likeness[theme]);
                own.sums.iter_mut().zip(says).for_each(|(sum, say)| *sum += say * member.weight);
                own.as_name += f32::from(member.is_name) * says[0] * member.weight;
            }
        }
        Self { support, likest, voices }
    }

    /// The words that have any support, best first.
    pub(crate) fn words(&self) -> impl Iterator<Item = Word> {
        let mut scored: Vec<_> = self.support.iter().map(|(&word, own)| (word, own.sums[0] + own.most)).collect();
        scored.sort_unstable_by(|a, b| b.1.total_cmp(&a.1).then_with(|| a.0.cmp(&b.0)));
        scored.into_iter().map(|(word, _)| word)
    }

    pub(crate) fn takes_for_name(&self, word: Word) -> bool {
        let support = self.of(word);
        2.0 * support.as_name > support.sums[0]
    }

    /// Adds columns that begin with `name`.
    pub(super) fn describe(&self, table: &mut Table, name: &str) {
        table.set(&format!("{name}_theme_first"), |row| self.of(row.word).first * self.likest);
        table.set(&format!("{name}_theme_most"), |row| self.of(row.word).most);
        for (view, width) in ["narrow", "broad"].into_iter().enumerate() {
            table.set(&format!("{name}_themes_{width}"), |row| (LEAST_SUPPORT + self.of(row.word).sums[view]).ln());
        }
        // Where a theme is the very topic, a word that it lacks is suspect, and a name most of all: IAGO for Macbeth.
        let missed = |row: &Row| self.likest.powi(3) * (1.0 - self.of(row.word).sums[0] / RELATED).max(0.0);
        table.set(&format!("{name}_theme_missed"), missed);
        table.set(&format!("{name}_theme_missed_name"), |row| f32::from(row.capitalized) * missed(row));
        table.set_all(&format!("{name}_theme_likeness"), self.likest);
        table.set_all(&format!("{name}_theme_voices"), self.voices.ln_1p());
    }

    fn of(&self, word: Word) -> Support {
        self.support.get(&word).copied().unwrap_or_default()
    }
}
