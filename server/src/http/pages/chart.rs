//! A line chart, as the points of an SVG that is stretched to fit.

use std::collections::BTreeMap;

use askama::Template;

const WIDTH: i64 = 1000;
const HEIGHT: i64 = 200;

#[derive(Template)]
#[template(path = "chart.html")]
pub(super) struct Chart {
    caption: String,
    /// Each with its name.
    lines: Vec<(String, String)>,
    least: i64,
    most: i64,
    /// What its two ends are called.
    ends: [String; 2],
}

/// A name, and values with their places, in order.
pub(super) type Series = (String, Vec<(u32, i64)>);

pub(super) enum Shape {
    /// A value holds until the next, and the chart begins at 0.
    Steps,
    Slopes,
}

impl Chart {
    /// Places run from 0 to `last`. `None` if there is nothing to draw.
    pub(super) fn new(
        caption: impl ToString,
        series: Vec<Series>,
        (last, ends): (u32, [String; 2]),
        shape: Shape,
    ) -> Option<Self> {
        let values = || series.iter().flat_map(|(_, points)| points).map(|(_, value)| *value);
        let steps = matches!(shape, Shape::Steps);
        let (least, most) = (values().min().map(|it| if steps { 0 } else { it })?, values().max()?);
        let line = |(name, points): Series| {
            let at = |place: u32| i64::from(place) * WIDTH / i64::from(last.max(1));
            let points: BTreeMap<_, _> =
                points.iter().map(|&(place, it)| (at(place), it)).collect();
            let mut path = String::new();
            for (x, value) in points {
                let y = HEIGHT - (value - least).saturating_mul(HEIGHT) / (most - least).max(1);
                path += &match (path.is_empty(), steps) {
                    (true, _) => format!("M{x} {y}"),
                    (false, true) => format!("H{x}V{y}"),
                    (false, false) => format!("L{x} {y}"),
                };
            }
            if !path.is_empty() {
                path += &format!("H{WIDTH}");
            }
            (name, path)
        };
        let lines = series.into_iter().map(line).collect();
        Some(Self { caption: caption.to_string(), lines, least, most, ends })
    }
}
