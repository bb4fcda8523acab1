//! Tests that run the real binary. They share one executable because linking is slow.

mod mcp;
mod mcp_client;
mod mcp_download;
mod support;
