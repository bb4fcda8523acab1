//! SKELETON
#[derive(clap::Args)]
pub(super) struct Args {}

pub(super) fn run(_args: Args, config: crate::Config) -> super::Outcome {
    tokio::runtime::Runtime::new()?.block_on(crate::mcp::serve_stdio(crate::service::Service::start(config)?))?;
    std::process::exit(0)
}
