//! The daily game: today's one try, and the boards of today and yesterday.

use tiltyard_protocol::client::Daily;
use tiltyard_protocol::http::DailyBoard;
use tiltyard_protocol::wording;

use crate::games::DAILY;
use crate::play::Opening;
use crate::play::rank::{daily_path, line_to_share};
use crate::ui::prelude::*;

pub(crate) struct DailyPage {
    today: Query<DailyBoard>,
    /// One, once today's date is known.
    yesterday: Vec<Query<DailyBoard>>,
}

fn draw_board(title: &str, board: &DailyBoard, context: &Context, area: Rect, buffer: &mut Buffer) {
    let is_program = context.account.player().is_some_and(|own| own.program);
    let count = wording::headcount(board.player_count, is_program);
    let inside = paint::padded_panel(buffer, area, format!("{title}: {count}"));
    let people = board.entries.iter().map(|entry| (entry, false));
    for (y, (entry, program)) in
        (0..).zip(people.chain(board.program_entries.iter().map(|it| (it, true))))
    {
        let name =
            paint::fit(&entry.name, 22 - wording::mark(program).len()) + wording::mark(program);
        let style =
            if board.own.as_ref() == Some(entry) { palette::GOLD.bold() } else { palette::PLAIN };
        let row = format!("{:>3}. {} {:>6}", entry.rank, paint::pad(&name, 22), entry.value);
        paint::put(buffer, inside, 0, y, Span::styled(row, style));
    }
}

impl DailyPage {
    pub(crate) fn new(context: &mut Context) -> Self {
        Self { today: Query::new(daily_path(None, context), context), yesterday: Vec::new() }
    }

    fn yesterday(&self) -> Option<&DailyBoard> {
        self.yesterday.first()?.ready()
    }

    fn offers(&self, context: &Context) -> Vec<Offer> {
        let Some(today) = self.today.ready() else { return Vec::new() };
        let mut saved =
            context.account.parked().iter().filter_map(|it| Some((it.day?, it.match_id)));
        let noun = DAILY.noun;
        let mut rows =
            vec![match (saved.clone().find(|it| it.0 == today.date), self.link(context)) {
                (Some((_, id)), _) => {
                    offer(Key::Enter, "Continue your try", move |it| it.resume(id))
                }
                (None, Some(line)) => {
                    Binding { label: "Copy a line to share".into(), ..copy_offer(line) }
                }
                (None, None) => offer(Key::Enter, format!("Play today's {noun}"), |context| {
                    context.send(ClientMessage::Daily(Daily { game: DAILY.listing.game.into() }))
                }),
            }];
        rows.extend(saved.find(|it| it.0 != today.date).map(|(day, id)| {
            let counts = self.yesterday().is_some_and(|it| it.open && it.date == day);
            let terms = if counts { "by 00:30 UTC" } else { "unranked" };
            offer('f', format!("Finish the {noun} of {day}, {terms}"), move |it| it.resume(id))
        }));
        let best = self.yesterday().filter(|it| !it.open).and_then(|it| it.entries.first()?.replay);
        rows.extend(best.map(|id| {
            offer('v', "Watch yesterday's best run", move |it| Go::open(Opening::new(id, it)))
        }));
        rows
    }

    fn link(&self, context: &Context) -> Option<String> {
        line_to_share(self.today.ready()?, context)
    }
}

impl Page for DailyPage {
    fn keys(&mut self, keys: &mut Keys<Self>, context: &Context) {
        keys.listed(self.offers(context));
        keys.back();
    }

    fn queries(&mut self) -> Vec<&mut dyn AnyQuery> {
        self.yesterday.iter_mut().chain([&mut self.today]).map(|query| query as _).collect()
    }

    fn fetched(&mut self, context: &mut Context) -> Go {
        let date = self.today.ready().and_then(|today| today.date.yesterday().ok());
        let paths = Vec::from_iter(date.map(|date| daily_path(Some(date), context)));
        Query::set_all(&mut self.yesterday, paths, context);
        Go::Stay
    }

    fn guide(&self) -> &'static [&'static str] {
        DAILY.listing.guide
    }

    fn draw(&mut self, context: &Context, area: Rect, buffer: &mut Buffer) {
        let area = paint::centred(area, 80, 40);
        let title = format!("The daily {}", DAILY.noun);
        let inside = paint::padded_panel(buffer, Rect { height: 9, ..area }, title);
        let Some(today) = self.today.ready() else {
            return paint::prose(buffer, inside, self.today.placeholder());
        };
        let news = match (self.link(context), today.streak.unwrap_or(0)) {
            (Some(line), _) => line,
            (None, 0) => String::new(),
            (None, streak) => format!("Your streak is {streak}. Play today to keep it."),
        };
        let mut lines = vec![
            format!("{} The next opens at 0:00 UTC.", DAILY.blurb).into(),
            Line::styled(news, palette::GOLD.bold()),
            Line::default(),
        ];
        lines.extend(self.offers(context).iter().map(|row| context.look.row_line(row, " ")));
        paint::prose(buffer, inside, lines);
        let left = Rect { y: area.y + 9, height: area.height - 9, width: 40, ..area };
        draw_board("Today", today, context, left, buffer);
        self.yesterday().inspect(|it| {
            draw_board("Yesterday", it, context, Rect { x: left.x + 40, ..left }, buffer)
        });
    }
}
