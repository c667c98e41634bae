//! A question before something that cannot be taken back.

use tiltyard_protocol::MatchId;
use tiltyard_protocol::client::{Create, Resign};

use super::prelude::*;
use crate::games::Choice;

pub(in crate::app) struct Dialog {
    title: &'static str,
    text: String,
    answers: Vec<Binding<Answer>>,
}

#[derive(Clone)]
pub(in crate::app) enum Answer {
    Create(Create),
    Resign(MatchId),
    Park,
    Quit,
    Stay,
}

impl Dialog {
    pub(super) fn quit() -> Self {
        Self {
            title: "Quit Tiltyard?",
            text: "Your name and your saved games are kept for next time.".into(),
            answers: vec![Binding::new('y', "Quit", Answer::Quit)],
        }
    }

    /// Starts a match with whichever of the choice's values is picked.
    pub(super) fn choose(question: &'static str, choice: &Choice, create: &Create) -> Self {
        let answers = ('1'..='9').zip(choice.values).map(|(key, &(value, meaning))| {
            let mut create = create.clone();
            create.options.get_or_insert_default().insert(choice.option.into(), value.into());
            Binding::new(key, meaning, Answer::Create(create))
        });
        let mut answers: Vec<_> = answers.collect();
        let usual = Binding::new(Key::Enter, "The usual way", Answer::Create(create.clone()));
        answers.push(usual.unhinted());
        let text = "It holds for the whole match. Enter takes the first.".into();
        Self { title: question, text, answers }
    }

    pub(in crate::app) fn stop_server(guests: usize) -> Self {
        let who =
            if guests == 1 { "1 other is".to_owned() } else { format!("{guests} others are") };
        Self {
            title: "Stop the server?",
            text: format!(
                "It runs inside this client, and {who} connected. Quitting disconnects them; their matches are saved."
            ),
            answers: vec![Binding::new('y', "Quit anyway", Answer::Quit)],
        }
    }

    /// `saving` is `None` if others play, and says otherwise whether an older save would be lost.
    pub(super) fn leave_match(id: MatchId, saving: Option<bool>) -> Self {
        // No answer lies near the steering keys, since `q` is easily hit on the way to `w`.
        let save = saving.map(|_| Binding::new(Key::Enter, "Save and leave", Answer::Park));
        let text = match saving {
            None => "A match with other people cannot be saved. Play goes on while you decide.",
            Some(false) => {
                "You can save it, and continue it from the hall. Play goes on while you decide."
            }
            Some(true) => {
                "Saving replaces your earlier save of this game. Play goes on while you decide."
            }
        };
        let answers =
            save.into_iter().chain([Binding::new('y', "Resign", Answer::Resign(id))]).collect();
        Self { title: "Leave the match?", text: text.to_owned(), answers }
    }

    /// For a player whose own part is over, while the match goes on.
    pub(super) fn leave_early(id: MatchId, alone: bool) -> Self {
        let (text, label) = match alone {
            true => ("Your result stands, and the bots stop here.", "Finish"),
            false => ("Your result stands. The others play on.", "Leave"),
        };
        let answers = vec![Binding::new('y', label, Answer::Resign(id))];
        Self { title: "Leave the match?", text: text.to_owned(), answers }
    }
}

impl Keyed for Dialog {
    type Action = Answer;

    fn keys(&mut self, _: &Context) -> Vec<Binding<Answer>> {
        let no = Binding::new('n', "Stay", Answer::Stay).unhinted();
        self.answers.iter().cloned().chain([no]).chain(back("Stay", Answer::Stay)).collect()
    }

    fn act(&mut self, answer: Answer, context: &mut Context) -> Go {
        match answer {
            Answer::Create(create) => context.send(ClientMessage::Create(create)),
            Answer::Resign(id) => {
                context.send(ClientMessage::Resign(build!(Resign { match_id: Some(id) })))
            }
            Answer::Park => context.send(ClientMessage::Leave),
            Answer::Quit => context.quit(),
            Answer::Stay => {}
        }
        Go::Back
    }
}

impl Page for Dialog {
    fn layer(&self) -> Layer {
        Layer::Over
    }

    fn draw(&mut self, context: &Context, area: Rect, buffer: &mut Buffer) {
        let rows: Vec<_> = self.keys(context).into_iter().filter(|row| row.hinted).collect();
        let width = rows.iter().map(|row| row.label.len() as u16 + 13).fold(56, u16::max);
        let inside =
            padded_panel(buffer, paint::centred(area, width, rows.len() as u16 + 6), self.title);
        paint::prose(buffer, inside, [Line::raw(&self.text)]);
        for (y, row) in (4..).zip(rows) {
            paint::put(
                buffer,
                inside,
                2,
                y,
                Span::styled(row.caption(&context.look.keymap), palette::KEY),
            );
            paint::put(buffer, inside, 9, y, Span::raw(row.label));
        }
    }
}
