//! Writes an observation: named parts in a row, with every number from -1 to 1.

use tiltyard_protocol::Cell;

/// Each part's name, start and end.
pub(crate) type Layout = Vec<(String, usize, usize)>;

#[derive(Default)]
pub(crate) struct Features {
    values: Vec<f32>,
    /// Kept only for [`Features::layout`].
    layout: Option<Layout>,
    prefix: &'static str,
}

impl Features {
    pub(crate) fn with_capacity(count: usize) -> Self {
        Self { values: Vec::with_capacity(count), ..Self::default() }
    }

    pub(crate) fn layout(observe: impl FnOnce(&mut Self)) -> Layout {
        let mut features = Self { layout: Some(Vec::new()), ..Self::default() };
        observe(&mut features);
        features.layout.unwrap_or_default()
    }

    pub(crate) fn finish(mut self) -> Vec<f32> {
        self.values.iter_mut().for_each(|value| *value = value.clamp(-1.0, 1.0));
        self.values
    }

    /// The names of the parts that `write` adds begin with `prefix`.
    pub(super) fn under(&mut self, prefix: &'static str, write: impl FnOnce(&mut Self)) {
        self.prefix = prefix;
        write(self);
        self.prefix = "";
    }

    #[inline]
    fn name(&mut self, name: &str, count: usize) {
        if self.layout.is_some() {
            self.note(name, count);
        }
    }

    #[cold]
    fn note(&mut self, name: &str, count: usize) {
        let (name, start) = (format!("{}{name}", self.prefix), self.values.len());
        self.layout.get_or_insert_default().push((name, start, start + count));
    }

    #[inline]
    pub(super) fn put<const N: usize>(&mut self, name: &str, values: [f32; N]) {
        self.name(name, N);
        self.values.extend_from_slice(&values);
    }

    /// A figure as a share of what is much for it.
    #[inline]
    pub(super) fn share(&mut self, name: &str, figure: impl Into<f64>, much: impl Into<f64>) {
        self.put(name, [share(figure, much)]);
    }

    /// A 1 in the place of the value, if it is among these.
    #[inline]
    pub(super) fn one_of<T: PartialEq, const N: usize>(
        &mut self,
        name: &str,
        value: T,
        all: [T; N],
    ) {
        self.put(name, all.map(|it| f32::from(it == value)));
    }

    /// So many zeros, for the caller to fill in.
    #[inline]
    pub(super) fn zeros(&mut self, name: &str, count: usize) -> &mut [f32] {
        self.name(name, count);
        let start = self.values.len();
        self.values.resize(start + count, 0.0);
        &mut self.values[start..]
    }

    /// A grid, row by row, which is 0 but for these cells. The values of a cell add up.
    #[inline]
    pub(super) fn plane(
        &mut self,
        name: &str,
        size: Cell,
        cells: impl Iterator<Item = (Cell, f32)>,
    ) {
        let plane = self.zeros(name, size.x as usize * size.y as usize);
        cells.for_each(|(Cell { x, y }, value)| {
            if (0..size.x).contains(&x) && (0..size.y).contains(&y) {
                plane[y as usize * size.x as usize + x as usize] += value;
            }
        });
    }
}

/// It is 0 of nothing.
#[inline]
pub(super) fn share(figure: impl Into<f64>, much: impl Into<f64>) -> f32 {
    figure.into() as f32 / (much.into() as f32).max(1.0)
}

/// For [`Features::plane`]: the cells of a terrain that have such a glyph.
pub(super) fn glyphs(
    terrain: &[String],
    is_it: fn(u8) -> bool,
) -> impl Iterator<Item = (Cell, f32)> {
    (0..i16::MAX).zip(terrain).flat_map(move |(y, row)| {
        let cells = (0..i16::MAX).zip(row.bytes()).filter(move |&(_, glyph)| is_it(glyph));
        cells.map(move |(x, _)| (Cell::new(x, y), 1.0))
    })
}
