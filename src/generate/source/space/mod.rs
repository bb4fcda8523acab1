//! Remote mode: asks a Gradio Space for words.

mod endpoint;
mod events;
mod gradio;
mod locate;
mod prompt;
mod reply;
mod transport;

use std::time::Duration;

use tokio::runtime::Handle;
use tokio::time::Instant;

use self::gradio::App;
use self::transport::Transport;
use super::{Query, Scores, Source};
use crate::base::config::Config;
use crate::base::error::{Error, Result};
use crate::base::progress::{Observer, Stage};
use crate::base::request::Request;
use crate::base::word::Word;
use crate::lexicon::spelling::{american, respell};

const MAX_TRIES: u64 = 3;
/// The time for all tries together. It leaves a server's 45 s call room to fall back to the dictionary.
const TIME_LIMIT: Duration = Duration::from_secs(35);
/// How often a wait looks at whether the caller has withdrawn.
const CANCEL_POLL: Duration = Duration::from_millis(100);

#[derive(Debug, Default)]
pub(crate) struct Reply {
    /// The Space's text, all tries joined.
    pub raw: String,
    /// The distinct words of its list, in its order, without the prose around them, and in American spelling as
    /// all our word data is.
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
        let reply = Conversation { config: self.0, space, request, usable, observer }.run(TIME_LIMIT)?;
        Ok(Scores { warnings: reply.warnings, ..Scores::from_space(request, &reply.words, reply.raw)? })
    }
}

struct Conversation<'a> {
    config: &'a Config,
    space: &'a str,
    request: &'a Request,
    usable: &'a dyn Fn(Word) -> bool,
    observer: &'a dyn Observer,
}

impl Conversation<'_> {
    fn run(&self, time_limit: Duration) -> Result<Reply> {
        let runtime = tokio::runtime::Builder::new_multi_thread().worker_threads(1).enable_all().build();
        let runtime = runtime.map_err(|cause| Error::Model(format!("cannot start a network client: {cause}")))?;
        let network = Network { runtime: runtime.handle(), start: Instant::now(), time_limit, observer: self.observer };
        let mut reply = Reply::default();
        let ended = self.converse(&network, &mut reply);
        // Dropping the runtime would wait for a name lookup that is stuck.
        runtime.shutdown_background();
        if self.observer.is_cancelled() {
            return Err(Error::Cancelled);
        }

        let explain = |cause: &str| format!("the Space {} {cause}", label(self.space));
        let has_words = !self.usable_words(&reply).is_empty();
        match ended {
            Ok(()) if has_words => {}
            Ok(()) => return Err(Error::Model(explain(&format!("sent no usable words in {MAX_TRIES} tries")))),
            Err(cause) if has_words => reply.warnings.push(format!("asked for more words, {}", explain(&cause))),
            Err(cause) => return Err(Error::Model(explain(&cause))),
        }
        Ok(reply)
    }

    /// Adds to `reply` as it goes, so that a later failure does not lose an earlier answer.
    fn converse(&self, network: &Network<'_>, reply: &mut Reply) -> Result<(), Cause> {
        let report = |done| {
            self.observer.step(Stage::Generating, &label(self.space), done, MAX_TRIES).map_err(|e| e.to_string())
        };
        report(0)?;
        let transport = Transport::new(self.config.space_token.clone(), self.config.token_withheld.clone())?;
        let place = network.wait(locate::locate(&transport, self.config, self.space))?;
        let app = network.wait(App::open(&transport, &place.url, self.config.space_api_name.as_deref()));
        let app = app.map_err(|cause| place.excuse.unwrap_or(cause))?;

        for done in 1..=MAX_TRIES {
            let Some(prompt) = prompt::for_more(self.request, &self.usable_words(reply), &reply.words) else { break };
            let text = network.wait(app.call(&prompt))?;
            // A text-completion app repeats the prompt before it answers.
            for word in self.words_in(&text.replace(&prompt, "")) {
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

    /// The words of a reply that have a wanted length once they are spelled as the request asks.
    fn words_in(&self, text: &str) -> Vec<Word> {
        let lengths = self.request.wanted_lengths();
        let words = reply::words(text, lengths).into_iter().map(american);
        words.filter(|&word| lengths.contains(respell(word, self.request.spelling).len())).collect()
    }

    fn usable_words(&self, reply: &Reply) -> Vec<Word> {
        reply.words.iter().copied().filter(|&word| (self.usable)(word)).collect()
    }
}

/// Async requests as blocking calls, which share one time limit and end when the caller withdraws.
struct Network<'a> {
    runtime: &'a Handle,
    start: Instant,
    time_limit: Duration,
    observer: &'a dyn Observer,
}

impl Network<'_> {
    fn wait<T: Send>(&self, work: impl Future<Output = Result<T, Cause>> + Send) -> Result<T, Cause> {
        let cancelled = async {
            while !self.observer.is_cancelled() {
                tokio::time::sleep(CANCEL_POLL).await;
            }
        };
        let bounded = async {
            tokio::select! {
                result = work => result,
                () = cancelled => Err(Error::Cancelled.to_string()),
                () = tokio::time::sleep_until(self.start + self.time_limit) => {
                    Err(format!("was too slow: it timed out after {} s", self.time_limit.as_secs()))
                }
            }
        };
        // On a thread of its own, because a library's caller may be inside an async runtime.
        let ended = std::thread::scope(|scope| scope.spawn(|| self.runtime.block_on(bounded)).join());
        ended.unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    }
}

/// The Space as messages name it: without a password or a signed query that its URL may carry.
pub(crate) fn label(space: &str) -> String {
    match url::Url::parse(space) {
        Ok(url) if url.has_host() => url.origin().ascii_serialization() + url.path().trim_end_matches('/'),
        _ => space.escape_debug().to_string(),
    }
}

#[cfg(test)]
mod tests {
    use std::net::TcpListener;

    use super::*;

    /// Asks a server that takes the connection and never answers.
    fn ask_a_silent_space(time_limit: Duration, observer: &dyn Observer) -> Error {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let space = &format!("http://{}", listener.local_addr().unwrap());
        let (config, request) = (&Config::from_env().unwrap(), &Request::new("Ocean").unwrap());
        Conversation { config, space, request, usable: &|_| true, observer }.run(time_limit).unwrap_err()
    }

    #[tokio::test]
    async fn a_silent_space_runs_out_of_time_even_for_a_caller_inside_a_runtime() {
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
    fn a_replys_words_are_measured_in_the_spelling_that_was_asked_for() {
        let found = |lengths: &str, spelling: &str| {
            let mut request = Request::new("Art").unwrap();
            (request.lengths, request.spelling) = (lengths.parse().ok(), spelling.parse().unwrap());
            let config = &Config::from_env().unwrap();
            let conversation = Conversation { config, space: "", request: &request, usable: &|_| true, observer: &() };
            format!("{:?}", conversation.words_in("ink, colour, canvas, humor, perspective"))
        };
        assert_eq!(found("5", "us"), "[COLOR, HUMOR]");
        assert_eq!(found("6", "uk"), "[COLOR, CANVAS, HUMOR]");
        assert_eq!(found("3,7-15", "us"), "[INK, PERSPECTIVE]");
    }
}
