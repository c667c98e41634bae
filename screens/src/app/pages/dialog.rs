//! A question that must be answered before anything else is done.

use tiltyard_protocol::client::{AboutTournament, Create, Resign};

use super::prelude::*;
use tiltyard_protocol::{Choice, MatchId};

/// The siege has a use for `p`.
pub(super) const PAUSE: char = '.';

pub(in crate::app) struct Dialog {
    title: &'static str,
    text: String,
    answers: Vec<Binding<Answer>>,
}

#[derive(Clone)]
pub(in crate::app) enum Answer {
    Create(Create),
    Resign(MatchId),
    ResignAndStepOut(MatchId),
    CancelTournament(AboutTournament),
    /// A village's text, and its file.
    ReplaceDraft(String, Option<String>),
    Park,
    Quit,
    Stay,
}

impl Dialog {
    pub(in crate::app) fn quit(draft_is_saved: bool) -> Self {
        let text = match draft_is_saved {
            true => "Your name and your saved games are kept for next time.",
            false => "The last changes to your village have not reached the hall, and may be lost.",
        };
        Self {
            title: "Quit Tiltyard?",
            text: text.into(),
            answers: vec![Binding::new('y', "Quit", Answer::Quit)],
        }
    }

    pub(in crate::app) fn replace_draft(
        village: String,
        file: Option<String>,
        context: &Context,
    ) -> Self {
        let (name, copy) =
            (&context.draft.blueprint.plan.name, context.look.keymap.label(links::COPY));
        let label =
            if file.is_some() { "Replace it with the file" } else { "Replace it with the paste" };
        Self {
            title: "Replace your draft?",
            text: format!(
                "The hall keeps one draft, and you would lose {name}. To keep its text, stay, and copy it with {copy}."
            ),
            answers: vec![Binding::new('y', label, Answer::ReplaceDraft(village, file))],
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

    pub(super) fn paused(is_raid: bool) -> Self {
        let text = match is_raid {
            true => "A raid that is paused for over 15 minutes is lost.",
            false => "After 15 minutes the match is saved, and you can continue it from the hall.",
        };
        let again = |key: Key| Binding::new(key, "Play on", Answer::Stay).unhinted();
        let answers = vec![again(PAUSE.into()), again(Key::Enter)];
        Self { title: "Paused", text: text.into(), answers }
    }

    pub(super) fn leave_raid(id: MatchId) -> Self {
        let answers = vec![Binding::new('y', "Leave it", Answer::Resign(id))];
        Self {
            title: "Leave the raid?",
            text: "That is a loss, with no stars. It is paused while you decide.".into(),
            answers,
        }
    }

    pub(super) fn skip_lesson(id: MatchId) -> Self {
        let answers = vec![Binding::new('y', "Skip it", Answer::Resign(id))];
        Self {
            title: "Skip the lesson?",
            text: "You can take it from the hall at any time.".into(),
            answers,
        }
    }

    /// `saving` is `None` if others play, and says otherwise whether an older save would be lost.
    pub(super) fn leave_match(id: MatchId, saving: Option<bool>, pauses: bool) -> Self {
        // No answer lies near the steering keys, since `q` is easily hit on the way to `w`.
        let save = saving.map(|_| Binding::new(Key::Enter, "Save and leave", Answer::Park));
        let text = match saving {
            None => "A match with other people cannot be saved.",
            Some(false) => "You can save it, and continue it from the hall.",
            Some(true) => "Saving replaces your earlier save of this game.",
        };
        let meanwhile = if pauses { "It is paused" } else { "Play goes on" };
        let answers =
            save.into_iter().chain([Binding::new('y', "Resign", Answer::Resign(id))]).collect();
        Self {
            title: "Leave the match?",
            text: format!("{text} {meanwhile} while you decide."),
            answers,
        }
    }

    pub(super) fn leave_tournament_match(id: MatchId) -> Self {
        let answers = vec![
            Binding::new('y', "Resign, and wait for the next", Answer::Resign(id)),
            Binding::new(
                'o',
                "Resign, and step out of the tournament",
                Answer::ResignAndStepOut(id),
            ),
        ];
        Self { title: "Leave the match?", text: "Play goes on while you decide.".into(), answers }
    }

    pub(super) fn cancel_tournament(about: AboutTournament) -> Self {
        let answers = vec![Binding::new('y', "Cancel it", Answer::CancelTournament(about))];
        Self {
            title: "Cancel the tournament?",
            text: "It ends for everyone, with no podium.".into(),
            answers,
        }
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
        let is_question = self.answers.iter().any(|row| row.hinted);
        let label = if is_question { "Stay" } else { "Play on" };
        let no = Binding::new('n', label, Answer::Stay).unhinted();
        self.answers.iter().cloned().chain([no]).chain(back(label, Answer::Stay)).collect()
    }

    fn act(&mut self, answer: Answer, context: &mut Context) -> Go {
        match answer {
            Answer::Create(create) => context.send(ClientMessage::Create(create)),
            Answer::Resign(id) => {
                context.send(ClientMessage::Resign(Resign { match_id: Some(id) }))
            }
            Answer::ResignAndStepOut(id) => {
                context.send(ClientMessage::StepOut);
                return self.act(Answer::Resign(id), context);
            }
            Answer::CancelTournament(about) => context.send(ClientMessage::CancelTournament(about)),
            Answer::ReplaceDraft(..) if !context.session.is_welcomed() => return Go::Stay,
            Answer::ReplaceDraft(village, file) => context.import_draft(village, file),
            Answer::Park => context.send(ClientMessage::LEAVE),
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
            let caption = format!("{:<6} ", row.caption(&context.look.keymap));
            let line =
                Line::from(vec![Span::styled(caption, palette::KEY), Span::raw(&*row.label)]);
            paint::put(buffer, inside, 2, y, line.style(context.look.presses_row(&row)));
        }
    }
}
