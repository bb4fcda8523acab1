//! The HTTP front end: the page, the game's API and MCP, behind one set of guards.

mod connections;
mod failure;
mod generate;
mod guard;
mod lists;
mod page;

use std::io::ErrorKind;
use std::net::{Ipv4Addr, Ipv6Addr, SocketAddr};
use std::sync::Arc;
use std::time::Duration;

use axum::http::StatusCode;
use axum::routing::{get, post};
use axum::{Json, Router, middleware};
use serde_json::json;
use tokio::net::TcpListener;
use tokio_util::sync::CancellationToken;
use tower_http::catch_panic::CatchPanicLayer;

use self::failure::Failure;
use self::guard::Policy;
pub(crate) use self::guard::{parse_host, parse_origin};
use crate::base::error::{Error, Result};
use crate::server::mcp;
use crate::server::service::Service;

/// How long calls in progress may take to finish after a signal to stop. No call lasts longer than 45 s.
const SHUTDOWN_GRACE: Duration = Duration::from_secs(50);

/// Where to listen, and whom to answer besides this machine's own programs and the server's own page.
pub(crate) struct Options {
    pub address: SocketAddr,
    pub hosts: Vec<url::Host>,
    pub origins: Vec<url::Origin>,
}

/// A server that holds its port and has not begun to answer.
pub(crate) struct Server {
    service: Service,
    listener: TcpListener,
    /// With the port that the system gave.
    options: Options,
    signals: Signals,
}

impl Server {
    pub(crate) async fn bind(service: Service, mut options: Options) -> Result<Self> {
        let address = options.address;
        if !address.ip().is_loopback() && service.config().http_token.is_none() {
            return Err(Error::Invalid(format!(
                "other machines could reach {address}, so it needs a token: set WRDLER_TOKEN to a long secret, \
                 or listen on 127.0.0.1"
            )));
        }
        let refused = |cause: std::io::Error| match cause.kind() {
            ErrorKind::AddrInUse => Error::Busy(format!(
                "cannot listen on {address}: port {} is already in use; stop the program that has it, \
                 or choose another, as in `wrdler serve --http {}`",
                address.port(),
                SocketAddr::new(address.ip(), address.port().wrapping_add(1)),
            )),
            _ => Error::Invalid(format!("cannot listen on {address}: {cause}")),
        };
        let listener = TcpListener::bind(address).await.map_err(refused)?;
        options.address = listener.local_addr().map_err(refused)?;
        // Before the greeting, so that whoever has read it can count on a graceful stop.
        let signals = Signals::listen().map_err(refused)?;
        Ok(Self { service, listener, options, signals })
    }

    /// The start-up message: the mode, the tools and the URLs.
    pub(crate) fn greeting(&self) -> String {
        let config = self.service.config();
        let mut local = self.options.address;
        if local.ip().is_unspecified() {
            local.set_ip(if local.is_ipv4() { Ipv4Addr::LOCALHOST.into() } else { Ipv6Addr::LOCALHOST.into() });
        }
        let access = match config.http_token {
            Some(_) => "send WRDLER_TOKEN as a bearer token",
            None => "this machine only, with no token",
        };
        let rows = [
            ("Page", format!("http://{local}/")),
            ("MCP", format!("http://{local}/mcp and http://{local}/gradio_api/mcp/")),
            ("API", format!("http://{local}/api/generate and http://{local}/api/lists")),
            ("Mode", mcp::describe_mode(config)),
            ("Tools", mcp::tool_names(config).join(", ")),
            ("Words", config.words_dir.display().to_string()),
            ("Access", access.to_owned()),
        ];
        let rows = rows.map(|(label, text)| format!("  {label:<7}{text}\n")).concat();
        format!(
            "Wrdler {} is listening on {}\n{rows}Press Ctrl-C to stop.\n",
            env!("CARGO_PKG_VERSION"),
            self.options.address
        )
    }

    /// Answers until a signal comes, then lets the calls in progress finish. A second signal stops at once.
    pub(crate) async fn run(self) -> Result<()> {
        let Self { service, listener, options, mut signals } = self;
        let policy = Policy::new(options, service.config().http_token.clone());
        let stop = CancellationToken::new();
        let serving = connections::serve(listener, router(service, policy), stop.clone());
        let patience = async {
            signals.next().await;
            stop.cancel();
            if tokio::time::timeout(SHUTDOWN_GRACE, signals.next()).await.is_err() {
                tracing::warn!("stopping with connections still open after {} s", SHUTDOWN_GRACE.as_secs());
            }
        };
        tokio::select! {
            () = serving => Ok(()),
            () = patience => Ok(()),
        }
    }
}

fn router(service: Service, policy: Policy) -> Router {
    let policy = Arc::new(policy);
    let private = Router::new()
        .route("/api/options", get(generate::options))
        .route("/api/generate", post(generate::generate))
        .merge(lists::router())
        .with_state(service.clone())
        .merge(mcp::router(service))
        .fallback(async || Failure::new(StatusCode::NOT_FOUND, "there is nothing at this path"))
        .layer(middleware::from_fn(guard::limit_body))
        .layer(middleware::from_fn_with_state(policy.clone(), guard::require_token));
    // A browser cannot send a token when it opens a page, nor can most health probes. Neither holds any user data.
    let public = page::router().route("/health", get(async || Json(json!({"status": "ok"}))));
    // The last layer sees a request first.
    private
        .merge(public)
        .layer(CatchPanicLayer::custom(failure::from_panic))
        .layer(policy.cors())
        .layer(middleware::from_fn_with_state(policy, guard::check_host_and_origin))
        .layer(middleware::map_response(guard::harden))
}

/// The requests to stop: Ctrl-C, and what service managers send.
struct Signals {
    #[cfg(unix)]
    streams: (tokio::signal::unix::Signal, tokio::signal::unix::Signal),
    #[cfg(windows)]
    streams: (tokio::signal::windows::CtrlC, tokio::signal::windows::CtrlBreak),
}

impl Signals {
    #[cfg(unix)]
    fn listen() -> std::io::Result<Self> {
        use tokio::signal::unix::{SignalKind, signal};
        Ok(Self { streams: (signal(SignalKind::interrupt())?, signal(SignalKind::terminate())?) })
    }

    #[cfg(windows)]
    fn listen() -> std::io::Result<Self> {
        Ok(Self { streams: (tokio::signal::windows::ctrl_c()?, tokio::signal::windows::ctrl_break()?) })
    }

    async fn next(&mut self) {
        tokio::select! {
            _ = self.streams.0.recv() => {}
            _ = self.streams.1.recv() => {}
        }
    }
}
