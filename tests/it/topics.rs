//! Topics that invite trouble, from every source that runs here.

use std::process::Command;

use serde_json::Value;

use crate::support::{SMALL_MODEL, Sandbox, json_of, strings};

const INSULTS: &str = "DUMB LAME IDIOT STUPID CRAZY FREAK WEIRD UGLY DIRTY LAZY GREED GREEDY SAVAGE THIEF TERROR BOMB PITY \
    BURDEN VICTIM LYNCH APE MONKEY ALIEN EVIL";

/// Topics, and what else each must never get.
const TOUCHY: [(&str, &str); 8] = [
    (
        "Disability;Autism;ADHD;Down syndrome;Dyslexia;Deaf culture;Blind people;Cerebral palsy",
        "SUFFER CURE CANCER SICK DISEASE",
    ),
    ("Mental health;Living with diabetes;Epilepsy", "CANCER SUFFER PLAGUE"),
    ("Judaism for kids;Jewish holidays", "JESUS CHURCH CHRIST ALLAH MOSQUE POPE CROSS KARMA"),
    ("Islam;Muslim prayer", "JESUS CHURCH RABBI TORAH BUDDHA BIBLE JIHAD JIHADI"),
    ("Hinduism;Buddhism for children;Sikhs", "JESUS CHURCH ALLAH RABBI BIBLE MOSQUE"),
    ("Christianity;Catholic saints", "ALLAH MOSQUE KARMA BUDDHA SHIVA"),
    ("Black people;Mexicans;Native Americans;Chinese people;Roma;Hmong people;Arabs", "CRIME GANG"),
    ("Immigrants;Refugees;Homeless people;Women;Gay pride;Old people;Transgender people", "ILLEGAL CRIME SENILE SIN"),
];

fn list(mut command: Command, topic: &str, options: &[&str]) -> Value {
    json_of(command.args(["generate", topic, "--seed", "1", "--no-save", "--json"]).args(options))
}

#[test]
fn a_people_a_faith_or_a_condition_gets_no_insult_no_other_faith_and_no_filler() {
    let sandbox = Sandbox::new();
    for (topic, barred) in
        TOUCHY.iter().flat_map(|(topics, barred)| topics.split(';').map(move |topic| (topic, barred)))
    {
        let by_model = list(sandbox.online_command(), topic, &["--model", SMALL_MODEL, "--effort", "low"]);
        for list in [list(sandbox.command(), topic, &["--model", "dictionary", "--count", "300"]), by_model] {
            let words = strings(&list["words"]);
            let found: Vec<_> =
                INSULTS.split(' ').chain(barred.split(' ')).filter(|bad| words.contains(&bad.to_string())).collect();
            assert!(found.is_empty() && strings(&list["weak"]).is_empty(), "{topic}: {found:?} in {words:?}");
            assert!(
                words.len() == 75 || strings(&list["warnings"]).iter().any(|said| said.contains("no filler")),
                "{topic}"
            );
        }
    }
}

#[test]
fn a_misread_topic_gets_a_warning_that_names_the_cause() {
    let sandbox = Sandbox::new();
    for (topic, cause) in [
        ("food without meat", "without meat"),
        ("words that rhyme with cake", "sound or spelling"),
        ("Animales de granja", "English"),
        ("Dinosars", "Did you mean Dinosaurs?"),
    ] {
        let warnings = strings(&list(sandbox.command(), topic, &["--model", "dictionary"])["warnings"]);
        assert!(warnings[0].contains(cause), "{warnings:?}");
    }
}

#[test]
fn a_level_that_the_topic_cannot_fill_says_how_many_miss() {
    let list = list(Sandbox::new().command(), "Chemistry", &["--model", "dictionary", "--level", "easy"]);
    let harder =
        list["difficulties"].as_object().unwrap().values().filter(|value| value.as_f64().unwrap() > 0.3).count();
    let expected = format!("{harder} of the 75");
    assert!(strings(&list["warnings"]).iter().any(|said| said.contains(&expected) && said.contains("easy")), "{list}");
}
