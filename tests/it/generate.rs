//! What a list promises, with the dictionary and with a real model.

use std::collections::HashSet;
use std::process::Command;

use serde_json::Value;

use crate::support::{SMALL_MODEL, Sandbox, error_of, json_of, strings};

fn with_dictionary(sandbox: &Sandbox, topic: &str, options: &[&str]) -> Value {
    json_of(sandbox.command().args(["generate", topic, "--model", "dictionary", "--seed", "1", "--json"]).args(options))
}

fn with_model(sandbox: &Sandbox, topic: &str, seed: &str) -> Command {
    let mut command = sandbox.online_command();
    command.args(["generate", topic, "--model", SMALL_MODEL, "--seed", seed, "--json", "--no-save"]);
    command
}

fn words(list: &Value) -> HashSet<String> {
    strings(&list["words"]).into_iter().collect()
}

#[test]
fn a_seed_gives_the_same_list_whatever_the_threads_cache_case_or_spacing() {
    let sandbox = Sandbox::new();
    let cache = sandbox.path().join("cache");
    let run = |topic, seed, threads| {
        json_of(with_model(&sandbox, topic, seed).env("WRDLER_CACHE_DIR", &cache).env("RAYON_NUM_THREADS", threads))
    };
    let first = run("Ocean Life", "42", "2");
    std::fs::remove_dir_all(cache.join("scores")).unwrap();
    let on_another_kernel = json_of(
        with_model(&sandbox, "Ocean Life", "42").env("WRDLER_CACHE_DIR", &cache).env("WRDLER_KERNEL", "portable"),
    );
    assert_eq!(on_another_kernel, first);
    assert_eq!(run("Ocean Life", "42", "2"), first, "from cached scores");
    for threads in ["1", "5"] {
        std::fs::remove_dir_all(cache.join("scores")).unwrap();
        assert_eq!(run("Ocean Life", "42", threads), first, "with {threads} threads");
    }
    let slot = cache.join("scores").read_dir().unwrap().next().unwrap().unwrap().path();
    let mut damaged = std::fs::read(&slot).unwrap();
    damaged[..4000].fill(0x41);
    std::fs::write(slot, damaged).unwrap();
    assert_eq!(run("  oCEAN   life", "42", "2")["relevance"], first["relevance"]);
    assert_ne!(words(&run("Ocean Life", "43", "2")), words(&first));
}

#[test]
fn the_metadata_is_true_of_a_model_call() {
    for effort in ["low", "medium", "high"] {
        let list = json_of(with_model(&Sandbox::new(), "Gardening", "7").args(["--effort", effort]));
        let metadata = |key: &str| list["metadata"][key].as_str().unwrap();
        assert_eq!(words(&list).len(), 75);
        assert_eq!(["model_used", "source", "transformers_available"].map(metadata), [SMALL_MODEL, "model", "True"]);
        assert_eq!(metadata("ai_initial_count"), (75 - strings(&list["weak"]).len()).to_string());
        assert!(metadata("raw_output_snippet").contains(", "));
        assert!(metadata("raw_output_length").parse::<usize>().unwrap() >= metadata("raw_output_snippet").len());
    }
}

#[test]
fn the_models_own_words_get_in_by_default_but_never_as_filler() {
    let first_cells =
        |table: &'static str| table.lines().filter_map(|row| row.split('\t').next()).collect::<HashSet<_>>();
    let core = first_cells(include_str!("../../words/lexicon/lexicon.tsv"));
    let school = include_str!("../../words/lexicon/glossary.tsv").lines().filter(|row| !row.contains("\t\t"));
    let school: HashSet<&str> = school.filter_map(|row| row.split('\t').next()).collect();
    let themes = include_str!("../../words/lexicon/themes.tsv").to_ascii_uppercase();
    let themed = themes.lines().filter_map(|row| row.split_once('\t')).flat_map(|(_, words)| words.split_whitespace());
    let themed: HashSet<&str> = themed.map(|word| word.trim_end_matches(|c: char| c.is_ascii_digit())).collect();
    let attested = first_cells(include_str!("../../words/lexicon/attested.tsv"));
    let mut own = 0;
    // The themes have nearly all the short words that so small a model knows.
    let long = ["--lengths", "8-15", "--count", "60"];
    for (topic, options) in [("Harry Potter", &[][..]), ("Linear Algebra", &long), ("Cryptography", &long)] {
        let list = json_of(with_model(&Sandbox::new(), topic, "1").args(options));
        for word in
            words(&list).iter().filter(|word| ![&core, &school, &themed].iter().any(|set| set.contains(&word[..])))
        {
            assert!(attested.contains(&word[..]) && !strings(&list["weak"]).contains(word), "{word} for {topic}");
            own += 1;
        }
    }
    assert!(own >= 5, "{own}");
}

#[test]
fn nonsense_gets_a_full_list_that_is_mostly_weak_and_a_warning() {
    let sandbox = Sandbox::new();
    for list in [with_dictionary(&sandbox, "xqzzv", &[]), json_of(&mut with_model(&sandbox, "xqzzv", "1"))] {
        assert_eq!(words(&list).len(), 75);
        assert!(strings(&list["weak"]).len() > 50, "{list}");
        assert!(strings(&list["warnings"]).iter().any(|warning| warning.contains("filler")), "{list}");
    }
}

#[test]
fn the_chain_names_each_step_down_to_the_dictionary_but_a_named_model_never_falls_back() {
    let sandbox = Sandbox::new();
    let list = json_of(sandbox.command().args(["generate", "Fruit", "--json"]));
    let warnings = strings(&list["warnings"]);
    for (step, model) in ["Phi-3", "SmolLM3", "1.7B", "360M"].into_iter().enumerate() {
        assert!(warnings[step].contains(model), "{warnings:?}");
    }
    let metadata = ["source", "model_used", "transformers_available", "ai_initial_count", "raw_output_length"];
    assert_eq!(metadata.map(|key| &list["metadata"][key]), ["dictionary", "dictionary", "False", "0", "0"]);
    assert!(words(&list).contains("APPLE"));
    assert!(error_of(sandbox.command().args(["generate", "Fruit", "--model", SMALL_MODEL]), 1).contains("135M"));
}

#[test]
fn exclude_saved_gives_only_new_words_and_saved_files_otherwise_change_nothing() {
    let sandbox = Sandbox::new();
    let first = with_dictionary(&sandbox, "Insects", &[]);
    let again = with_dictionary(&sandbox, "Insects", &[]);
    assert_eq!(again["words"], first["words"]);
    let fresh = with_dictionary(&sandbox, "Insects", &["--exclude-saved"]);
    assert!(words(&fresh).is_disjoint(&words(&first)));
    assert_eq!([&first, &again].map(|list| &list["metadata"]["new_words_saved"]), ["75", "0"]);
    let saved: usize = fresh["metadata"]["new_words_saved"].as_str().unwrap().parse().unwrap();
    assert!(saved + strings(&fresh["weak"]).len() <= 75, "a full list takes no more filler: {fresh}");
}

#[test]
fn included_words_steer_the_rest() {
    let sandbox = Sandbox::new();
    let steered = words(&with_dictionary(&sandbox, "Cells", &["--include", "prison,jail,guard,inmate,warden,lock"]));
    let plain = words(&with_dictionary(&sandbox, "Cells", &[]));
    let count = |list: &HashSet<String>| {
        ["ARREST", "FELON", "PAROLE", "BAIL", "CRIME"].iter().filter(|w| list.contains(**w)).count()
    };
    assert!(count(&steered) >= count(&plain) + 2, "{steered:?}");
}

#[test]
fn filters_that_leave_too_few_words_give_what_there_is_and_say_so() {
    let sandbox = Sandbox::new();
    let list = with_dictionary(&sandbox, "Fruit", &["--lengths", "4,15", "--per-length", "100"]);
    let long = words(&list).iter().filter(|word| word.len() == 15).count();
    assert!((1..100).contains(&long) && words(&list).len() == 100 + long);
    let expected = format!("100 and {long} of 4 and 15 letters, not 100 of each");
    assert!(list["warnings"][0].as_str().unwrap().contains(&expected), "{}", list["warnings"]);
}

#[test]
fn a_count_gives_exactly_so_many_of_any_length_best_first() {
    let sandbox = Sandbox::new();
    let by_model = json_of(with_model(&sandbox, "Volcanoes", "1").args(["--count", "20"]));
    for (list, key) in [(with_dictionary(&sandbox, "Photosynthesis", &["--count", "20"]), "LEAF"), (by_model, "LAVA")] {
        let words = strings(&list["words"]);
        assert_eq!(words.len(), 20);
        assert!(words[..10].contains(&key.into()) && words.iter().any(|word| word.len() > 6), "{words:?}");
    }
}

#[test]
fn the_dictionary_follows_the_topic_at_every_length() {
    let sandbox = Sandbox::new();
    for (topic, lengths, expected) in [("Pets", "3", ["CAT", "DOG"]), ("Geometry", "8-13", ["TRIANGLE", "PERIMETER"])] {
        let list = with_dictionary(&sandbox, topic, &["--lengths", lengths, "--per-length", "12"]);
        assert!(expected.iter().all(|&word| words(&list).contains(word)), "{}", list["words"]);
    }
}

#[test]
fn the_dictionary_saves_a_topic_that_it_knows_only_loosely() {
    let sandbox = Sandbox::new();
    for topic in ["Café", "Sci-Fi"] {
        assert_eq!(with_dictionary(&sandbox, topic, &[])["metadata"]["new_words_saved"], "75", "{topic}");
    }
}
