//! A web page to print: a word search and meanings to match, then the key on a sheet of its own.

use std::collections::{BTreeMap, HashSet};

use rand::seq::SliceRandom;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::word_search::{Cell, WordSearch};
use super::{Export, Rendered, named, without_clue};
use crate::base::error::{Error, Result, quoted};
use crate::base::request::{Audience, Level, MAX_SEED, draw_seed};
use crate::base::word::Word;
use crate::lexicon::difficulty::{band, difficulty};
use crate::lexicon::safety::Safety;

/// The longest list that is used whole.
const MAX_WORDS: usize = 30;
/// How many words are drawn from a longer one: as many as fit one side of A4 or Letter.
const DRAWN_WORDS: usize = 20;
const STYLE: &str = include_str!("worksheet.css");

pub(super) fn render(list: &Export) -> Result<Rendered> {
    let seed = list.seed.unwrap_or_else(draw_seed);
    if seed > MAX_SEED {
        return Err(Error::Invalid(format!("seed must be a whole number from 0 to {MAX_SEED}, not {seed}")));
    }
    if list.words.is_empty() {
        return Err(Error::Invalid(format!("the list {} has no words to make a worksheet from", quoted(list.name))));
    }
    let mut random = ChaCha8Rng::seed_from_u64(seed);
    let clues = list.clues();
    let (words, shortened) = choose(list, &clues, &mut random);
    let level = if list.level == Level::Any { level_of(list.words) } else { list.level };
    // The random letters are held to the strictest rules, whoever the list is for.
    let safety = Safety::new(Audience::Kids, list.block.clone(), HashSet::new());
    let search = WordSearch::new(&words, level, &safety, &mut random).ok_or_else(|| {
        Error::Invalid("every word search that was tried spelled a blocked word; shorten the block list".into())
    })?;
    let mut meanings: Vec<_> = words.iter().filter_map(|word| Some((*word, clues.get(word)?.as_str()))).collect();
    let in_order = meanings.clone();
    // No meaning is left beside its own word.
    while meanings.len() > 1 && meanings.iter().zip(&in_order).any(|(meaning, own)| meaning == own) {
        meanings.shuffle(&mut random);
    }

    let unhidden = named(words.iter().filter(|word| search.answers.iter().all(|(hidden, _)| hidden != *word)));
    let warnings = [
        shortened,
        unhidden.map(|words| format!("the word search leaves out {words}, which can be read inside other words")),
        without_clue(&words, &clues, "they are not among those to match"),
    ];
    let warnings: Vec<String> = warnings.into_iter().flatten().collect();
    let sheet = Sheet { title: escape(list.title), level, search, meanings };
    Ok(Rendered { text: sheet.page(seed, &warnings), warnings })
}

/// The sheet's words in alphabetical order, and a warning if they are not all of the list's.
fn choose(list: &Export, clues: &BTreeMap<Word, String>, random: &mut impl Rng) -> (Vec<Word>, Option<String>) {
    let mut words = list.words.to_vec();
    words.sort();
    words.dedup();
    let total = words.len();
    if total <= MAX_WORDS {
        return (words, None);
    }
    words.shuffle(random);
    words.sort_by_cached_key(|word| (list.filler.contains(word), !clues.contains_key(word)));
    words.truncate(DRAWN_WORDS);
    words.sort();
    let warning = format!(
        "the worksheet has {DRAWN_WORDS} of the list's {total} words, and another seed draws others; a list of up to \
         {MAX_WORDS} is used whole"
    );
    (words, Some(warning))
}

/// The level of the middle word.
fn level_of(words: &[Word]) -> Level {
    let mut scores: Vec<f64> = words.iter().map(|word| difficulty(word.as_str())).collect();
    scores.sort_by(f64::total_cmp);
    let median = scores[scores.len() / 2];
    [Level::Easy, Level::Medium].into_iter().find(|&level| band(level).contains(&median)).unwrap_or(Level::Hard)
}

struct Sheet<'a> {
    /// As HTML.
    title: String,
    level: Level,
    search: WordSearch,
    /// In the order that they are printed.
    meanings: Vec<(Word, &'a str)>,
}

impl Sheet<'_> {
    fn page(&self, seed: u64, warnings: &[String]) -> String {
        let (title, side) = (&self.title, self.search.rows.len());
        let directions = match self.level {
            Level::Easy => "across or down",
            Level::Any | Level::Medium => "across, down or diagonally",
            Level::Hard => "in any direction, even in reverse",
        };
        let mut hidden: Vec<Word> = self.search.answers.iter().map(|&(word, _)| word).collect();
        hidden.sort();
        let bank: String = hidden.iter().map(|word| format!("<li>{word}")).collect();
        let (grid, rings) = (self.grid(), self.rings());
        let [exercise, answers] = self.matching();
        let notes: String = warnings.iter().map(|warning| format!("<p>Note: {}.</p>\n", escape(warning))).collect();
        format!(
            r#"<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{title}: worksheet</title>
<style>
{STYLE}:root {{ --side: {side}; }}
</style>
</head>
<body>
<section class="sheet">
<header><h1 dir="auto">{title}</h1><p>Name <span class="blank"></span></p></header>
<h2>Word search <small>Circle each word. Words go {directions}.</small></h2>
<div class="search">
<div class="square">{grid}</div>
<ul class="bank">{bank}</ul>
</div>
{exercise}</section>
<section class="sheet key">
<header><h1 dir="auto">{title}</h1><p>Answer key</p></header>
<h2>Word search</h2>
<div class="search">
<div class="square">{grid}{rings}</div>
<ul class="bank">{bank}</ul>
</div>
{answers}<footer>
{notes}<p>Made with Wrdler, seed {seed}. Its own meanings are model-written.</p>
</footer>
</section>
</body>
</html>
"#
        )
    }

    /// End tags that HTML does not need are left out, since a chat model may have to copy the page.
    fn grid(&self) -> String {
        let row = |letters: &[u8]| letters.iter().map(|&letter| format!("<td>{}", char::from(letter))).collect();
        let rows: Vec<String> = self.search.rows.iter().map(|letters| row(letters)).collect();
        format!("<table class=\"grid\">\n<tr>{}\n</table>", rows.join("\n<tr>"))
    }

    /// An outline around each answer. Printers leave out backgrounds, but not drawings.
    fn rings(&self) -> String {
        let ring = |cells: &[Cell]| {
            let [(top, left), (bottom, right)] = [cells[0], cells[cells.len() - 1]];
            let (down, across) = (bottom as f64 - top as f64, right as f64 - left as f64);
            let (width, angle) = (down.hypot(across) + 0.8, down.atan2(across).to_degrees());
            format!(
                "<rect transform=\"translate({left}.5 {top}.5) rotate({angle:.0})\" x=\"-.4\" y=\"-.4\" \
                 width=\"{width:.2}\" height=\".8\" rx=\".4\"/>\n"
            )
        };
        let rings: String = self.search.answers.iter().map(|(_, cells)| ring(cells)).collect();
        format!("<svg viewBox=\"0 0 {0} {0}\" aria-hidden=\"true\">\n{rings}</svg>", self.search.rows.len())
    }

    /// The exercise and its answers. One meaning alone is nothing to match.
    fn matching(&self) -> [String; 2] {
        if self.meanings.len() < 2 {
            return Default::default();
        }
        let mut words: Vec<Word> = self.meanings.iter().map(|&(word, _)| word).collect();
        words.sort();
        let (mut rows, mut answers) = (String::new(), String::new());
        for (number, (word, (_, meaning))) in (1..).zip(words.iter().zip(&self.meanings)) {
            rows += &format!("<tr><td>{number}.<th>{word}<td><span class=\"blank\"></span><td>{}\n", escape(meaning));
        }
        for (word, meaning) in &self.meanings {
            let number = words.partition_point(|other| other <= word);
            answers += &format!("<tr><td>{number}.<th>{word}<td>{}\n", escape(meaning));
        }
        let task = "<small>Write each word's number next to its meaning.</small>";
        [
            format!(
                "<div class=\"whole\"><h2>Match the meaning {task}</h2>\n<table class=\"match\">\n{rows}</table></div>\n"
            ),
            format!("<h2>Match the meaning</h2>\n<table class=\"match\">\n{answers}</table>\n"),
        ]
    }
}

/// Text for the content of an element.
fn escape(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
}
