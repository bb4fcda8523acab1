//! `wrdler serve`: MCP on standard input and output, or everything over HTTP.

use std::io::Write;
use std::net::{IpAddr, SocketAddr, ToSocketAddrs};
use std::process::ExitCode;

use crate::base::config::Config;
use crate::server::http::{self, Server};
use crate::server::mcp;
use crate::server::service::Service;

const DEFAULT_ADDRESS: &str = "127.0.0.1:7860";
/// Enough for the saved lists, stdin and stdout. Left to itself, a burst of calls would start up to 512.
const BLOCKING_THREADS: usize = 16;

const EXAMPLES: &str = "\
Examples:
  wrdler serve                                    MCP on stdio, as Claude Desktop starts it
  wrdler serve --http                             the page, the API and MCP at http://127.0.0.1:7860
  wrdler serve --http 8080 --allow-origin https://game.example
  WRDLER_TOKEN=secret wrdler serve --http 0.0.0.0:7860 --allow-host classroom.local";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Args {
    /// Serve the page, the API and MCP over HTTP, at HOST:PORT, a host or a port [default: 127.0.0.1:7860]
    ///
    /// Port 0 picks a free port. An address beyond loopback needs WRDLER_TOKEN.
    #[arg(long, value_name = "ADDRESS", num_args = 0..=1, default_missing_value = DEFAULT_ADDRESS, value_parser = parse_address)]
    http: Option<SocketAddr>,

    /// Also answer to this name in the Host header (repeatable)
    #[arg(long, value_name = "HOST", requires = "http", value_delimiter = ',', value_parser = http::parse_host)]
    allow_host: Vec<url::Host>,

    /// Let web pages from this origin, such as https://game.example, call the server (repeatable)
    #[arg(long, value_name = "ORIGIN", requires = "http", value_delimiter = ',', value_parser = http::parse_origin)]
    allow_origin: Vec<url::Origin>,
}

pub(super) fn run(args: Args, config: Config) -> super::Outcome {
    let runtime =
        tokio::runtime::Builder::new_multi_thread().max_blocking_threads(BLOCKING_THREADS).enable_all().build()?;
    let served = runtime.block_on(async {
        let service = Service::start(config)?;
        let Some(address) = args.http else { return mcp::serve_stdio(service).await };
        let options = http::Options { address, hosts: args.allow_host, origins: args.allow_origin };
        let server = Server::bind(service, options).await?;
        // A closed stderr is no reason not to serve.
        let _ = std::io::stderr().write_all(server.greeting().as_bytes());
        server.run().await
    });
    // Dropping the runtime would wait for a blocked read of stdin or a pass of the model, and outlive the client.
    runtime.shutdown_background();
    served?;
    Ok(ExitCode::SUCCESS)
}

fn parse_address(text: &str) -> Result<SocketAddr, String> {
    let default: SocketAddr = DEFAULT_ADDRESS.parse().expect("the default address is well formed");
    if let Ok(ip) = text.trim_matches(['[', ']']).parse::<IpAddr>() {
        return Ok(SocketAddr::new(ip, default.port()));
    }
    let port = text.strip_prefix(':').unwrap_or(text);
    if port.bytes().all(|b| b.is_ascii_digit()) {
        let port = port.parse().map_err(|_| "a port is a number from 0 to 65535")?;
        return Ok(SocketAddr::new(default.ip(), port));
    }
    let found = if text.contains(':') { text.to_socket_addrs() } else { (text, default.port()).to_socket_addrs() };
    let found = found.map_err(|cause| format!("{cause}; give an address such as {DEFAULT_ADDRESS}"))?;
    // `localhost` has both kinds of address, and more clients try IPv4.
    found.min_by_key(SocketAddr::is_ipv6).ok_or_else(|| "that name has no address".to_owned())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_address_may_leave_out_the_host_or_the_port() {
        for (text, address) in [
            ("8080", "127.0.0.1:8080"),
            (":0", "127.0.0.1:0"),
            ("0.0.0.0", "0.0.0.0:7860"),
            ("::1", "[::1]:7860"),
            ("[::1]:81", "[::1]:81"),
            ("localhost:81", "127.0.0.1:81"),
        ] {
            assert_eq!(parse_address(text).unwrap().to_string(), address);
        }
        for text in ["", "70000", "127.0.0.1:port"] {
            assert!(parse_address(text).is_err(), "{text}");
        }
    }
}
