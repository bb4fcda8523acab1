use wrdler::{Config, Error, Generator, Level, Request};

fn main() -> Result<(), Error> {
    let mut request = Request::new("Ocean Life")?;
    request.model_name = Some("dictionary".into()); // Leave it unset to download and use the default model.
    request.level = Level::Easy;
    request.seed = Some(42);
    request.save = false;

    let list = Generator::new(Config::from_env()?)?.generate(&request)?;
    assert_eq!(list.words.len(), 75);
    for word in &list.words {
        println!("{word:6} {:.2}", list.difficulties[word]);
    }
    Ok(())
}
