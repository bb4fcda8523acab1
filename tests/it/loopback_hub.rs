//! A Hub on loopback that misbehaves on request. Like the real one, it describes a large file on a redirect to its CDN.

use std::collections::{HashMap, VecDeque};
use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::process::Command;
use std::sync::{Arc, Condvar, Mutex, MutexGuard};

use sha1::Sha1;
use sha2::{Digest, Sha256};

use crate::support::Sandbox;

pub const COMMIT: &str = "0123456789abcdef0123456789abcdef01234567";
/// Files of this size or more are named by their SHA-256 and served from the CDN.
const LARGE_BYTES: usize = 100_000;

/// What goes wrong with one transfer of a large file.
#[derive(Debug, Clone, Copy)]
pub enum Fault {
    Status(u16),
    /// Sends this many bytes, then closes the connection.
    Cut(usize),
    /// Sends this many bytes, then nothing.
    Stall(usize),
    /// Sends this many bytes, and the rest after `release`.
    Hold(usize),
    /// A 429 whose `RateLimit` asks for a wait of this many seconds.
    RateLimit(u64),
    WrongBytes,
    IgnoreRange,
}

#[derive(Default)]
pub struct State {
    /// The same in every repository.
    pub files: HashMap<String, Vec<u8>>,
    /// For the next transfers, one each.
    pub faults: VecDeque<Fault>,
    /// The answer to every request that lacks `token`. A 403 says that the model is gated.
    pub refusal: Option<u16>,
    /// Answers everything with a bare 403, as a school's filter does.
    pub is_filtered: bool,
    /// Gets a 401 for anything, as an expired token does.
    pub stale_token: Option<&'static str>,
    /// The first line and the headers of every request.
    pub heard: String,
    pub token: Option<&'static str>,
    pub is_silent: bool,
    pub requests: usize,
    /// Where each transfer of a large file was asked to start.
    pub transfers: Vec<usize>,
    pub cdn_saw_token: bool,
    is_released: bool,
}

#[derive(Clone)]
pub struct LoopbackHub {
    pub url: String,
    cdn: String,
    shared: Arc<(Mutex<State>, Condvar)>,
}

impl LoopbackHub {
    pub fn new(files: &[(&str, &[u8])]) -> Self {
        let listeners = [(); 2].map(|()| TcpListener::bind("127.0.0.1:0").unwrap());
        let [url, cdn] = listeners.each_ref().map(|listener| format!("http://{}", listener.local_addr().unwrap()));
        let hub = Self { url, cdn, shared: Arc::default() };
        hub.state().files = files.iter().map(|(name, bytes)| (name.to_string(), bytes.to_vec())).collect();
        for listener in listeners {
            let hub = hub.clone();
            std::thread::spawn(move || {
                for stream in listener.incoming().flatten() {
                    let hub = hub.clone();
                    std::thread::spawn(move || hub.answer(stream));
                }
            });
        }
        hub
    }

    pub fn state(&self) -> MutexGuard<'_, State> {
        self.shared.0.lock().unwrap()
    }

    pub fn release(&self) {
        self.state().is_released = true;
        self.shared.1.notify_all();
    }

    /// The binary, with the sandbox's empty caches and this Hub.
    pub fn command(&self, sandbox: &Sandbox) -> Command {
        let mut command = sandbox.command();
        command.env_remove("HF_HUB_OFFLINE").env("HF_ENDPOINT", &self.url).env("HF_HOME", sandbox.path());
        command.env_remove("HF_HUB_ETAG_TIMEOUT").env_remove("HF_HUB_DOWNLOAD_TIMEOUT").env("NO_PROXY", "127.0.0.1");
        command
    }

    fn answer(&self, mut stream: TcpStream) -> io::Result<()> {
        let lines = BufReader::new(&stream).lines().map_while(Result::ok);
        let lines: Vec<String> = lines.take_while(|line| !line.is_empty()).collect();
        let Some((method, path)) = lines.first().and_then(|line| line.split_once(' ')) else { return Ok(()) };
        let path = path.split(' ').next().unwrap();
        let name = path.rsplit('/').next().unwrap();
        let header = |prefix: &str| lines.iter().find_map(|line| line.strip_prefix(prefix));
        let token = header("authorization: Bearer ");
        let asked: usize = header("range: bytes=").map_or(0, |range| range.split('-').next().unwrap().parse().unwrap());
        let is_cdn = path.starts_with("/cdn/");

        let mut state = self.state();
        state.requests += 1;
        state.heard.extend(lines.iter().map(|line| format!("{line}\n")));
        state.cdn_saw_token |= is_cdn && token.is_some();
        if state.is_silent {
            drop(state);
            return wait_for_hang_up(stream);
        }
        if state.is_filtered {
            return reply(&mut stream, 403, 0, "");
        }
        if token.is_some() && token == state.stale_token {
            return reply(&mut stream, 401, 0, "");
        }
        if let Some(status) = state.refusal.filter(|_| !is_cdn && (token.is_none() || token != state.token)) {
            return reply(&mut stream, status, 0, if status == 403 { "x-error-code: GatedRepo\r\n" } else { "" });
        }
        let Some(mut bytes) = state.files.get(name).cloned() else { return reply(&mut stream, 404, 0, "") };
        let size = bytes.len();
        let about = format!("x-repo-commit: {COMMIT}\r\n");
        if !is_cdn && size >= LARGE_BYTES {
            let linked = format!("x-linked-etag: \"{}\"\r\nx-linked-size: {size}\r\n", sha256(&bytes));
            return reply(&mut stream, 302, 0, &format!("{about}{linked}location: {}/cdn/{name}\r\n", self.cdn));
        }
        let mut fault = None;
        if is_cdn && method == "GET" {
            state.transfers.push(asked);
            fault = state.faults.pop_front();
        }
        drop(state);

        let (mut start, mut end) = (asked, size);
        match fault {
            Some(Fault::Status(status)) => return reply(&mut stream, status, 0, "retry-after: 0\r\n"),
            Some(Fault::RateLimit(seconds)) => {
                return reply(&mut stream, 429, 0, &format!("ratelimit: \"resolvers\";r=0;t={seconds}\r\n"));
            }
            Some(Fault::Cut(count) | Fault::Stall(count) | Fault::Hold(count)) => end = start + count,
            Some(Fault::WrongBytes) => bytes[size - 1] ^= 1,
            Some(Fault::IgnoreRange) => start = 0,
            None => {}
        }
        let git_id = hex(&Sha1::new_with_prefix(format!("blob {size}\0")).chain_update(&bytes).finalize());
        let fields = if is_cdn { "etag: \"cdn\"\r\n".into() } else { format!("{about}etag: \"{git_id}\"\r\n") };
        reply(&mut stream, if start > 0 { 206 } else { 200 }, size - start, &fields)?;
        if method == "GET" {
            stream.write_all(&bytes[start..end])?;
        }
        match fault {
            Some(Fault::Stall(_)) => wait_for_hang_up(stream),
            Some(Fault::Hold(_)) => {
                drop(self.shared.1.wait_while(self.state(), |state| !state.is_released));
                stream.write_all(&bytes[end..])
            }
            _ => Ok(()),
        }
    }
}

fn reply(stream: &mut TcpStream, status: u16, length: usize, fields: &str) -> io::Result<()> {
    let head = format!("HTTP/1.1 {status} -\r\nconnection: close\r\ncontent-length: {length}\r\n{fields}\r\n");
    stream.write_all(head.as_bytes())
}

fn wait_for_hang_up(mut stream: TcpStream) -> io::Result<()> {
    stream.read_to_end(&mut Vec::new()).map(drop)
}

pub fn sha256(bytes: &[u8]) -> String {
    hex(&Sha256::digest(bytes))
}

fn hex(bytes: &[u8]) -> String {
    bytes.iter().map(|byte| format!("{byte:02x}")).collect()
}
