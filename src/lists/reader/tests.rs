use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;

/// Each holds WAVE, CORAL and MARINE, and no other word.
const SAVED: &[&str] = &[
    "Wave\nCoral \n\nMarine",
    "Wave\ncoral\nMARINE\n",
    "# sea\nWAVE # rolls in\nCORAL#pink\n// more\nMARINE\n",
    "wave; coral; marine; wave",
    "wave, coral,\nmarine.",
    "wave, sea lion, coral, marine",
    "wave coral marine",
    "\"wave\"\n“coral”\n**marine**",
    "Spelling for Friday\n\n1. wave\n2) coral\n3. marine\n4. sea otter\n5. anemone",
    "Ocean\n- wave\n- coral\n\nLonger\n• marine",
    "Ocean\n=====\nwave\ncoral\nmarine",
    "Ocean\n\nwave\ncoral\nmarine",
    "Ocean:\nwave\ncoral\nmarine",
    "Name: Sarah\nDate: Monday\n\n1 wave\n2 coral\n3 marine",
    "WORD\nWAVE\nCORAL\nMARINE",
    "Sea words: wave, coral, marine",
    "wave - Rolls in, then breaks\ncoral: reef\nmarine (adjective)",
    "WAVE;50\nCORAL;60\nMARINE;55",
    "Name,Points\nwave,1\ncoral,2\nmarine,3",
    "Wort;Hinweis\nwave;Rollt an Land\ncoral;Baut Riffe\nmarine;Vom Meer",
    "Word,Clue\nwave,surf\ncoral,reef\nmarine,ocean",
    "Clue;Word\nRolls in, then breaks;wave\nreef;coral\nOf the sea, or ships;marine",
    "#,Hint,Answer\n1,surf,wave\n2,reef,coral\n3,ocean,marine",
    "sep=;\nOcean;;\n;;\nNo.;Term;Meaning\n1;wave;\"Rolls in\nsurf\"\n2;coral;reef\n3;marine;\nTotal;3;",
    "wave,Rolls in, breaks\ncoral,Builds reefs\nmarine,Of the sea",
    "wave\tnoun\tRolls in\ncoral\tnoun\tBuilds reefs\nmarine\tadjective\tOf the sea",
    "wave,surf\ncoral,Builds reefs\nmarine,ocean",
    "wave      Rolls in\ncoral     Builds reefs\nmarine    Of the sea",
    "| Word | Clue |\n|---|---|\n| wave | surf |\n| coral | reef |\n| marine | ocean |",
    "Ocean, class 3\n\nwave\ncoral\nmarine",
    "Ocean - week 3\n\nwave\ncoral\nmarine",
    "Our list for Friday\nWord\nwave\ncoral\nmarine",
    "Ocean\t\nwave\tRolls in\ncoral\tBuilds reefs\nmarine\tOf the sea",
    "Animal,What it does\nwave,Rolls in\ncoral,Builds reefs\nmarine,Of the sea",
    "Clue,Word\nHint: rolls in,wave\nReef (pink),coral\nOf the sea,marine",
    "WAVE;NaN\nCORAL;6.0E+01\nMARINE;55\nTotal;115",
    "wave, coral, and marine",
    "4 letters,5 letters,6 letters\nwave,coral,marine",
    r#"{"name": "ocean", "words": ["wave", {"word": "coral"}, "marine", 7]}"#,
];

fn read(text: &str, place: Place) -> Result<(Vec<String>, Vec<Skipped>)> {
    let (words, skipped) = Document::parse(text, place, "the file")?.words();
    Ok((words.iter().map(Word::to_string).collect(), skipped))
}

#[test]
fn lists_are_read_as_people_save_them() {
    let is_right =
        |text: &str| read(text, Place::Elsewhere).is_ok_and(|(words, _)| words == ["WAVE", "CORAL", "MARINE"]);
    let misread: Vec<_> =
        SAVED.iter().filter(|text| !is_right(text)).map(|text| (text, read(text, Place::Elsewhere))).collect();
    assert!(misread.is_empty(), "{misread:#?}");
}

#[test]
fn each_skipped_entry_has_its_reason_and_line() {
    let (_, skipped) =
        read("Word,Clue\nwave,Rolls in\nsea lion,\ncafé,\neel,\noctopus,\nWAVE,\n", Place::Elsewhere).unwrap();
    let skipped: Vec<String> = skipped.iter().map(|entry| format!("{}: {}", entry.text, entry.reason)).collect();
    let expected = [
        "Word,Clue: a header (line 1)",
        "sea lion: more than one word (line 3)",
        "café: it has characters other than A to Z (line 4)",
        "EEL: too short: the game takes 4 to 6 letters (line 5)",
        "OCTOPUS: too long: the game takes 4 to 6 letters (line 6)",
        "WAVE: a duplicate (line 7)",
        "Rolls in: a clue or score beside a word (1 in all)",
    ];
    assert_eq!(skipped, expected);
}

#[test]
fn words_that_could_be_clues_are_an_error() {
    for text in ["wave,surf\ncoral,reef", "wave\tsurf\tswell\ncoral\treef\tpolyp", "wave: surf, swell"] {
        let error = read(text, Place::Elsewhere).unwrap_err().to_string();
        assert!(error.contains("ambiguous: line 1"), "{error}");
    }
}

#[test]
fn a_word_that_can_head_a_column_is_still_a_word_elsewhere() {
    assert_eq!(read("WORD\nCLUE\n", Place::Library).unwrap().0, ["WORD", "CLUE"]);
    assert_eq!(read("word, clue, hint", Place::Elsewhere).unwrap().0, ["WORD", "CLUE", "HINT"]);
    assert!(read("Word,Clue\n", Place::Elsewhere).unwrap().0.is_empty());
    assert_eq!(read("TERM;50\nCLUE;40", Place::Elsewhere).unwrap().0, ["TERM", "CLUE"]);
    assert_eq!(read("hint,A small clue\nword,A unit of speech", Place::Elsewhere).unwrap().0, ["HINT", "WORD"]);
}

#[test]
fn the_game_loads_every_saved_list_after_an_edit() {
    for text in SAVED {
        assert_edit_keeps_words(text, &Document::parse(text, Place::Library, "the file").expect(text));
    }
}

fn assert_edit_keeps_words(text: &str, document: &Document) {
    let edited = crate::lists::edit::rewrite(document, &[], &[]);
    assert_eq!(game::words_in(edited.as_bytes()).unwrap(), document.words().0, "{text:?} became {edited:?}");
    assert!(document.lines.iter().all(|line| edited.contains(&line.comment)), "{text:?} became {edited:?}");
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn any_text_is_refused_or_survives_an_edit(text in r#"(wave|CORAL|Word|Clue|sea lion|é|1\. |- |[\n\n\n\t,;|:#=" ]|//|\[){0,24}"#) {
        match Document::parse(&text, Place::Library, "the file") {
            Ok(document) => assert_edit_keeps_words(&text, &document),
            Err(error) => prop_assert!(error.to_string().contains("the file"), "{error}"),
        }
    }
}
