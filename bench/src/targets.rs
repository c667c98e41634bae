//! Holds measured figures against their targets.

use std::fmt::Display;

#[derive(Default)]
pub(crate) struct Targets {
    missed: usize,
}

impl Targets {
    /// Prints a figure beside its target, and remembers a miss.
    pub(crate) fn check(&mut self, what: &str, figure: impl Display, target: &str, met: bool) {
        self.missed += usize::from(!met);
        let (mark, figure) = (if met { "ok" } else { "MISSED" }, figure.to_string());
        println!("{mark:<6} {what:<58} {figure:>9}  ({target})");
    }

    pub(crate) fn all_met(&self) -> bool {
        self.missed == 0
    }
}

pub(crate) fn percent(share: f64) -> String {
    format!("{share:.1}%")
}

/// The value below which this share of them lies, or NaN of none, which meets no target.
pub(crate) fn quantile(values: impl IntoIterator<Item = f64>, share: f64) -> f64 {
    let mut values: Vec<_> = values.into_iter().collect();
    values.sort_by(f64::total_cmp);
    let place = (values.len().saturating_sub(1) as f64 * share).round() as usize;
    values.get(place).copied().unwrap_or(f64::NAN)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_miss_fails_the_run() {
        let mut targets = Targets::default();
        targets.check("first", 1, "1", true);
        assert!(targets.all_met());
        targets.check("second", 2, "1", false);
        targets.check("third", 1, "1", true);
        assert!(!targets.all_met());
    }
}
