//! Tests that run the real binary. They share one executable because linking is slow.

mod batch;
mod cli;
mod doctor;
mod downloads;
mod generate;
mod http;
mod http_server;
mod layers;
mod lists;
mod loopback_hub;
mod mcp;
mod mcp_client;
mod mcp_download;
mod models;
mod quality;
mod released_api;
mod released_files;
mod setup;
mod space;
mod support;
