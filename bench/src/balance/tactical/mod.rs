//! The tactical tournament.

use crate::targets::Targets;

pub(super) fn run(_percent: u64, _targets: &mut Targets) -> anyhow::Result<()> {
    anyhow::bail!("this game is not in the catalog")
}
