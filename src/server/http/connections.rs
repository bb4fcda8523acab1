//! Accepting connections, so that callers who send nothing cannot use up the server.

use std::pin::pin;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use axum::Router;
use axum::serve::Listener;
use hyper::server::conn::http1;
use hyper::service::{Service, service_fn};
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::service::TowerToHyperService;
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::watch;
use tokio::task::JoinSet;
use tokio::time::{sleep, timeout};
use tokio_util::sync::CancellationToken;

use super::SHUTDOWN_GRACE;

/// Half of the 256 files that macOS lets a process have open. Further callers wait in the system's backlog.
const MAX_CONNECTIONS: usize = 128;
/// How long a request's headers may take to arrive, and so also how long a connection may be idle.
const HEADER_TIMEOUT: Duration = Duration::from_secs(10);
/// How long a new connection keeps its place in a full server without having sent a request.
const HEAD_START: Duration = Duration::from_secs(1);

/// Returns once `stop` is cancelled and the calls in progress have been answered.
pub(super) async fn serve(mut listener: TcpListener, router: Router, stop: CancellationToken) {
    let (is_full, fullness) = watch::channel(false);
    let mut connections = JoinSet::new();
    loop {
        let has_room = connections.len() < MAX_CONNECTIONS;
        is_full.send_if_modified(|was_full| std::mem::replace(was_full, !has_room) == has_room);
        tokio::select! {
            biased;
            () = stop.cancelled() => break,
            Some(_) = connections.join_next() => {}
            (stream, _) = Listener::accept(&mut listener), if has_room => {
                connections.spawn(answer(stream, router.clone(), fullness.clone(), stop.clone()));
            }
        }
    }
    drop(listener);
    while connections.join_next().await.is_some() {}
}

/// When the server is full or stopping, a connection finishes the call that it has begun, if any, and closes.
async fn answer(stream: TcpStream, router: Router, mut fullness: watch::Receiver<bool>, stop: CancellationToken) {
    let has_asked = Arc::new(AtomicBool::new(false));
    let (router, asked) = (TowerToHyperService::new(router), has_asked.clone());
    let service = service_fn(move |request| {
        asked.store(true, Ordering::Relaxed);
        router.call(request)
    });
    let mut http = http1::Builder::new();
    http.timer(TokioTimer::new()).header_read_timeout(HEADER_TIMEOUT);
    let mut connection = pin!(http.serve_connection(TokioIo::new(stream), service));
    let room_is_needed = async {
        sleep(HEAD_START).await;
        fullness.wait_for(|&is_full| is_full).await.map(drop)
    };
    tokio::select! {
        biased;
        _ = &mut connection => return,
        _ = room_is_needed => {}
        () = stop.cancelled() => {}
    }
    if has_asked.load(Ordering::Relaxed) {
        connection.as_mut().graceful_shutdown();
        let _ = timeout(SHUTDOWN_GRACE, connection).await;
    }
}
