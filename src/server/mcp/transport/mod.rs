//! Stdio and Streamable HTTP.

mod stdio;

use std::io::Write;
use std::sync::Arc;
use std::time::Duration;

use axum::routing::get;
use axum::{Json, Router};
use rmcp::ServiceExt;
use rmcp::service::ServerInitializeError;
use rmcp::transport::streamable_http_server::session::never::NeverSessionManager;
use rmcp::transport::streamable_http_server::{StreamableHttpServerConfig, StreamableHttpService};
use serde_json::{Value, json};

use self::stdio::Stdio;
use super::{Server, describe_mode, tool_names};
use crate::base::error::{Error, Result};
use crate::server::service::{Caller, Service};

/// How long answers may still go out once stdin has closed: enough for a script that pipes in quick calls,
/// and far short of the 4 s after which clients kill a server.
const EOF_GRACE: Duration = Duration::from_millis(500);

/// Each path with and without its slash, because clients drop the slash and lose their headers on a redirect.
const PATHS: [&str; 4] = ["/mcp", "/mcp/", "/gradio_api/mcp", "/gradio_api/mcp/"];
const SCHEMA_PATHS: [&str; 2] = ["/gradio_api/mcp/schema", "/gradio_api/mcp/schema/"];

/// Returns when stdin closes, even in the middle of a call. The caller should then exit without waiting for threads.
pub(crate) async fn serve_stdio(service: Service) -> Result<()> {
    let config = service.config();
    let (mode, tools) = (describe_mode(config), tool_names(config).join(", "));
    // A closed stderr is no reason not to serve.
    let _ = writeln!(std::io::stderr(), "Wrdler is serving MCP on stdio, in {mode}.\nTools: {tools}");

    // rmcp waits for calls in flight when its input ends, so that end is watched for from outside.
    let (stdio, closed) = Stdio::open();
    let client_left = async move {
        let _ = closed.await;
        tokio::time::sleep(EOF_GRACE).await;
    };
    let session = async {
        match Server::new(service, Caller::Local).serve(stdio).await {
            Ok(running) => running.waiting().await.map(drop).map_err(|cause| cause.to_string()),
            Err(ServerInitializeError::ConnectionClosed(_)) => Ok(()),
            Err(cause) => Err(cause.to_string()),
        }
    };
    tokio::select! {
        () = client_left => Ok(()),
        ended = session => ended.map_err(|cause| Error::Invalid(format!("the MCP session failed: {cause}"))),
    }
}

/// All the MCP routes, schema included. The caller's middleware checks Host, Origin, token and body size.
pub(crate) fn router(service: Service) -> Router {
    let server = Server::new(service, Caller::Network);
    let schema: Value = (super::in_order(&server.tools).iter())
        .map(|tool| json!({"name": tool.name, "description": tool.description, "inputSchema": *tool.input_schema}))
        .collect();
    let schema = get(Json(schema));

    // Stateless, because some clients never recover from a session that expired.
    let settings = StreamableHttpServerConfig::default()
        .with_legacy_session_mode(false)
        .with_json_response(true)
        .disable_allowed_hosts();
    let mcp =
        StreamableHttpService::new(move || Ok(server.clone()), Arc::new(NeverSessionManager::default()), settings);

    let router = PATHS.iter().fold(Router::new(), |router, path| router.route_service(path, mcp.clone()));
    SCHEMA_PATHS.iter().fold(router, |router, path| router.route(path, schema.clone()))
}
