//! Just enough of an MCP client to drive `wrdler serve` over stdio.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::mpsc::{Receiver, channel};
use std::time::Duration;

use serde_json::{Value, json};

/// Turns a hang into a failure. It measures nothing.
const PATIENCE: Duration = Duration::from_secs(120);

pub struct Client {
    server: Child,
    lines: Receiver<String>,
    last_id: u64,
    /// The result of `initialize`.
    pub info: Value,
    /// Every message received that was not the one being waited for.
    pub others: Vec<Value>,
}

impl Client {
    pub fn start(command: &mut Command) -> Self {
        let mut server =
            command.arg("serve").stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
        let stdout = BufReader::new(server.stdout.take().unwrap());
        let (sender, lines) = channel();
        std::thread::spawn(move || stdout.lines().try_for_each(|line| sender.send(line.unwrap())));
        let mut client = Self { server, lines, last_id: 0, info: Value::Null, others: Vec::new() };
        let hello = json!({"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "test", "version": "1"}});
        client.info = client.request("initialize", hello)["result"].take();
        client.notify("notifications/initialized", json!({}));
        client
    }

    pub fn write_line(&mut self, line: &str) {
        writeln!(self.server.stdin.as_mut().unwrap(), "{line}").unwrap();
    }

    pub fn notify(&mut self, method: &str, params: Value) {
        self.write_line(&json!({"jsonrpc": "2.0", "method": method, "params": params}).to_string());
    }

    /// Sends a request without waiting for its answer, and returns its id.
    pub fn send(&mut self, method: &str, params: Value) -> u64 {
        self.last_id += 1;
        self.write_line(&json!({"jsonrpc": "2.0", "id": self.last_id, "method": method, "params": params}).to_string());
        self.last_id
    }

    pub fn wait_for(&mut self, wanted: impl Fn(&Value) -> bool) -> Value {
        loop {
            if let Some(index) = self.others.iter().position(&wanted) {
                return self.others.remove(index);
            }
            let line = self.lines.recv_timeout(PATIENCE).expect("the server should answer");
            self.others.push(serde_json::from_str(&line).expect("stdout should hold nothing but JSON-RPC"));
        }
    }

    pub fn request(&mut self, method: &str, params: Value) -> Value {
        let id = self.send(method, params);
        self.wait_for(|message| message["id"] == id)
    }

    /// A tool's result or the text of its error, checking that each has the form that all clients can read.
    pub fn call(&mut self, tool: &str, arguments: Value) -> Result<Value, String> {
        let answer = self.request("tools/call", json!({"name": tool, "arguments": arguments}));
        let result = &answer["result"];
        let text = result["content"][0]["text"].as_str().unwrap_or_else(|| panic!("{answer}"));
        if result["isError"] == true {
            assert_eq!(result.get("structuredContent"), None);
            return Err(text.to_owned());
        }
        assert_eq!(serde_json::from_str::<Value>(text).unwrap(), result["structuredContent"]);
        Ok(result["structuredContent"].clone())
    }

    pub fn generate(&mut self, arguments: Value) -> Result<Value, String> {
        self.call("generate_ai_words", arguments)
    }

    /// Calls again for as long as the server asks for that, as a client's model would.
    pub fn generate_when_ready(&mut self, arguments: &Value) -> Result<Value, String> {
        const MAX_CALLS: usize = 20;
        let mut answers = (0..MAX_CALLS).map(|_| self.generate(arguments.clone()));
        answers
            .find(|answer| !answer.as_ref().is_err_and(|error| error.ends_with("call again in a minute")))
            .expect("the model should answer in the end")
    }

    /// Closes the server's stdin, and waits for it to exit.
    pub fn hang_up(&mut self) -> ExitStatus {
        drop(self.server.stdin.take());
        self.server.wait().unwrap()
    }

    /// What the server wrote that has not been looked at. Call it after `hang_up`.
    pub fn unread(&mut self) -> Vec<Value> {
        self.others.drain(..).chain(self.lines.iter().map(|line| serde_json::from_str(&line).unwrap())).collect()
    }
}

impl Drop for Client {
    fn drop(&mut self) {
        let _ = self.server.kill();
        let _ = self.server.wait();
    }
}
