//! The village that costs the server most.

/// 36 by 18, and walls wherever they may be.
pub fn largest_village() -> String {
    let walls = "=".repeat(36);
    let mut rows = vec![format!("1.2.3.@{}", ".".repeat(29))];
    rows.extend(std::iter::repeat_n(format!("TTT{}", &walls[3..]), 4));
    rows.extend(std::iter::repeat_n(walls, 13));
    format!("name: Walls\n=: wall 1\n{}\n", rows.join("\n"))
}
