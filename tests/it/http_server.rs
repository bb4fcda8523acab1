//! `wrdler serve --http` on a loopback port of its own.

use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};

use reqwest::{Client, Method, RequestBuilder};
use serde_json::Value;

pub struct Server {
    pub process: Child,
    /// As in `127.0.0.1:4321`.
    pub address: String,
    /// The start-up message.
    pub greeting: String,
    client: Client,
}

impl Server {
    pub fn start(command: &mut Command, options: &[&str]) -> Self {
        let command = command.args(["serve", "--http", "127.0.0.1:0"]).args(options);
        let mut process = command.stderr(Stdio::piped()).spawn().unwrap();
        let mut lines = BufReader::new(process.stderr.take().unwrap()).lines().map_while(Result::ok);
        let greeting = lines.by_ref().take_while(|line| !line.contains("Ctrl-C")).collect::<Vec<_>>().join("\n");
        std::thread::spawn(move || lines.for_each(|line| eprintln!("{line}")));
        let address = greeting.split("http://").nth(1).and_then(|url| url.split('/').next()).expect(&greeting).into();
        let client = Client::builder().no_proxy().redirect(reqwest::redirect::Policy::none()).build().unwrap();
        Self { process, address, greeting, client }
    }

    pub fn request(&self, method: Method, path: &str) -> RequestBuilder {
        self.client.request(method, format!("http://{}{path}", self.address))
    }

    pub fn get(&self, path: &str) -> RequestBuilder {
        self.request(Method::GET, path)
    }

    pub fn post(&self, path: &str, body: Value) -> RequestBuilder {
        self.request(Method::POST, path).json(&body)
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}

/// The body of an answer that must have `status`.
pub async fn text(request: RequestBuilder, status: u16) -> String {
    let response = request.send().await.unwrap();
    let (url, actual) = (response.url().clone(), response.status());
    let body = response.text().await.unwrap();
    assert_eq!(actual, status, "{url}: {body}");
    body
}

pub async fn ok(request: RequestBuilder) -> Value {
    serde_json::from_str(&text(request, 200).await).unwrap()
}

/// The `error` of an answer that must have `status`.
pub async fn refusal(request: RequestBuilder, status: u16) -> String {
    serde_json::from_str::<Value>(&text(request, status).await).unwrap()["error"].as_str().unwrap().into()
}
