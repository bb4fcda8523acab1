//! Word and topic files as people keep them.

use std::fs;
use std::io::{Cursor, Write};
use std::process::Command;

use reqwest::Method;
use serde_json::{Value, json};
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use crate::batch::results;
use crate::http_server::{Server, ok, refusal};
use crate::support::{Sandbox, error_of, json_of, stdout_of, strings};

const SPANISH: &str = "goat\tcabra\nguinea pig\tcobaya\nhorse\tcaballo\ncow\tvaca\n";

fn import(sandbox: &Sandbox, file: &str, bytes: impl AsRef<[u8]>, args: &[&str]) -> Command {
    fs::write(sandbox.path().join(file), bytes).unwrap();
    let mut command = sandbox.command();
    command.args(["lists", "import", file, "--name", "mine"]).args(args);
    command
}

fn saved(sandbox: &Sandbox) -> Value {
    json_of(sandbox.command().args(["lists", "show", "mine", "--json"]))
}

/// A workbook of sheets, each with its cells' places and texts in order. A text of digits is a date's serial number.
fn workbook(sheets: &[(&str, &[(&str, &str)])]) -> Vec<u8> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    let mut add = |name: &str, xml: String| {
        zip.start_file(name, SimpleFileOptions::default()).unwrap();
        zip.write_all(xml.as_bytes()).unwrap();
    };
    let schema = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";
    let link = |id: &str, kind: &str, target: &str| {
        format!(r#"<Relationship Id="{id}" Type="{schema}/{kind}" Target="{target}"/>"#)
    };
    let (mut names, mut links) = (String::new(), String::new());
    for ((name, cells), id) in sheets.iter().zip(1..) {
        names += &format!(r#"<sheet name="{name}" sheetId="{id}" r:id="s{id}"/>"#);
        links += &link(&format!("s{id}"), "worksheet", &format!("worksheets/{id}.xml"));
        let cell = |(place, text): &(&str, &str)| match text.parse::<u32>() {
            Ok(_) => format!(r#"<c r="{place}" s="1"><v>{text}</v></c>"#),
            Err(_) => format!(r#"<c r="{place}" t="inlineStr"><is><t>{text}</t></is></c>"#),
        };
        let rows = cells.chunk_by(|a, b| a.0[1..] == b.0[1..]);
        let rows: String = rows.map(|row| format!("<row>{}</row>", row.iter().map(cell).collect::<String>())).collect();
        add(&format!("xl/worksheets/{id}.xml"), format!("<worksheet><sheetData>{rows}</sheetData></worksheet>"));
    }
    add("_rels/.rels", format!("<Relationships>{}</Relationships>", link("w", "officeDocument", "xl/workbook.xml")));
    add("xl/workbook.xml", format!(r#"<workbook xmlns:r="{schema}"><sheets>{names}</sheets></workbook>"#));
    add("xl/_rels/workbook.xml.rels", format!("<Relationships>{links}</Relationships>"));
    add("xl/styles.xml", r#"<styleSheet><cellXfs><xf numFmtId="0"/><xf numFmtId="14"/></cellXfs></styleSheet>"#.into());
    zip.finish().unwrap().into_inner()
}

fn spelling_workbook() -> Vec<u8> {
    let words = [
        ("B2", "Week 3"),
        ("B4", "Meaning"),
        ("C4", "Word"),
        ("B5", "A young sheep"),
        ("C5", "lamb"),
        ("C6", "piglet"),
        ("Z1048576", "stray"),
    ];
    workbook(&[("Cover", &[("A1", "Welcome")]), ("Week 3", &words)])
}

#[test]
fn a_dry_run_shows_the_import_that_then_keeps_its_clues() {
    let sandbox = Sandbox::new();
    let table = b"Week;Definition;Word\r\n1;A caf\xe9 drink;latte\r\n1;;scone\r\n2;Long, thin bread;baguette\r\n";
    let run = |args: &[&str]| import(&sandbox, "food.csv", table, args);
    assert_eq!(stdout_of(&mut run(&["--dry-run"])), "LATTE\tA café drink\nSCONE\t\n");
    let messages = error_of(&mut run(&["--dry-run"]), 0);
    for part in [
        r#"Words from "Word"; clues from "Definition"; nothing from "Week""#,
        "BAGUETTE",
        "--lengths 3-15",
        "Nothing was saved",
    ] {
        assert!(messages.contains(part), "{messages}");
    }
    let mut preview = json_of(&mut run(&["--dry-run", "--lengths", "5-8", "--json"]));
    assert!(preview["changed"] == false && !sandbox.words_dir().exists());
    (preview["changed"], preview["dry_run"]) = (true.into(), false.into());
    assert_eq!(json_of(&mut run(&["--lengths", "5-8", "--json"])), preview);
    let clues = json!({"BAGUETTE": "Long, thin bread", "LATTE": "A café drink"});
    assert_eq!(
        (&saved(&sandbox)["words"], &saved(&sandbox)["own_clues"]),
        (&json!(["LATTE", "SCONE", "BAGUETTE"]), &clues)
    );

    let copy = ["lists", "import", "words/mine.txt", "--name", "copy", "--lengths", "3-15", "--json"];
    assert_eq!(json_of(sandbox.command().args(copy))["clues"], clues);
}

#[test]
fn two_columns_of_words_are_refused_until_one_is_chosen() {
    let sandbox = Sandbox::new();
    let error = error_of(&mut import(&sandbox, "farm.tsv", SPANISH, &[]), 1);
    assert!(error.contains(r#"column 1 ("goat"), column 2 ("cabra")"#) && error.contains("--column"), "{error}");
    assert!(!sandbox.words_dir().exists());
    stdout_of(&mut import(&sandbox, "farm.tsv", SPANISH, &["--column", "1", "--lengths", "3-15"]));
    assert_eq!(saved(&sandbox)["own_clues"], json!({"COW": "vaca", "GOAT": "cabra", "HORSE": "caballo"}));
}

#[test]
fn a_workbook_gives_words_or_topics() {
    let sandbox = Sandbox::new();
    let read = json_of(&mut import(&sandbox, "week.xlsx", spelling_workbook(), &["--json"]));
    assert_eq!((&read["added"], &read["clues"]), (&json!(["LAMB", "PIGLET"]), &json!({"LAMB": "A young sheep"})));
    let skipped: Vec<&Value> = read["skipped"].as_array().unwrap().iter().map(|entry| &entry["text"]).collect();
    assert_eq!(skipped, ["Cover", "Week 3", "Meaning, Word", "stray"]);

    let plan = workbook(&[("Plan", &[("A1", "Date"), ("B1", "Topic"), ("A2", "45296"), ("B2", "Farm")])]);
    fs::write(sandbox.path().join("plan.xlsx"), plan).unwrap();
    stdout_of(sandbox.command().args(["batch", "plan.xlsx", "--out", "out", "--model", "dictionary", "-n", "1"]));
    let result = &results(&sandbox, "out")[0];
    assert_eq!((&result["metadata"]["topic"], &result["columns"]), (&json!("Farm"), &json!({"Date": "2024-01-05"})));
}

#[test]
fn a_large_file_fills_a_list_with_even_lengths() {
    let sandbox = Sandbox::new();
    // Consonants alone make no word's form. Each line is padded, to pass 1 MiB.
    let word = |length: u32, number: usize| -> String {
        (0..length).map(|place| b"BDGHJLMPVWZ"[number / 11usize.pow(place) % 11] as char).collect()
    };
    let words = (4..=6).flat_map(|length| (0..4000).map(move |number| format!("{:100}\n", word(length, number))));
    let read = json_of(&mut import(&sandbox, "big.txt", words.collect::<String>(), &["--json"]));
    assert_eq!(saved(&sandbox)["counts"], json!([334, 333, 333]));
    assert_eq!(read["words"], read["added"]);
    let warnings = strings(&read["warnings"]).join("\n");
    assert!(warnings.contains("is full") && warnings.contains("leaves out 3000 more"), "{warnings}");
}

#[tokio::test]
async fn an_upload_is_previewed_and_imported() {
    let sandbox = Sandbox::new();
    let server = Server::start(&mut sandbox.command(), &[]);
    let upload = |query: &str, bytes: &[u8]| {
        server.request(Method::POST, &format!("/api/lists/mine/import?{query}")).body(bytes.to_vec())
    };
    let mut preview = ok(upload("file=week.xlsx&dry_run=true&column=&lengths=", &spelling_workbook())).await;
    assert!(preview.as_object_mut().unwrap().remove("list").unwrap().is_null() && !sandbox.words_dir().exists());
    assert_eq!(preview, json_of(&mut import(&sandbox, "week.xlsx", spelling_workbook(), &["--dry-run", "--json"])));

    let spanish = SPANISH.as_bytes();
    assert!(refusal(upload("file=farm.tsv", spanish), 400).await.contains("farm.tsv is ambiguous"));
    assert!(refusal(upload("column=1&dryrun=true", spanish), 400).await.contains("dryrun"));
    assert!(refusal(upload("", spanish).header("content-type", "multipart/form-data"), 400).await.contains("form"));
    assert_eq!(ok(upload("column=all&dry_run=true", spanish)).await["columns"], json!(["column 1", "column 2"]));
    assert!(!sandbox.words_dir().exists());
    let imported = ok(upload("column=column%201&lengths=3-4", spanish)).await;
    assert_eq!(imported["list"]["own_clues"], json!({"COW": "vaca", "GOAT": "cabra"}));
}
