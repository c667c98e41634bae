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
