use super::*;

fn words(text: &str) -> Vec<Word> {
    text.split(' ').map(|word| Word::new(word).unwrap()).collect()
}

fn rows(text: &str, delimiter: u8) -> Vec<Vec<String>> {
    let mut reader = csv::ReaderBuilder::new();
    let reader = reader.has_headers(false).comment(Some(b'#')).delimiter(delimiter).from_reader(text.as_bytes());
    reader.into_records().map(|row| row.unwrap().iter().map(String::from).collect()).collect()
}

fn worksheet(list: Export) -> Rendered {
    Format::Worksheet.render(&Export { seed: list.seed.or(Some(1)), ..list }).unwrap()
}

#[test]
fn a_persons_clue_wins_and_a_word_with_none_has_an_empty_cell() {
    let words = words("BANK OTTER ZORPLE");
    let own_clues = &BTreeMap::from([(words[1], "our class mascot".into())]);
    let list = Export { topic: "Rivers", own_clues, ..Export::new("year_4", &words) };
    let (csv, anki) = (Format::Csv.render(&list).unwrap(), Format::Anki.render(&list).unwrap());
    let backs: Vec<_> = rows(&anki.text, b'\t').into_iter().map(|row| row[1].clone()).collect();
    assert!(backs[0].contains("river"), "{backs:?}");
    assert_eq!(backs[1..], ["our class mascot", ""]);
    assert!(rows(&csv.text, b',')[1..].iter().map(|row| &row[4]).eq(&backs));
    assert!(anki.warnings[0].contains("ZORPLE"));
}

#[test]
fn peoples_text_stays_text() {
    let words = words("WAVE TIDE");
    for clue in ["=cmd()", " \t+1", "-2\r\n=3", "@x\t=y", "\"a\", b", "</td><script>x</script>", "café &lt;"] {
        let own_clues = &BTreeMap::from([(words[0], clue.to_owned())]);
        let list = Export { own_clues, ..Export::new(clue, &words) };
        for (format, delimiter, column) in [(Format::Csv, b',', 4), (Format::Anki, b'\t', 1)] {
            let rows = rows(&format.render(&list).unwrap().text, delimiter);
            assert!(rows.iter().flatten().all(|cell| !cell.starts_with(['=', '+', '-', '@'])), "{rows:?}");
            let cell = rows[rows.len() - 2][column].trim_start_matches('\'');
            assert!(cell.split_whitespace().eq(clue.split_whitespace()), "{rows:?}");
        }
        let json: serde_json::Value = serde_json::from_str(&Format::Json.render(&list).unwrap().text).unwrap();
        assert_eq!(json["clues"]["WAVE"], clue);
        let page = worksheet(list).text;
        assert!(!page.contains("<script") && !page.contains("é &lt;"));
    }
}

#[test]
fn a_british_list_gets_british_clues() {
    let clue = |list| Export::new("art", &words(list)).clues()[&Word::new("AMBER").unwrap()].clone();
    assert!(clue("AMBER GREY").contains("colour"));
    assert!(clue("AMBER GRAY AXE").contains("color"));
}

#[test]
fn a_seed_fixes_the_worksheet_and_a_drawn_one_is_printed() {
    let words = words("COW HEN PIG BARN");
    let list = Export::new("farm", &words);
    let drawn = Format::Worksheet.render(&list).unwrap().text;
    let seed: u64 = drawn.split_once("seed ").unwrap().1.split_once('.').unwrap().0.parse().unwrap();
    assert_eq!(worksheet(Export { seed: Some(seed), ..list }).text, drawn);
    let puzzle = |page: &str| page.split_once("Answer key").unwrap().0.to_owned();
    assert_ne!(puzzle(&worksheet(Export { seed: Some(seed + 1), ..list }).text), puzzle(&drawn));
}

#[test]
fn the_level_is_the_lists_or_else_that_of_its_words() {
    let (easy, hard) = (words("COW HEN PIG"), words("NADIR ZENITH QUASAR"));
    assert!(worksheet(Export::new("farm", &easy)).text.contains("across or down"));
    assert!(worksheet(Export::new("sky", &hard)).text.contains("any direction"));
    assert!(worksheet(Export { level: Level::Easy, ..Export::new("sky", &hard) }).text.contains("across or down"));
}

#[test]
fn the_key_gives_each_meaning_the_number_of_its_word() {
    let words = words("SHEEP GOAT HEN BARN ZORPLE");
    let list = Export::new("farm", &words);
    let Rendered { text, warnings } = worksheet(list);
    let (exercise, key) = text.split_once("Answer key").unwrap();
    let mut places = Vec::new();
    for (number, (word, clue)) in (1..).zip(list.clues()) {
        assert!(exercise.contains(&format!("<td>{number}.<th>{word}<")));
        assert!(!exercise.lines().any(|row| row.contains(&format!("<th>{word}<")) && row.contains(&clue)), "{word}");
        places.push((exercise.find(&clue).unwrap(), key.find(&format!("<td>{number}.<th>{word}<td>{clue}")).unwrap()));
    }
    places.sort();
    assert!(places.len() == 4 && places.is_sorted_by_key(|&(_, in_key)| in_key));
    assert!(exercise.contains("<li>ZORPLE") && warnings[0].contains("ZORPLE"));
}

#[test]
fn a_long_list_gives_twenty_words_that_are_not_filler_and_says_so() {
    let words: Vec<Word> = crate::lexicon::entries().iter().step_by(150).map(|entry| entry.word).collect();
    let (filler, rest) = words.split_at(words.len() - 20);
    let Rendered { text, warnings } = worksheet(Export { filler, ..Export::new("mixed", &words) });
    assert!(rest.iter().all(|word| text.contains(&format!("<th>{word}<"))));
    assert!(filler.iter().all(|word| !text.contains(&format!(">{word}<"))));
    assert!(warnings[0].contains(&format!("20 of the list's {}", words.len())));
}

#[test]
fn an_empty_list_or_too_large_a_seed_makes_no_worksheet() {
    let error = |list| Format::Worksheet.render(&list).unwrap_err().to_string();
    let words = words("COW");
    assert!(error(Export::new("farm", &[])).contains("no words"));
    assert!(error(Export { seed: Some(u64::MAX), ..Export::new("farm", &words) }).contains("seed must be"));
}
