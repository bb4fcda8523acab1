//! Uses every public item of 0.2.0, as a program written against it would. Nothing here may ever need changing.

use std::collections::BTreeMap;
use std::fmt::{Debug, Display};
use std::hash::Hash;
use std::process::ExitCode;
use std::str::FromStr;

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::json;
use wrdler::{Audience, Config, Effort, Error, Generator, Level, Request, Word, WordList};

use crate::support::Sandbox;

fn assert_spelled<T>(value: T, text: &str)
where
    T: Copy + Debug + Display + Eq + Hash + FromStr<Err = Error> + Serialize + DeserializeOwned + Send + Sync,
{
    assert_eq!(value.to_string(), text);
    assert_eq!(format!(" {} ", text.to_uppercase()).parse(), Ok(value));
    assert_eq!(json!(value), json!(text));
    assert_eq!(serde_json::from_value::<T>(json!(text)).unwrap(), value);
    assert!(matches!("?".parse::<T>(), Err(Error::Invalid(_))));
}

#[test]
fn choices_and_words_are_spelled_as_they_were() {
    for (effort, text) in [(Effort::Low, "low"), (Effort::Medium, "medium"), (Effort::High, "high")] {
        assert_spelled(effort, text);
    }
    for (level, text) in [(Level::Any, "any"), (Level::Easy, "easy"), (Level::Medium, "medium"), (Level::Hard, "hard")]
    {
        assert_spelled(level, text);
    }
    assert_spelled(Audience::Family, "family");
    assert_spelled(Audience::Kids, "kids");
    assert_eq!((Effort::Medium, Level::Any, Audience::Family), Default::default());

    let word: Word = "reef".parse().unwrap();
    assert_spelled(word, "REEF");
    assert_eq!(word.as_str(), "REEF");
    assert!(word < "reefs".parse().unwrap() && word > "marine".parse().unwrap());
    assert!("cat".parse::<Word>().is_err() && "octopus".parse::<Word>().is_err());
}

#[test]
fn errors_keep_their_variants() {
    let with_text: [fn(String) -> Error; 5] =
        [Error::Invalid, Error::NotFound, Error::Model, Error::Storage, Error::Busy];
    for variant in with_text {
        let error: Box<dyn std::error::Error + Send + Sync> = Box::new(variant("why".into()).clone());
        assert_eq!(error.to_string(), "why");
    }
    assert_eq!(Error::Cancelled.to_string(), "the call was cancelled");
    assert!(matches!(Request::new(" "), Err(Error::Invalid(_))));
}

#[test]
fn a_request_with_every_field_set_gives_a_list_with_every_field() {
    fn shareable<T: Send + Sync>(value: T) -> T {
        value
    }
    let _: fn() -> ExitCode = wrdler::cli::main;
    let sandbox = Sandbox::new();
    let config: Config = Config::from_env().unwrap().with_words_dir(sandbox.words_dir());
    assert!(format!("{:?}", config.clone()).contains("words"));

    let mut request: Request = Request::new("Ocean Life").unwrap();
    request.model_name = Some(String::from("dictionary"));
    request.seed = Some(7u64);
    request.use_dictionary_filter = true;
    request.selected_file = Some(String::from("general"));
    request.effort = Effort::Low;
    request.words_per_length = 5usize;
    request.level = Level::Easy;
    request.audience = Audience::Kids;
    request.proper_nouns = false;
    request.include = vec![String::from("kelp")];
    request.exclude = vec![String::from("fish")];
    request.exclude_saved = true;
    request.save = true;
    assert_eq!(request.clone(), request);
    assert_eq!(json!(request)["topic"], "Ocean Life");

    let list: WordList = shareable(Generator::new(config).unwrap()).generate(&request).unwrap();
    let WordList { words, difficulties, relevance, weak, warnings, metadata, .. } = list.clone();
    let (words, weak, _): (Vec<Word>, Vec<Word>, Vec<String>) = (words, weak, warnings);
    let scores: [BTreeMap<Word, f64>; 2] = [difficulties, relevance];
    let metadata: BTreeMap<String, String> = metadata;
    assert_eq!((words.len(), words[0].as_str()), (15, "KELP"));
    assert!(scores.iter().all(|scores| scores.len() == 15) && weak.iter().all(|word| words.contains(word)));
    assert_eq!([&metadata["seed"], &metadata["new_words_saved"], &metadata["list_name"]], ["7", "15", "ocean_life"]);
    assert_eq!(serde_json::from_value::<WordList>(json!(list)).unwrap(), list);
    assert_ne!(WordList::default(), list);
}
