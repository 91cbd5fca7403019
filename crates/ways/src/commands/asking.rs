//! Asks the verb's question, and writes the answer for a terminal, a pipe or a reader of JSON.

use std::ops::ControlFlow;
use std::sync::Arc;
use std::thread;
use std::time::{Duration, Instant};

use ways_engine::{Call, Error, Query, Script, SourceFile};

use super::drawing::Drawing;
use ways_dialogue::asking::ask;
use ways_dialogue::asking::verify::{Check, Verifier};
use ways_dialogue::input::parameters::At;
use ways_dialogue::input::request::{Question, Style};
use ways_dialogue::output::answer::{self, Answer};

use crate::process::console::{self, Ending, Status};
use ways_dialogue::output::terminal::{self, Margin};
use ways_dialogue::output::{clues, json};

const PATIENCE_FOR_REASONS: Duration = Duration::from_secs(5);

pub struct Asker<'a> {
    pub script: &'a mut Script,
    pub call: Call,
    pub question: &'a Question,
    pub style: &'a Style,
    pub is_shard: bool,
    pub verifier: Option<Verifier<'a>>,
    pub drawing: Option<Drawing>,
    pub file: &'a Arc<SourceFile>,
}

impl Asker<'_> {
    pub fn once(&mut self) -> Result<Ending, Error> {
        let (start, margin) = (Instant::now(), Margin::default());
        let answer = self.ask(&[], &margin)?;
        // What follows is extra, and a limit may cut it short.
        self.drawing.take().iter().try_for_each(Drawing::save)?;
        let mut check = None;
        if self.question.verifies {
            console::settle(self.ending(&answer, Some(&Check::cut_short())));
            check = self.verify(&answer, start)?;
        }
        let mut ending = self.ending(&answer, check.as_ref());
        if !answer.has_way() && !self.is_shard {
            console::settle(self.ending(&answer, check.as_ref()));
            give_up_extras_after(start.elapsed().max(PATIENCE_FOR_REASONS));
            // The answer stands, whatever becomes of the reasons for it.
            if let (Ok(blame), Some(remark)) = (self.script.blame(&self.call), &mut ending.remark) {
                remark.push_str(&clues::reasons(&blame, self.file));
            }
        }
        Ok(ending)
    }

    fn ending(&self, answer: &Answer, check: Option<&Check>) -> Ending {
        let output = match self.style.is_json() {
            true => self.json(answer, &[], check).map(|document| document + "\n").unwrap_or_default(),
            false => text(answer, &[], &Margin::default()),
        };
        // One shard cannot know that a result is unique, or that there is none.
        let remark = if self.is_shard { answer.caveat() } else { answer.remark() };
        let remarks: Vec<_> = check.map(Check::to_string).into_iter().chain(remark).collect();
        let remark = (!remarks.is_empty()).then(|| remarks.join("\n"));
        Ending { status: self.status(answer.has_way()), output, remark, error: None }
    }

    pub fn json(&self, answer: &Answer, at: &At, check: Option<&Check>) -> Option<String> {
        json::answer(answer, at, self.style.shows_locals, check.map(|check| check.is_verified()))
    }

    /// `start` is when the work on the answer began.
    pub fn verify(&mut self, answer: &Answer, start: Instant) -> Result<Option<Check>, Error> {
        let check = |it: &mut Verifier<'_>| it.check(&self.call, self.question, answer, start.elapsed());
        self.verifier.as_mut().map(check).transpose()
    }

    pub fn ask(&mut self, at: &At, margin: &Margin) -> Result<Answer, Error> {
        let mut answer = match self.question.answered() {
            Some(Query::List) => Answer::Listed(self.list(at, margin)?),
            _ => ask(self.script, &self.call, self.question)?,
        };
        if let Some(drawing) =
            self.drawing.as_mut().filter(|_| answer.has_way() || !self.question.stops_at_first)
        {
            drawing.add(self.script, &self.call, &at.to_vec(), &mut answer)?;
        }
        Ok(answer)
    }

    /// Streams the results, and tells how many there were.
    fn list(&mut self, at: &At, margin: &Margin) -> Result<usize, Error> {
        let (json, limit, show) = (self.style.is_json(), self.question.limit, self.style.shows_locals);
        let (prefix, is_terminal) = (prefix(at), console::is_terminal());
        let mut lines = String::new();
        let mut ways = 0;
        self.script.list(&self.call, &mut |result| {
            let Some(result) = result else {
                console::flush();
                return ControlFlow::Continue(());
            };
            let kept = self.drawing.as_mut().map(|drawing| drawing.keep(result));
            let result = kept.as_ref().unwrap_or(result);
            lines.clear();
            if json {
                answer::push_lines(&mut lines, "", &json::listed(result, at, show));
            } else if is_terminal {
                lines = margin.beside(at, &terminal::listed(result, ways == 0));
            } else {
                answer::push_result(&mut lines, &prefix, result);
            }
            console::write(&lines);
            ways += 1;
            let has_room = self.drawing.as_ref().is_none_or(Drawing::has_room);
            if limit == Some(ways) || !has_room { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        })?;
        Ok(ways)
    }

    pub fn status(&self, has_way: bool) -> Status {
        let needs_way = matches!(
            self.question.answered(),
            Some(Query::Solve(_) | Query::Extreme(..) | Query::Mean | Query::Sample)
        );
        if needs_way && !has_way && !self.is_shard { Status::NoWay } else { Status::Answered }
    }
}

pub fn text(answer: &Answer, at: &At, margin: &Margin) -> String {
    if console::is_terminal() {
        margin.beside(at, &terminal::lines(answer))
    } else {
        answer.text(&prefix(at))
    }
}

fn prefix(at: &At) -> String {
    at.iter().map(|(_, number)| format!("{number}\t")).collect()
}

/// Counted work bounds the reasons, but without a clue a single operation may be huge.
fn give_up_extras_after(patience: Duration) {
    let _ = thread::Builder::new().spawn(move || {
        thread::sleep(patience);
        console::end(Ending { status: Status::Limit, ..Ending::answered(String::new()) })
    });
}
