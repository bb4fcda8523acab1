//! Tests that run the real binary. They share one executable because linking is slow.

mod http;
mod http_server;
mod mcp;
mod mcp_client;
mod mcp_download;
mod support;
