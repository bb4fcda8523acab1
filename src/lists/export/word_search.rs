//! A square of letters in which each word can be read exactly once, and no blocked word at all.

use rand::Rng;
use rand::seq::{IndexedRandom, SliceRandom};

use crate::base::request::Level;
use crate::base::word::{ANY_LENGTH, Word};
use crate::lexicon::safety::Safety;

const MIN_SIDE: usize = 8;
/// Beyond this, the letters of a printed grid are too small to read.
const MAX_SIDE: usize = 32;
/// The share of the cells that the words take in the first grid that is tried.
const DENSITY: f64 = 0.6;
const TRIES_PER_SIDE: usize = 4;
/// How many of a word's possible places are checked, before the grid is begun again.
const PLACES_PER_WORD: usize = 20;
const EMPTY: u8 = 0;

/// Rows down and columns across, from one letter to the next.
type Step = (isize, isize);
/// A row and a column.
pub(super) type Cell = (usize, usize);

/// Across and down, then the forward diagonals, then the same four backward.
const STEPS: [Step; 8] = [(0, 1), (1, 0), (1, 1), (-1, 1), (0, -1), (-1, 0), (-1, -1), (1, -1)];

fn steps(level: Level) -> &'static [Step] {
    match level {
        Level::Easy => &STEPS[..2],
        Level::Any | Level::Medium => &STEPS[..4],
        Level::Hard => &STEPS,
    }
}

#[derive(Debug, Clone)]
pub(super) struct WordSearch {
    pub rows: Vec<Vec<u8>>,
    /// Each word that can be found, with its cells from the first letter to the last.
    pub answers: Vec<(Word, Vec<Cell>)>,
}

impl WordSearch {
    /// `words` are distinct. One that is part of another is found there (RAIN in RAINBOW), and is left out if it would
    /// be read twice, or backward below the hard level. `None` if `safety` blocks too much for any grid.
    pub(super) fn new(words: &[Word], level: Level, safety: &Safety, random: &mut impl Rng) -> Option<Self> {
        let mut words = words.to_vec();
        words.sort_by_key(|word| std::cmp::Reverse(word.len()));
        let (mut whole, mut parts) = (Vec::new(), Vec::new());
        for word in words {
            match readings(word, &whole)[..] {
                [] => whole.push(word),
                [reading] if !reading.is_backward || level == Level::Hard => parts.push((word, reading)),
                _ => {}
            }
        }
        let sought: Vec<Word> = whole.iter().copied().chain(parts.iter().map(|&(word, _)| word)).collect();
        let letters: usize = whole.iter().map(Word::len).sum();
        let smallest = ((letters as f64 / DENSITY).sqrt().ceil() as usize).max(whole.first()?.len()).max(MIN_SIDE);
        let mut sides = (smallest..=MAX_SIDE).flat_map(|side| [side; TRIES_PER_SIDE]);
        let mut search = sides.find_map(|side| {
            let search = Self { rows: vec![vec![EMPTY; side]; side], answers: Vec::new() };
            let mut draft = Draft { search, sought: &sought, safety };
            let is_done = whole.iter().all(|&word| draft.place(word, steps(level), random)) && draft.fill(random);
            is_done.then_some(draft.search)
        })?;
        for (word, Reading { host, start, is_backward }) in parts {
            let mut cells = search.answers[host].1[start..][..word.len()].to_vec();
            if is_backward {
                cells.reverse();
            }
            search.answers.push((word, cells));
        }
        Some(search)
    }

    fn letter(&self, (row, column): Cell) -> u8 {
        self.rows[row][column]
    }

    fn cells(&self) -> impl Iterator<Item = Cell> + use<> {
        let side = self.rows.len();
        (0..side).flat_map(move |row| (0..side).map(move |column| (row, column)))
    }

    /// The cells from `start` to the edge.
    fn line(&self, start: Cell, (down, across): Step) -> impl Iterator<Item = Cell> + use<> {
        let side = self.rows.len();
        let moved = move |from: usize, by| from.checked_add_signed(by).filter(|&to| to < side);
        std::iter::successors(Some(start), move |&(row, column)| moved(row, down).zip(moved(column, across)))
    }
}

/// A place where one word can be read inside another.
#[derive(Clone, Copy)]
struct Reading {
    host: usize,
    start: usize,
    is_backward: bool,
}

fn readings(word: Word, hosts: &[Word]) -> Vec<Reading> {
    let letters = word.as_str().as_bytes();
    let mut readings = Vec::new();
    for (host, other) in hosts.iter().enumerate() {
        for (start, part) in other.as_str().as_bytes().windows(letters.len()).enumerate() {
            if part == letters || part.iter().rev().eq(letters) {
                readings.push(Reading { host, start, is_backward: part != letters });
            }
        }
    }
    readings
}

/// A grid being written. Whatever can be read in it so far is acceptable.
struct Draft<'a> {
    search: WordSearch,
    sought: &'a [Word],
    safety: &'a Safety,
}

impl Draft<'_> {
    fn place(&mut self, word: Word, steps: &[Step], random: &mut impl Rng) -> bool {
        let letters = word.as_str().as_bytes();
        // The direction is drawn first. Drawing among all places would favor rows and columns, which have more room.
        let mut steps = steps.to_vec();
        steps.shuffle(random);
        let mut starts: Vec<Cell> = self.search.cells().collect();
        starts.shuffle(random);
        let lines = steps.iter().flat_map(|&step| starts.iter().map(move |&start| (start, step)));
        let lines = lines.map(|(start, step)| self.search.line(start, step).take(letters.len()).collect::<Vec<_>>());
        let fits = |cells: &Vec<Cell>| {
            let agrees = |(&cell, &letter)| [EMPTY, letter].contains(&self.search.letter(cell));
            cells.len() == letters.len() && cells.iter().zip(letters).all(agrees)
        };
        for cells in lines.filter(fits).take(PLACES_PER_WORD).collect::<Vec<_>>() {
            let before = self.search.clone();
            self.search.answers.push((word, cells.clone()));
            if cells.iter().zip(letters).all(|(&cell, &letter)| self.write(cell, letter)) {
                return true;
            }
            self.search = before;
        }
        false
    }

    /// Prefers the words' own letters, since a word stands out among Qs and Zs.
    fn fill(&mut self, random: &mut impl Rng) -> bool {
        let common: Vec<u8> = self.sought.iter().flat_map(|word| word.as_str().bytes()).chain(b'A'..=b'Z').collect();
        let empty: Vec<Cell> = self.search.cells().filter(|&cell| self.search.letter(cell) == EMPTY).collect();
        empty.into_iter().all(|cell| {
            let mut others: Vec<u8> = (b'A'..=b'Z').collect();
            others.shuffle(random);
            common.choose(random).into_iter().chain(&others).any(|&letter| self.write(cell, letter))
        })
    }

    /// Writes a letter, and says whether every run of letters through it is acceptable.
    fn write(&mut self, cell: Cell, letter: u8) -> bool {
        self.search.rows[cell.0][cell.1] = letter;
        let written = |step| self.search.line(cell, step).take_while(|&cell| self.search.letter(cell) != EMPTY);
        STEPS.into_iter().all(|(down, across)| {
            let mut line: Vec<Cell> = written((-down, -across)).skip(1).collect();
            line.reverse();
            let here = line.len();
            line.extend(written((down, across)));
            let runs = (0..=here).flat_map(|start| ANY_LENGTH.map(move |length| start..start + length));
            runs.filter(|run| run.contains(&here)).filter_map(|run| line.get(run)).all(|run| self.accepts(run))
        })
    }

    fn accepts(&self, run: &[Cell]) -> bool {
        let text: String = run.iter().map(|&cell| char::from(self.search.letter(cell))).collect();
        let mut answers = self.search.answers.iter().map(|(_, cells)| cells);
        if self.sought.iter().any(|word| word.as_str() == text) {
            return answers.any(|cells| run.iter().all(|cell| cells.contains(cell)));
        }
        // What a word of the list spells by itself cannot be helped, as in CLASS. So a run is excused if it is still
        // blocked with a Q for each letter outside one word.
        let is_to_blame = |cells: &Vec<Cell>| {
            let own =
                run.iter().zip(text.chars()).map(|(cell, letter)| if cells.contains(cell) { letter } else { 'Q' });
            run.iter().filter(|cell| cells.contains(cell)).count() > 1 && !self.safety.allows(&own.collect::<String>())
        };
        self.safety.allows(&text) || answers.any(is_to_blame)
    }
}

#[cfg(test)]
mod tests {
    use std::collections::{BTreeSet, HashSet};

    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;
    use rand::SeedableRng;
    use rand_chacha::ChaCha8Rng;

    use super::*;
    use crate::base::request::Audience;

    fn blocking(words: impl IntoIterator<Item = String>) -> Safety {
        Safety::new(Audience::Kids, words.into_iter().collect(), HashSet::new())
    }

    fn search(words: &str, level: Level, safety: &Safety, seed: u64) -> Option<WordSearch> {
        let words: Vec<Word> = words.split_whitespace().map(|word| Word::new(word).unwrap()).collect();
        WordSearch::new(&words, level, safety, &mut ChaCha8Rng::seed_from_u64(seed))
    }

    /// Every run of three letters or more, in all eight directions.
    fn runs(search: &WordSearch) -> Vec<(String, BTreeSet<Cell>, Step)> {
        let mut runs = Vec::new();
        for (start, step) in search.cells().flat_map(|cell| STEPS.map(|step| (cell, step))) {
            let line: Vec<Cell> = search.line(start, step).collect();
            for run in ANY_LENGTH.filter_map(|length| line.get(..length)) {
                let text = run.iter().map(|&cell| char::from(search.letter(cell))).collect();
                runs.push((text, run.iter().copied().collect(), step));
            }
        }
        runs
    }

    #[track_caller]
    fn assert_sound(search: &WordSearch, level: Level, safety: &Safety) {
        let runs = runs(search);
        for (word, cells) in &search.answers {
            let found: Vec<_> = runs.iter().filter(|(text, ..)| text == word.as_str()).collect();
            assert!(found.iter().all(|(_, at, _)| *at == cells.iter().copied().collect()), "{word} is there twice");
            assert!(found.iter().any(|(.., step)| steps(level).contains(step)), "{word} runs the wrong way");
            assert!(cells.iter().map(|&cell| search.letter(cell)).eq(word.as_str().bytes()));
        }
        for (text, at, _) in &runs {
            let is_in_a_word = || search.answers.iter().any(|(_, cells)| at.iter().all(|cell| cells.contains(cell)));
            assert!(text.bytes().all(|letter| letter.is_ascii_uppercase()));
            assert!(safety.allows(text) || is_in_a_word(), "{text}");
        }
    }

    #[test]
    fn a_word_inside_another_is_found_there_or_left_out() {
        let (words, safety) = ("RAIN RAINBOW SUN SUNSET SUNRISE STAR RATS LEVEL", blocking([]));
        for (level, expected) in [
            (Level::Easy, "LEVEL RAIN RAINBOW STAR SUNRISE SUNSET"),
            (Level::Hard, "LEVEL RAIN RAINBOW RATS STAR SUNRISE SUNSET"),
        ] {
            let search = search(words, level, &safety, 1).unwrap();
            let found: BTreeSet<&str> = search.answers.iter().map(|(word, _)| word.as_str()).collect();
            assert_eq!(found, expected.split(' ').collect());
            assert_sound(&search, level, &safety);
        }
    }

    #[test]
    fn letters_that_invite_blocked_words_spell_none() {
        let safety = blocking(["TEA".into(), "SEAT".into()]);
        for seed in 0..5 {
            let search = search("CLASS GRAPE ASSET TITLE STATE SIT HITS GUN", Level::Hard, &safety, seed).unwrap();
            assert_eq!(search.answers.len(), 8);
            assert_sound(&search, Level::Hard, &safety);
        }
    }

    #[test]
    fn a_word_that_holds_a_blocked_root_is_still_placed() {
        assert_eq!(search("SCUNTHORPE PHOTOSYNTHESIS", Level::Easy, &blocking([]), 1).unwrap().answers.len(), 2);
    }

    #[test]
    fn a_block_list_that_leaves_no_grid_gives_none() {
        let letters = || 'A'..='Z';
        let all = letters().flat_map(|a| letters().flat_map(move |b| letters().map(move |c| format!("{a}{b}{c}"))));
        assert!(search("OCEAN", Level::Easy, &blocking(all), 1).is_none());
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), cases: 16, ..ProptestConfig::default() })]

        /// So few letters that chance would soon repeat a word.
        #[test]
        fn each_word_is_there_once_and_runs_as_its_level_allows(
            words in prop::collection::btree_set("[AEST]{3,4}|[A-Z]{5,15}", 1..12),
            level in prop::sample::select(&[Level::Easy, Level::Medium, Level::Hard]),
            seed: u64,
        ) {
            let safety = blocking([]);
            let search = search(&Vec::from_iter(words).join(" "), level, &safety, seed).unwrap();
            assert_sound(&search, level, &safety);
        }
    }
}
