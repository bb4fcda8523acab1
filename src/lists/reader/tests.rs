use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;
use crate::base::lengths::Lengths;
use crate::base::word::Word;
use crate::lists::game;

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
    r#"{"about": "The sea", "sea": ["wave", "coral", "marine"]}"#,
    r#"{"data": {"words": ["wave", "coral", "marine"]}}"#,
    r#"{"wave": "Rolls in", "coral": {"definition": "Builds reefs"}, "marine": 1}"#,
    r#"[{"id": 1, "hint": "surf", "term": "wave"}, {"term": "coral"}, {"term": "marine"}]"#,
    "{\"word\": \"wave\"}\n{\"word\": \"coral\"}\n{\"word\": \"marine\"}\n",
    r#"[["Clue", "Word"], ["surf", "wave"], ["reef", "coral"], ["ocean", "marine"]]"#,
    "Here you are!\n```json\n[\"wave\", \"coral\",\n \"marine\"]\n```\nEnjoy!",
    "```text\nwave\ncoral\n```\nand then\n```\nmarine\n```",
    "#separator:tab\n#html:true\n#deck column:1\nOcean\t<i>wave</i>\tsurf\nOcean\tcoral&nbsp;[sound:c.mp3]\treef\nOcean\t<div>marine</div>\t",
    "#separator:Semicolon\n#columns:Meaning;Word\nsurf;wave\nreef;coral\nocean;marine",
    "3\nwave/SM\ncoral/S\nmarine",
    "\x1b[32mwave\x1b[0m\ncoral\nmarine",
    "# Spelling, words\nWAVE # clue: one of two, words\nCORAL # pink, red\nMARINE",
    "wave 310\ncoral 44\nmarine 7",
    "wave coral eel marine",
    "wave, sea lion, eel\ncoral, ox, sea cow\nmarine, cod, ray",
    "wave (n), coral (a reef, or its maker), marine (adj)",
    "Monday: wave, coral\nWeek 2: marine, eel",
    "Word: wave\nHint: surf\n\nWord: coral\nHint: reef\n\nWord: marine\nHint: ocean",
    "wave: Rolls in\ncoral: reef, polyp\nmarine: Of the sea",
    "Rank,Word\n#N/A,wave\n#2,coral\n# 9,kelp\n#REF!,marine",
    "Term,Week,Sight words\nAutumn,1,wave\nAutumn,2,coral\nAutumn,3,marine",
    "Spanish,English\nOla,Wave\nCoral,Coral\nMarino,Marine",
    "Name,Sarah\n\nWord,Clue\nwave,surf\ncoral,reef\nWord,Clue\nmarine,ocean",
    ",word\n0,wave\n1,coral\n2,marine",
    "Sea list,,\n1. wave,,\n2. coral,,\n3. marine,,",
    "1.\twave\n2.\tcoral\n3.\tmarine",
    "wave\tRolls in\nsea lion\tIt barks\ncoral\treef\nmarine\tOf the sea",
    "- [wave](w.md)\n- **coral**: Builds reefs\n- marine",
];

fn input(name: &str, text: &str) -> Input {
    Input { name: name.into(), bytes: text.into() }
}

fn read_column(text: &str, column: &str) -> Result<WordFile> {
    WordFile::read(input("the file", text), &column.parse().unwrap(), Lengths::GAME)
}

fn read(text: &str) -> Result<WordFile> {
    read_column(text, "")
}

fn spelled(words: &[Word]) -> String {
    words.iter().map(Word::as_str).collect::<Vec<_>>().join(" ")
}

fn words(text: &str) -> String {
    read(text).map_or_else(|error| error.to_string(), |file| spelled(&file.words))
}

#[test]
fn lists_are_read_as_people_save_them() {
    let misread: Vec<_> =
        SAVED.iter().map(|text| (text, words(text))).filter(|(_, words)| words != "WAVE CORAL MARINE").collect();
    assert!(misread.is_empty(), "{misread:#?}");
}

#[test]
fn each_skipped_entry_has_its_reason_and_line() {
    let file =
        read("Word,Clue\nwave,\"Rolls\nin\"\n\nsea lion,\ncafé,\neel,\noctopus,\nWAVE,\n,Lost\n#kelp,Brown").unwrap();
    let skipped: Vec<String> = file.skipped.iter().map(|entry| format!("{}: {}", entry.text, entry.reason)).collect();
    let expected = [
        "Word, Clue: a header (line 1)",
        "sea lion: more than one word (line 5)",
        "café: it has characters other than A to Z (line 6)",
        "EEL: too short: the game takes 4 to 6 letters (line 7)",
        "OCTOPUS: too long: the game takes 4 to 6 letters (line 8)",
        "WAVE: a duplicate (line 9)",
        "Lost: nothing in the word column (line 10)",
        "#kelp, Brown: a comment (line 11)",
    ];
    assert_eq!(skipped, expected);
}

#[test]
fn many_skips_for_one_reason_are_counted() {
    let skipped = read(&"wave\n".repeat(1001)).unwrap().skipped;
    assert_eq!((skipped.len(), skipped[199].reason.as_str()), (200, "a duplicate (line 201), as are 800 more"));
}

#[test]
fn clues_are_kept() {
    for text in [
        "Word,Level,Definition\nwave,1,\"Rolls in, then breaks\"",
        "Word,Clue\nwave,Rolls in, then breaks",
        "word, clue\nwave, \"Rolls in, then breaks\"",
        "wave,Rolls in, then breaks\ncoral,Builds reefs",
        "wave\tnoun\tRolls in, then breaks\ncoral\tnoun\tBuilds reefs",
        "# Sea\nWAVE # tall # clue: Rolls in, then breaks",
        "1. wave (noun) - Rolls in, then breaks",
        "#html:true\nwave\tRolls in,<br>then <b>breaks</b>",
        r#"{"wave": "Rolls in, then breaks"}"#,
        r#"{"words": ["WAVE"], "clues": {"WAVE": "Rolls in, then breaks"}}"#,
    ] {
        assert_eq!(
            read(text).unwrap().clues.get(&"wave".parse().unwrap()).expect(text),
            "Rolls in, then breaks",
            "{text}"
        );
    }
    for text in [
        "WAVE;50\nCORAL;60",
        "Word,Level\nwave,very easy",
        "wave (noun)",
        "#html:false\nWAVE\t4 letters, difficulty 0.28",
    ] {
        assert!(read(text).unwrap().clues.is_empty(), "{text}");
    }
}

#[test]
fn what_could_be_read_two_ways_is_refused_until_a_column_is_chosen() {
    for (text, column, expected) in [
        ("wave,surf\ncoral,reef", "all", "WAVE SURF CORAL REEF"),
        ("wave,surf\ncoral,Builds reefs\nmarine,ocean", "1", "WAVE CORAL MARINE"),
        ("sea lion\tfoca\npolar bear\toso\nwave\tonda", "2", "FOCA ONDA"),
        ("Beast;Sound\nhorse;neigh\nsheep;bleat", "sound", "NEIGH BLEAT"),
        ("enormous: huge, vast", "all", "HUGE VAST"),
        ("brave: bold, daring", "1", "BRAVE"),
        (r#"{"easy": ["wave"], "hard": ["coral"]}"#, "hard", "CORAL"),
        (r#"{"easy": ["wave"], "hard": ["coral"]}"#, "all", "WAVE CORAL"),
    ] {
        assert!(words(text).contains("is ambiguous") && words(text).contains("--column"), "{text}: {}", words(text));
        assert_eq!(spelled(&read_column(text, column).unwrap().words), expected);
    }
    for (text, column) in [("Word,Clue\nwave,surf", "3"), ("Word,Clue\nwave,surf", "Hint"), ("wave\ncoral", "2")] {
        assert!(read_column(text, column).unwrap_err().to_string().contains("has no column"));
    }
}

#[test]
fn what_is_not_a_list_is_refused_by_name() {
    for (text, cause) in [
        ("- term: wave\n  clue: surf\n- term: coral\n  clue: reef", "YAML"),
        ("words: [wave, coral]", "YAML"),
        ("```yaml\nsea:\n- wave\n```", "YAML"),
        ("['wave', 'coral']", "source code"),
        ("const WORDS = [\n  \"wave\",\n];", "source code"),
        ("<ul><li>wave</li></ul>", "HTML"),
        ("[\"wave\", \"coral\"", "not valid JSON"),
        ("Word,Clue\nwave,\"Rolls in\ncoral,reef\n", "quote on line 2"),
        ("// sea\n[\"wave\"]", "JSON with a comment"),
        ("PK\x03\x04", "Excel"),
    ] {
        assert!(words(text).contains(cause), "{text}: {}", words(text));
    }
    assert!(WordFile::read(input("sea.PY", "wave"), &Column::Auto, Lengths::GAME).is_err());
}

#[test]
fn a_word_that_can_head_a_column_is_still_a_word_elsewhere() {
    assert_eq!(spelled(&playable(&Document::parse("WORD\nCLUE\n", "the file").unwrap())), "WORD CLUE");
    for (text, expected) in [
        ("word, clue, hint", "WORD CLUE HINT"),
        ("Word,Clue,Added\n", ""),
        ("TERM;50\nCLUE;40", "TERM CLUE"),
        ("WORD;50\nCLUE;40", "WORD CLUE"),
        ("term\nclass\nyear", "TERM CLASS YEAR"),
        ("hint,A small clue\nword,A unit of speech", "HINT WORD"),
        ("Class: Pupils who learn together\nGrade: A mark for work", "CLASS GRADE"),
        ("This is not a list", ""),
    ] {
        assert_eq!(words(text), expected);
    }
}

fn topics(text: &str, file: &str) -> Result<Vec<String>> {
    Ok(TopicFile::read(input(file, text), &Column::Auto)?.rows.into_iter().map(|row| row.topic).collect())
}

#[test]
fn topics_are_read_as_people_save_them() {
    for text in [
        "C#\nRock, Paper\n1984",
        "# term one\nC# # the language\n\n  Rock, Paper \n1984\n",
        "Spring term\n1. C#\n2. Rock, Paper\n3. 1984",
        "Our topics\n\nC#\nRock, Paper\n1984",
        "Topic\nC#\n\"Rock, Paper\"\n1984",
        "Category\nC#\nRock, Paper\n1984",
        "C#,,\n\"Rock, Paper\",,\n,,\n1984,,",
        "Spring;\nWeek;Theme\n1;C#\n2;Rock, Paper\n3;\n4;1984",
        "Subject,Topic,Week\nIT,C#,#1\nGames,Rock, Paper,#2\nBooks,1984,#3",
        "Week,Topic\n#1,C#\n#2,\"Rock, Paper\"\n3,1984\nTotal,3",
        "# Plan\n\n- `C#`\n- [Rock, Paper](games.md)\n- **1984**",
        r#"{"topics": ["C#", {"topic": "Rock, Paper"}, 1984]}"#,
    ] {
        assert_eq!(topics(text, "topics.csv").expect(text), ["C#", "Rock, Paper", "1984"], "{text}");
    }
    assert_eq!(topics("Salt, Pepper\nRock, Paper", "topics.txt").unwrap(), ["Salt, Pepper", "Rock, Paper"]);
}

#[test]
fn columns_of_topics_without_a_header_are_an_error() {
    for (text, file) in [
        ("Ocean\tMonday", "topics.txt"),
        ("Ocean,Monday", "topics.csv"),
        ("Farm\nSpace\nOcean\tMonday", "topics.txt"),
        ("Subject,Lesson\nScience,Magnets\nHistory,Romans", "topics.csv"),
    ] {
        assert!(topics(text, file).unwrap_err().to_string().contains("--column"), "{text}");
    }
    assert!(topics("# nothing\n", "topics.txt").unwrap_err().to_string().contains("no topics"));
}

#[test]
fn the_game_loads_every_saved_list_after_an_edit() {
    for text in SAVED {
        assert_edit_keeps_words(text, &Document::parse(text, "the file").expect(text));
    }
}

fn playable(document: &Document) -> Vec<Word> {
    let mut seen = std::collections::HashSet::new();
    let words = document.lines.iter().flat_map(|line| &line.words).filter_map(|word| Word::playable(word));
    words.filter(|&word| seen.insert(word)).collect()
}

fn assert_edit_keeps_words(text: &str, document: &Document) {
    let edited = crate::lists::edit::tidy(document).join("\n");
    assert_eq!(game::words_in(edited.as_bytes()).unwrap(), playable(document), "{text:?} became {edited:?}");
    assert!(document.lines.iter().all(|line| edited.contains(&line.comment)), "{text:?} became {edited:?}");
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn any_text_is_refused_or_survives_an_edit(text in r#"(wave|CORAL|Word|Clue|sea lion|é|1\. |- |[\n\n\n\t,;|:#=" ]|//|\[|\]|\(|\)|```|\{|\}){0,24}"#) {
        if let Err(error) = topics(&text, "the file") {
            prop_assert!(error.to_string().contains("the file"), "{error}");
        }
        match Document::parse(&text, "the file") {
            Ok(document) => assert_edit_keeps_words(&text, &document),
            Err(error) => prop_assert!(error.to_string().contains("the file"), "{error}"),
        }
    }

    #[test]
    fn one_odd_cell_never_moves_the_words_to_another_column(
        row in 0..4usize,
        column in 0..2usize,
        odd in "(ice cream|word|12|#N/A|café|x|)",
        beside in prop::sample::select(vec![["uno", "dos", "tres", "cuatro"], ["It is wet", "It is pink", "It swims", "It is green"]]),
        delimiter in "[\t;,]",
    ) {
        // That would be a heading.
        prop_assume!(row > 0 || odd != "word");
        let sea = ["wave", "coral", "fish", "kelp"];
        let mut rows = [0, 1, 2, 3].map(|at| [sea[at], beside[at]]);
        rows[row][column] = &odd;
        if let Ok(file) = read(&rows.map(|cells| cells.join(&delimiter)).join("\n")) {
            prop_assert_eq!(file.layout.read_columns.len(), 1);
            prop_assert!(file.words.iter().filter(|word| sea.contains(&&*word.as_str().to_lowercase())).count() >= 3, "{file:?}");
        }
    }
}
