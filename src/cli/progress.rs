//! SKELETON: progress bars on stderr, cleared on drop.
#[derive(Default)]
pub(super) struct Bars;

impl crate::watch::Watch for Bars {}
