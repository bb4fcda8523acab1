//! Indexes the table of themes. `build.rs` does this for the embedded one, which would otherwise double every start.

use std::collections::BTreeMap;

/// A theme's words of this length and above are in one order.
const LONG: usize = 7;

/// Gives the three parts that `Themes::from_parts` describes: the heads, the words and the entries.
///
/// After a header, each row has a theme's names, the words that plainly belong to it, and those that are related.
/// A word is followed by the number of its sense, unless that is 1.
pub(crate) fn pack(table: &str) -> (String, Vec<u8>, Vec<u8>) {
    let (mut heads, mut uses) = (String::new(), Vec::new());
    for (names, cells) in table.lines().skip(1).filter_map(|row| row.split_once('\t')) {
        let mut counts = [0_u8; LONG + 1];
        for (cell, is_plain) in cells.split('\t').zip([true, false]) {
            for text in cell.split_ascii_whitespace() {
                let (letters, sense) = text.split_at(text.bytes().take_while(u8::is_ascii_alphabetic).count());
                let count = &mut counts[letters.len().min(LONG)];
                *count = count.saturating_add(1);
                let is_name = letters.starts_with(|letter: char| letter.is_ascii_uppercase());
                let rest = [if is_plain { *count } else { 0 }, is_name.into(), sense.parse().unwrap_or(1)];
                uses.push((padded(letters), rest));
            }
        }
        heads += &format!("{names}\t{}\n", uses.len());
    }

    let mut counts = BTreeMap::<[u8; 15], u16>::new();
    uses.iter().for_each(|(word, _)| *counts.entry(*word).or_default() += 1);
    let sorted: Vec<[u8; 15]> = counts.keys().copied().collect();
    let entries = uses.iter().flat_map(|(word, [rank, is_name, sense])| {
        let [low, middle, high, ..] = sorted.partition_point(|other| other < word).to_le_bytes();
        [low, middle, high, *rank, *is_name, *sense]
    });
    let words = counts.into_iter().flat_map(|(word, count)| word.into_iter().chain(count.to_le_bytes()));
    (heads, words.collect(), entries.collect())
}

fn padded(letters: &str) -> [u8; 15] {
    let text = format!("{:15}", letters.to_ascii_uppercase());
    text.as_bytes().try_into().expect("a theme's word has at most 15 letters")
}
