//! Downloads from a Hub that misbehaves. The weights are noise, so a pull that gets them ends by refusing to prepare
//! them: these tests look at the cache.

use std::fs;
use std::path::PathBuf;
use std::process::{Child, Command, Output, Stdio};
use std::time::Duration;

use rand::{Rng, SeedableRng};

use crate::loopback_hub::{COMMIT, Fault, LoopbackHub, sha256};
use crate::support::{Sandbox, error_of, json_of, strings};

const SIZE: usize = 600_000;
const PIECE: usize = 100_000;

struct Scene {
    sandbox: Sandbox,
    hub: LoopbackHub,
    weights: Vec<u8>,
}

impl Scene {
    fn new(faults: &[Fault]) -> Self {
        let mut weights = vec![0; SIZE];
        rand_chacha::ChaCha8Rng::seed_from_u64(1).fill_bytes(&mut weights);
        let hub = LoopbackHub::new(&[("tiny.gguf", &weights), ("tokenizer.json", b"{}")]);
        hub.state().faults.extend(faults);
        Self { sandbox: Sandbox::new(), hub, weights }
    }

    fn pull(&self) -> Command {
        let mut command = self.hub.command(&self.sandbox);
        command.args(["models", "pull", "acme/tiny/tiny.gguf"]);
        command
    }

    fn start(&self) -> Child {
        self.pull().stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap()
    }

    fn cached(&self, path: &str) -> PathBuf {
        self.sandbox.path().join("hub/models--acme--tiny").join(path)
    }

    fn snapshot(&self) -> PathBuf {
        self.cached(&format!("snapshots/{COMMIT}/tiny.gguf"))
    }

    fn blob(&self) -> PathBuf {
        self.cached(&format!("blobs/{}", sha256(&self.weights)))
    }

    fn partial(&self) -> PathBuf {
        self.blob().with_extension("incomplete")
    }

    fn has_partial_of(&self, bytes: usize) -> bool {
        self.partial().metadata().is_ok_and(|metadata| metadata.len() == bytes as u64)
    }

    #[track_caller]
    fn assert_whole(&self, pull: &Output) {
        let stderr = String::from_utf8_lossy(&pull.stderr);
        assert!(!stderr.contains("panicked"), "{stderr}");
        assert!(fs::read(self.snapshot()).is_ok_and(|bytes| bytes == self.weights), "{stderr}");
        assert!(!self.partial().exists());
    }

    #[track_caller]
    fn pull_whole(&self) {
        self.assert_whole(&self.pull().output().unwrap());
    }

    /// The pull fails for `cause`, and leaves nothing that could be taken for the file.
    #[track_caller]
    fn assert_fails(&self, command: &mut Command, cause: &str) {
        let stderr = error_of(command, 1);
        assert!(stderr.contains(cause), "{stderr}");
        assert!(!self.snapshot().exists() && !self.blob().exists());
    }
}

fn wait_until(condition: impl Fn() -> bool) {
    for _ in 0..6000 {
        if condition() {
            return;
        }
        std::thread::sleep(Duration::from_millis(20));
    }
    panic!("it never happened");
}

#[test]
fn a_download_has_the_standard_layout_and_is_made_once() {
    let scene = Scene::new(&[]);
    scene.pull_whole();
    assert!(scene.blob().is_file() && scene.snapshot().with_file_name("tokenizer.json").is_file());
    assert_eq!(fs::read_to_string(scene.cached("refs/main")).unwrap(), COMMIT);
    scene.pull_whole();
    assert_eq!(scene.hub.state().transfers, [0]);
}

#[test]
fn each_refusal_is_named_and_leaves_nothing() {
    for (status, advice) in [(401, "HF_TOKEN"), (403, "HF_TOKEN"), (404, "name"), (429, "later"), (500, "later")] {
        let scene = Scene::new(&[]);
        scene.hub.state().refusal = Some(status);
        let stderr = error_of(&mut scene.pull(), 1);
        assert!(stderr.contains(&status.to_string()) && stderr.contains(advice), "{stderr}");
        assert!(!scene.cached("").exists());
    }
}

#[test]
fn an_error_page_in_place_of_the_file_is_not_kept() {
    for (status, tries) in [(401, 1), (403, 1), (404, 1), (500, 4)] {
        let scene = Scene::new(&vec![Fault::Status(status); tries]);
        scene.assert_fails(&mut scene.pull(), &status.to_string());
        scene.pull_whole();
    }
}

#[test]
fn a_busy_hub_is_asked_again() {
    Scene::new(&[Fault::Status(429), Fault::Status(500), Fault::Status(503)]).pull_whole();
}

#[test]
fn a_short_rate_limit_is_sat_out_and_a_long_one_ends_the_asking() {
    Scene::new(&[Fault::RateLimit(1)]).pull_whole();
    let scene = Scene::new(&[Fault::RateLimit(280)]);
    scene.assert_fails(&mut scene.pull(), "rate limit");
    assert_eq!(scene.hub.state().transfers, [0]);
}

#[test]
fn a_stale_token_is_tried_once_and_a_public_model_comes_without_it() {
    let scene = Scene::new(&[]);
    scene.hub.state().stale_token = Some("hf_stale");
    let pull = scene.pull().env("HF_TOKEN", "hf_stale").output().unwrap();
    scene.assert_whole(&pull);
    assert!(String::from_utf8_lossy(&pull.stderr).contains("may have expired"));
    assert_eq!(scene.hub.state().heard.matches("hf_stale").count(), 1);
}

/// The warnings of a list for which the chain's one model cannot be had.
fn warnings(scene: &Scene) -> Vec<String> {
    let catalog = "chain = ['acme/tiny']\n[[model]]\nname = 'acme/tiny'\nfiles = [{ path = 'tiny.gguf' }]";
    fs::write(scene.sandbox.path().join("models.toml"), catalog).unwrap();
    let mut command = scene.hub.command(&scene.sandbox);
    command.env("WRDLER_MODELS", "models.toml").args(["generate", "Farm", "--no-save", "--json"]);
    strings(&json_of(&mut command)["warnings"])
}

#[test]
fn a_403_that_is_not_a_gate_is_not_held_against_the_model() {
    let scene = Scene::new(&[]);
    scene.hub.state().is_filtered = true;
    assert!(warnings(&scene)[0].contains("403"));
    scene.hub.state().is_filtered = false;
    warnings(&scene);
    assert!(scene.snapshot().is_file());
}

#[test]
fn a_warning_opens_with_a_plain_sentence_and_keeps_the_details_for_after_it() {
    for refusal in [Some(401), Some(403), Some(404), Some(418), None] {
        let scene = Scene::new(&[]);
        scene.hub.state().refusal = refusal;
        let warning = warnings(&scene).remove(0);
        let (first, rest) = warning.split_once(". ").unwrap();
        assert!(first.chars().all(|c| c.is_ascii_lowercase() || " ,:/W".contains(c)), "{warning}");
        assert!(rest.contains(&refusal.map_or("damaged".into(), |status| status.to_string())), "{warning}");
    }
}

#[test]
fn cut_connections_are_resumed_for_as_long_as_they_gain_ground() {
    let scene = Scene::new(&[Fault::Cut(PIECE); 5]);
    scene.pull_whole();
    assert_eq!(scene.hub.state().transfers, [0, 1, 2, 3, 4, 5].map(|pieces| pieces * PIECE));
}

#[test]
fn a_stall_times_out_and_the_next_run_resumes() {
    let scene = Scene::new(&[Fault::Stall(PIECE), Fault::Stall(0)]);
    scene.assert_fails(scene.pull().env("HF_HUB_DOWNLOAD_TIMEOUT", "3"), "stalled");
    scene.pull_whole();
    assert_eq!(scene.hub.state().transfers, [0, PIECE, PIECE]);
}

#[test]
fn a_hub_that_never_answers_times_out() {
    let scene = Scene::new(&[]);
    scene.hub.state().is_silent = true;
    scene.assert_fails(scene.pull().env("HF_HUB_ETAG_TIMEOUT", "1"), "does not answer");
}

#[test]
fn wrong_bytes_are_discarded() {
    let scene = Scene::new(&[Fault::WrongBytes]);
    scene.assert_fails(&mut scene.pull(), "checksum");
    assert!(!scene.partial().exists());
    scene.pull_whole();
}

#[test]
fn a_pinned_checksum_outranks_the_hubs() {
    let scene = Scene::new(&[]);
    let files = format!("files = [{{ path = 'tiny.gguf', sha256 = '{}' }}]", sha256(b"something else"));
    fs::write(scene.sandbox.path().join("models.toml"), format!("[[model]]\nname = 'acme/tiny'\n{files}")).unwrap();
    let mut command = scene.hub.command(&scene.sandbox);
    scene.assert_fails(command.env("WRDLER_MODELS", "models.toml").args(["models", "pull", "tiny"]), "checksum");
}

#[test]
fn a_server_that_ignores_ranges_still_gives_the_right_file() {
    Scene::new(&[Fault::Cut(PIECE), Fault::IgnoreRange]).pull_whole();
}

#[test]
fn damage_in_the_cache_is_found_and_mended() {
    let scene = Scene::new(&[]);
    fs::create_dir_all(scene.cached("blobs")).unwrap();
    fs::write(scene.partial(), vec![0; PIECE]).unwrap();
    scene.pull_whole();

    fs::write(scene.snapshot(), vec![0; SIZE]).unwrap();
    if cfg!(unix) {
        assert!(error_of(scene.pull().env("HF_HUB_OFFLINE", "1"), 1).contains("checksum"));
        scene.pull_whole();
    }
}

#[test]
fn offline_means_no_request() {
    let scene = Scene::new(&[]);
    scene.assert_fails(scene.pull().env("HF_HUB_OFFLINE", "1"), "HF_HUB_OFFLINE");
    assert_eq!(scene.hub.state().requests, 0);
}

#[test]
fn the_token_opens_a_gated_model_and_stays_with_the_hub() {
    let scene = Scene::new(&[]);
    scene.hub.state().refusal = Some(401);
    scene.hub.state().token = Some("hf_right");
    assert!(!error_of(scene.pull().env("HF_TOKEN", "hf_wrong"), 1).contains("hf_wrong"));
    scene.assert_whole(&scene.pull().env("HF_TOKEN", "hf_right").output().unwrap());
    assert!(!scene.hub.state().cdn_saw_token);
}

#[test]
fn a_second_process_waits_for_the_first_ones_download() {
    let scene = Scene::new(&[Fault::Hold(PIECE)]);
    let first = scene.start();
    wait_until(|| scene.has_partial_of(PIECE));
    let requests = scene.hub.state().requests;
    let second = scene.start();
    // It asks about the tokenizer, the weights and the tokenizer again before it reaches the lock.
    wait_until(|| scene.hub.state().requests >= requests + 3);
    scene.hub.release();
    let [first, second] = [first, second].map(|pull| pull.wait_with_output().unwrap());
    scene.assert_whole(&first);
    scene.assert_whole(&second);
    // Whichever reaches the weights second may report its wait before the outcome.
    let outcome = |pull: &std::process::Output| String::from_utf8_lossy(&pull.stderr).lines().last().map(str::to_owned);
    assert_eq!((first.status, outcome(&first)), (second.status, outcome(&second)));
    assert_eq!(scene.hub.state().transfers, [0]);
}

#[test]
fn a_killed_download_is_resumed() {
    let scene = Scene::new(&[Fault::Stall(PIECE)]);
    let mut child = scene.start();
    wait_until(|| scene.has_partial_of(PIECE));
    child.kill().unwrap();
    child.wait().unwrap();
    scene.pull_whole();
    assert_eq!(scene.hub.state().transfers, [0, PIECE]);
}
