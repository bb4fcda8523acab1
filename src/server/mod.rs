//! The servers: MCP and HTTP, over one service that queues their calls.

pub(crate) mod http;
pub(crate) mod mcp;
pub(crate) mod service;
