//! SKELETON
#[derive(clap::Args)]
pub(super) struct Args {}

pub(super) fn run(_args: Args, _config: crate::Config, _out: &mut dyn std::io::Write) -> super::Outcome {
    todo!()
}
