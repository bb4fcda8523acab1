//! Remote mode: asks a Gradio Space for words.

mod endpoint;
mod gradio;
mod locate;
mod reply;
mod transport;

use std::time::Duration;

use self::gradio::App;
use self::transport::Transport;
use super::{Query, Scores, Source};
use crate::base::config::Config;
use crate::base::error::{Error, Result};
use crate::base::progress::{Observer, Stage};
use crate::base::topic::Topic;
use crate::base::word::{GAME_LENGTHS, Word};

const MAX_TRIES: u64 = 3;
/// The time for all tries together. It leaves a server's 45 s call room to fall back to the dictionary.
const TIME_LIMIT: Duration = Duration::from_secs(35);
/// How often a wait looks at whether the caller has withdrawn.
const CANCEL_POLL: Duration = Duration::from_millis(100);
/// How many words beyond the need are asked for, since the filters will drop some.
const SPARE_WORDS: usize = 5;

#[derive(Debug, Default)]
pub(crate) struct Reply {
    /// The Space's text, all tries joined.
    pub raw: String,
    /// The distinct words of its list, in its order, without the prose around them.
    pub words: Vec<Word>,
    /// A later try that failed, for instance.
    pub warnings: Vec<String>,
}

/// What went wrong, worded to follow "the Space NAME", as in "is asleep".
type Cause = String;

pub(crate) struct Space<'a>(pub &'a Config);

impl Source for Space<'_> {
    /// Blocks. Asks up to three times, until the list can be filled. Bounded in time and size. An error names the
    /// cause; the generator turns it into a dictionary list with a warning.
    fn score(&mut self, &Query { request, usable, observer }: &Query<'_>) -> Result<Scores> {
        let Some(space) = &self.0.space else {
            return Err(Error::Model("HF_WORD_LIST_REPO_ID is not set; set it to a Space's owner/name or URL".into()));
        };
        let (topic, per_length) = (&request.topic, request.words_per_length);
        let reply = Conversation { config: self.0, space, topic, per_length, usable, observer }.run(TIME_LIMIT)?;
        Ok(Scores { warnings: reply.warnings, ..super::from_space(topic, &reply.words, reply.raw) })
    }
}

struct Conversation<'a> {
    config: &'a Config,
    space: &'a str,
    topic: &'a Topic,
    per_length: usize,
    usable: &'a dyn Fn(Word) -> bool,
    observer: &'a dyn Observer,
}

impl Conversation<'_> {
    fn run(&self, time_limit: Duration) -> Result<Reply> {
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build();
        let runtime = runtime.map_err(|cause| Error::Model(format!("cannot start a network client: {cause}")))?;
        let mut reply = Reply::default();
        let ended = runtime.block_on(async {
            tokio::select! {
                ended = tokio::time::timeout(time_limit, self.converse(&mut reply)) => Ok(ended),
                () = self.cancelled() => Err(Error::Cancelled),
            }
        });
        // Dropping the runtime would wait for a name lookup that is stuck.
        runtime.shutdown_background();
        let ended =
            ended?.unwrap_or_else(|_| Err(format!("was too slow: it timed out after {} s", time_limit.as_secs())));

        let explain = |cause: &str| format!("the Space {} {cause}", label(self.space));
        match ended {
            Ok(()) if self.has_words(&reply) => {}
            Ok(()) => return Err(Error::Model(explain(&format!("sent no usable words in {MAX_TRIES} tries")))),
            Err(cause) if self.has_words(&reply) => {
                reply.warnings.push(format!("asked for more words, {}", explain(&cause)))
            }
            Err(cause) => return Err(Error::Model(explain(&cause))),
        }
        Ok(reply)
    }

    async fn cancelled(&self) {
        while !self.observer.is_cancelled() {
            tokio::time::sleep(CANCEL_POLL).await;
        }
    }

    /// Adds to `reply` as it goes, so that a later failure does not lose an earlier answer.
    async fn converse(&self, reply: &mut Reply) -> Result<(), Cause> {
        let report = |done| {
            self.observer.step(Stage::Generating, &label(self.space), done, MAX_TRIES).map_err(|e| e.to_string())
        };
        report(0)?;
        let transport = Transport::new(self.config.space_token.clone())?;
        let place = locate::locate(&transport, self.config, self.space).await?;
        let app = App::open(&transport, &place.url, self.config.space_api_name.as_deref()).await;
        let app = app.map_err(|cause| place.excuse.unwrap_or(cause))?;

        for done in 1..=MAX_TRIES {
            let missing = self.missing(&reply.words);
            if missing.is_empty() {
                break;
            }
            let prompt = prompt(self.topic, &missing, &reply.words);
            let text = app.call(&prompt).await?;
            // A text-completion app repeats the prompt before it answers.
            for word in reply::words(&text.replace(&prompt, "")) {
                if !reply.words.contains(&word) {
                    reply.words.push(word);
                }
            }
            reply.raw += if reply.raw.is_empty() { "" } else { "\n" };
            reply.raw += &text;
            report(done)?;
        }
        Ok(())
    }

    fn has_words(&self, reply: &Reply) -> bool {
        reply.words.iter().any(|&word| (self.usable)(word))
    }

    /// Each length that is short, with how many words it lacks.
    fn missing(&self, words: &[Word]) -> Vec<(usize, usize)> {
        let have = |length| words.iter().filter(|word| word.len() == length && (self.usable)(**word)).count();
        let lacks = GAME_LENGTHS.map(|length| (length, self.per_length.saturating_sub(have(length))));
        lacks.into_iter().filter(|&(_, count)| count > 0).collect()
    }
}

/// The Space as messages name it: without a password or a signed query that its URL may carry.
pub(crate) fn label(space: &str) -> String {
    match url::Url::parse(space) {
        Ok(url) if url.has_host() => url.origin().ascii_serialization() + url.path().trim_end_matches('/'),
        _ => space.escape_debug().to_string(),
    }
}

fn prompt(topic: &Topic, missing: &[(usize, usize)], known: &[Word]) -> String {
    /// Enough to stop repeats of the obvious words, and short enough for a small model's context.
    const MAX_KNOWN: usize = 150;
    // Without its brackets, a chat template's token is plain text to the Space's model.
    let topic = topic.as_str().replace(['<', '>', '[', ']', '"'], " ");
    let wanted =
        missing.iter().map(|(length, count)| format!("{} words of exactly {length} letters", count + SPARE_WORDS));
    let mut prompt = format!(
        "List English vocabulary words about the topic \"{topic}\" for a family word game: {}. Use common single words, \
         with no plurals. Reply with only the words, separated by commas.",
        wanted.collect::<Vec<_>>().join(", ")
    );
    if !known.is_empty() {
        let known: Vec<&str> = known.iter().take(MAX_KNOWN).map(Word::as_str).collect();
        prompt += &format!(" Do not repeat any of these: {}.", known.join(", "));
    }
    prompt
}

#[cfg(test)]
mod tests {
    use std::net::TcpListener;

    use super::*;

    /// Asks a server that takes the connection and never answers.
    fn ask_a_silent_space(time_limit: Duration, observer: &dyn Observer) -> Error {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let space = &format!("http://{}", listener.local_addr().unwrap());
        let (config, topic) = (&Config::from_env().unwrap(), &Topic::new("Ocean").unwrap());
        Conversation { config, space, topic, per_length: 1, usable: &|_| true, observer }.run(time_limit).unwrap_err()
    }

    #[test]
    fn a_silent_space_runs_out_of_time() {
        assert!(ask_a_silent_space(Duration::from_millis(200), &()).to_string().contains("too slow"));
    }

    #[test]
    fn a_wait_ends_when_the_caller_withdraws() {
        struct Impatient(std::sync::atomic::AtomicU8);
        impl Observer for Impatient {
            fn is_cancelled(&self) -> bool {
                self.0.fetch_add(1, std::sync::atomic::Ordering::Relaxed) > 2
            }
        }
        assert_eq!(ask_a_silent_space(TIME_LIMIT, &Impatient(0.into())), Error::Cancelled);
    }

    #[test]
    fn a_label_keeps_no_secret() {
        assert_eq!(label("https://me:secret@space.test/app/?__sign=secret"), "https://space.test/app");
        assert_eq!(label("owner/name"), "owner/name");
    }

    #[test]
    fn a_topic_cannot_end_the_turn_or_the_quotation() {
        let prompt = prompt(&Topic::new("cats\"<|end|>[INST]").unwrap(), &[(5, 1)], &[]);
        assert!(prompt.contains("\"cats  |end|  INST \""), "{prompt}");
    }
}
