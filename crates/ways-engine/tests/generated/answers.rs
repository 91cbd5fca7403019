//! Asks every question about a puzzle, and puts the answers in a form that can be compared.

use std::ops::ControlFlow;
use ways_engine::Compiling;

use ways_engine::{
    Call, Canceller, Count, Datum, Error, Extreme, Method, Odds, Rational, Script, Settings, Shown,
    SourceFile,
};

/// How many results `solve` is limited to.
pub const FEW: usize = 2;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Question {
    Count,
    CountDifferent,
    Solve,
    SolveFew,
    List,
    Tally,
    Extreme(Extreme),
    ExtremeBy(Extreme, i64),
    Mean,
    Sample,
}

pub const QUESTIONS: [Question; 13] = [
    Question::List,
    Question::Count,
    Question::CountDifferent,
    Question::Solve,
    Question::SolveFew,
    Question::Tally,
    Question::Extreme(Extreme::Least),
    Question::Extreme(Extreme::Greatest),
    Question::ExtremeBy(Extreme::Least, 0),
    Question::ExtremeBy(Extreme::Greatest, 0),
    Question::ExtremeBy(Extreme::Greatest, -1),
    Question::Mean,
    Question::Sample,
];

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Answer {
    pub results: Vec<Shown>,
    /// All else: counts, weights, the mean, whether there are more results.
    pub figures: Vec<String>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Failure {
    /// Python's name for it.
    pub kind: &'static str,
    pub message: String,
    /// The line of the puzzle that failed.
    pub line: String,
}

pub type Outcome = Result<Answer, Failure>;

pub struct Asker {
    script: Script,
    call: Call,
}

impl Asker {
    pub fn new(source: &str, canceller: Canceller) -> Result<Asker, String> {
        let settings = Settings { wants_data: true, memory: 1 << 30, canceller, ..Settings::default() };
        let loaded = Script::load(SourceFile::new("p.py", source), &|_| Ok(None), false, settings);
        let asker = loaded.and_then(|script| Ok(Asker { call: Call::new(script.puzzle(None)?), script }));
        asker.map_err(|error| format!("It does not load.\n{error}"))
    }

    /// Asks about the whole puzzle from now on, in this way.
    pub fn by(&mut self, method: Option<Method>, threads: usize) -> &mut Asker {
        let settings = self.script.settings_mut();
        (settings.method, settings.threads, settings.shard) = (method, threads, None);
        self
    }

    pub fn compiling(&mut self, when: Compiling) -> &mut Asker {
        self.script.settings_mut().compiling = when;
        self
    }

    pub fn with_threads(&mut self, has_threads: bool) -> &mut Asker {
        self.script.settings_mut().has_threads = has_threads;
        self
    }

    pub fn in_shard(&mut self, number: usize, of: usize) -> &mut Asker {
        self.script.settings_mut().shard = format!("{number}/{of}").parse().ok();
        self
    }

    pub fn ask_all(&mut self, questions: &[Question]) -> Vec<Outcome> {
        questions.iter().map(|&question| self.ask(question)).collect()
    }

    pub fn ask(&mut self, question: Question) -> Outcome {
        self.answer(question).map_err(failure)
    }

    pub fn explain(&mut self) {
        let _ = self.script.explain(&self.call);
    }

    fn answer(&mut self, question: Question) -> Result<Answer, Error> {
        let (Asker { script, call }, mut answer) = (self, Answer::default());
        let Answer { results, figures } = &mut answer;
        let counted =
            |count| if let Count::Finite(ways) = count { ways.to_string() } else { "infinite".into() };
        match question {
            Question::Count => figures.push(counted(script.count(call)?)),
            Question::CountDifferent => figures.push(counted(script.count_different(call)?)),
            Question::Solve | Question::SolveFew => {
                let solutions = script.solve(call, (question == Question::SolveFew).then_some(FEW))?;
                figures.push(format!("has more: {}", solutions.has_more));
                *results = solutions.results;
            }
            Question::List => script.list(call, &mut |result| {
                results.extend(result.cloned());
                ControlFlow::Continue(())
            })?,
            Question::Tally => {
                let Odds { answer: rows, survival, .. } = script.tally(call)?;
                (*results, *figures) =
                    rows.into_iter().map(|(result, ways)| (result, ways.to_string())).unzip();
                figures.extend(survival.map(|survival| format!("survival: {survival}")));
            }
            Question::Extreme(which) => results.extend(script.extreme(call, which, None)?),
            Question::ExtremeBy(which, item) => results.extend(script.extreme(call, which, Some(item))?),
            Question::Mean => {
                let Odds { answer: mean, survival, .. } = script.mean(call)?;
                figures.extend(mean.map(|mean| mean.to_string()));
                figures.extend(survival.map(|survival| format!("survival: {survival}")));
            }
            Question::Sample => *results = script.sample(call, 5, 1)?,
        }
        Ok(answer)
    }
}

fn failure(error: Error) -> Failure {
    let (Error::Puzzle(diagnostic) | Error::Limit(diagnostic)) = error;
    let line =
        diagnostic.labels.first().and_then(|label| label.span.file.text.lines().nth(label.span.line() - 1));
    Failure {
        kind: diagnostic.name,
        message: format!("{}: {}", diagnostic.name, diagnostic.message),
        line: line.unwrap_or_default().trim().to_owned(),
    }
}

/// One spelling for results that are equal, such as `[1]` and `(True,)`, since any of them may be shown.
pub fn spelling(result: &Shown) -> String {
    spell(datum(result))
}

/// The same for the item that `--by` compares.
pub fn item_spelling(result: &Shown, index: i64) -> String {
    let at = |length: usize| index.rem_euclid(length as i64) as usize;
    match datum(result) {
        Datum::Sequence(items) => spell(&items[at(items.len())]),
        Datum::Text(text) => text.chars().skip(at(text.chars().count())).take(1).collect(),
        Datum::Dict(entries) => entries
            .iter()
            .filter(|(key, _)| spell(key) == index.to_string())
            .map(|(_, item)| spell(item))
            .collect(),
        other => panic!("{other:?} has no item {index}"),
    }
}

fn datum(result: &Shown) -> &Datum {
    result.datum.as_ref().expect("data were asked for")
}

fn spell(datum: &Datum) -> String {
    let all = |items: &[Datum]| items.iter().map(spell).collect::<Vec<_>>().join(", ");
    match datum {
        Datum::Bool(truth) => u8::from(*truth).to_string(),
        Datum::Integer(n) => n.to_string(),
        Datum::Fraction(exact) => exact.to_string(),
        Datum::Float(x) => Rational::try_from(*x).map_or(x.to_string(), |exact| exact.to_string()),
        Datum::Sequence(items) => format!("({})", all(items)),
        Datum::Set(members) => format!("{{{}}}", all(members)),
        Datum::Dict(entries) => {
            let mut entries: Vec<_> =
                entries.iter().map(|(key, item)| spell(key) + ": " + &spell(item)).collect();
            entries.sort();
            format!("{{{}}}", entries.join(", "))
        }
        Datum::None | Datum::Text(_) | Datum::Other(_) => format!("{datum:?}"),
    }
}
