//! A question as the Python half states it, and the work of answering it. Nothing here touches the interpreter lock.

use std::cell::Cell;
use std::collections::HashMap;
use std::ops::ControlFlow;
use std::sync::Arc;
use std::time::{Duration, Instant};
use ways::internal::Sums;

use pyo3::prelude::*;
use ways::{
    Argument, Call, Count, Domain, Error, Estimate, Estimated, Extreme, Formula, Odds, Query, Rational,
    Script, Settings, Shown, Situation, SourceFile, Span, Trials, Worth,
};
use ways_pictures::{Album, Format, Place};

const RESULTS_DRAWN: usize = 1000;
/// `every` hands over its results once it has this many, or has held them for this long.
const BATCH: usize = 1024;
const LONGEST_HOLD: Duration = Duration::from_millis(10);

/// `ways._program.Program`.
#[derive(FromPyObject)]
pub struct Program {
    main: String,
    modules: HashMap<String, Source>,
    puzzle: String,
    arguments: Vec<(String, Given)>,
    compensates_sums: bool,
}

#[derive(FromPyObject)]
enum Given {
    Integer(i64),
    /// The global of `main` that holds the value.
    Global(String),
}

/// `ways._program.Source`.
#[derive(FromPyObject)]
struct Source {
    file: String,
    text: String,
    /// The user wrote the lines up to this one.
    last_line: usize,
}

/// `ways._options.Options`.
#[derive(Clone, FromPyObject)]
pub struct Options {
    pub timeout: Option<f64>,
    pub memory: Option<String>,
    pub threads: Option<usize>,
    pub method: Option<String>,
    pub shard: Option<String>,
    pub share: Option<usize>,
    limit: Option<usize>,
    by: Option<i64>,
    seed: Option<u64>,
    runs: Option<u64>,
    different: bool,
    tally: bool,
    strategy: bool,
    others: bool,
    formula: Option<String>,
    question: Option<String>,
}

impl Options {
    /// The question that `explain` is about.
    fn query(&self) -> Query {
        match self.question.as_deref() {
            Some("solve") => Query::Solve(self.limit),
            Some("every") => Query::List,
            Some("tally") => Query::Tally,
            Some("minimum") => Query::Extreme(Extreme::Least, self.by),
            Some("maximum") => Query::Extreme(Extreme::Greatest, self.by),
            Some("mean" | "strategy") => Query::Mean,
            Some("sample") => Query::Sample,
            _ if self.different => Query::CountDifferent,
            _ => Query::Count,
        }
    }
}

pub enum Answer {
    Count(Count),
    Results(Vec<Shown>),
    /// With the weight of the results that are left out, unless that is infinite.
    Tally(Odds<Vec<(Shown, Rational)>>, Option<Rational>),
    Mean(Option<Worth>),
    Strategy(Vec<Situation>),
    /// As for estimates. Then come the letter, and the values of it for which they hold.
    Formulas(Vec<(Option<Shown>, Formula)>, String, Domain),
    /// Only the rows of a tally have a result. Then come the numbers of runs and of ways, and the caveats.
    Estimates(Vec<(Option<Shown>, Estimate)>, (u64, u64, Vec<String>)),
    Text(String),
    /// As SVG and as HTML. `None` if there is no way.
    Picture(Option<(String, String)>),
}

pub struct Question {
    main: Arc<SourceFile>,
    modules: HashMap<String, (Arc<SourceFile>, usize)>,
    puzzle: String,
    arguments: Vec<(String, Argument)>,
    compensates_sums: bool,
    verb: String,
    options: Options,
}

impl Question {
    pub fn new(program: Program, verb: String, options: Options) -> Question {
        let module =
            |(name, it): (String, Source)| (name, (SourceFile::new(&it.file, &it.text), it.last_line));
        let argument = |(name, given)| match given {
            Given::Integer(n) => (name, Argument::Integer(n.into())),
            Given::Global(global) => (name, Argument::Global(global)),
        };
        Question {
            main: SourceFile::new("<values>", &program.main),
            modules: program.modules.into_iter().map(module).collect(),
            puzzle: program.puzzle,
            arguments: program.arguments.into_iter().map(argument).collect(),
            compensates_sums: program.compensates_sums,
            verb,
            options,
        }
    }

    pub fn is_users(&self, span: &Span) -> bool {
        self.modules
            .values()
            .any(|(file, last_line)| Arc::ptr_eq(file, &span.file) && span.line() <= *last_line)
    }

    /// Gives `send` the answer, or for `list` its parts, until it breaks.
    pub fn answer(&self, settings: Settings, send: &dyn Fn(Answer) -> ControlFlow<()>) -> Result<(), Error> {
        // The last digit of a float is nothing to an estimate.
        if !self.compensates_sums || self.options.runs.is_some() {
            return self.attempt(settings, send);
        }
        let has_sent = Cell::new(false);
        let watched = self.attempt(Settings { sums: Sums::Watched, ..settings.clone() }, &|answer| {
            has_sent.set(has_sent.get() || !matches!(&answer, Answer::Results(batch) if batch.is_empty()));
            send(answer)
        });
        match watched {
            Err(Error::Puzzle(error)) if error.message.contains(Sums::ROUNDED) && !has_sent.get() => {
                self.attempt(Settings { sums: Sums::Compensated, ..settings }, send)
            }
            ending => ending,
        }
    }

    fn attempt(&self, settings: Settings, send: &dyn Fn(Answer) -> ControlFlow<()>) -> Result<(), Error> {
        let import = |name: &str| Ok(self.modules.get(name).map(|(file, _)| file.clone()));
        let mut script = Script::load(self.main.clone(), &import, false, settings)?;
        let call = &mut Call::new(script.puzzle(Some(&self.puzzle))?);
        call.arguments.clone_from(&self.arguments);
        let Options { limit, by, seed, different, .. } = self.options;
        let _ = send(match &*self.verb {
            verb if let Some(runs) = self.options.runs => {
                estimate(&mut script, call, verb, Trials { runs, seed: seed.unwrap_or(0) })?
            }
            "mean" if let Some(letter) = &self.options.formula => {
                let open = script.mean_formula(call, letter)?;
                Answer::Formulas(
                    Vec::from_iter(open.answer.map(|it| (None, it))),
                    letter.clone(),
                    open.domain,
                )
            }
            "tally" if let Some(letter) = &self.options.formula => {
                let open = script.tally_formula(call, letter)?;
                let rows = open.answer.into_iter().map(|(result, it)| (Some(result), it));
                Answer::Formulas(rows.collect(), letter.clone(), open.domain)
            }
            "count" if different => Answer::Count(script.count_different(call)?),
            "count" => Answer::Count(script.count(call)?),
            "solve" => Answer::Results(script.solve(call, limit)?.results),
            "tally" if let Some(how_many) = limit => {
                let (head, mut odds) = (script.tally_least(call, how_many)?, Odds::default());
                (odds.answer, odds.survival) = (head.answer.rows, head.survival);
                Answer::Tally(odds, head.answer.rest)
            }
            "tally" => Answer::Tally(script.tally(call)?, Some(Rational::ZERO)),
            "min" => Answer::Results(Vec::from_iter(script.extreme(call, Extreme::Least, by)?)),
            "max" => Answer::Results(Vec::from_iter(script.extreme(call, Extreme::Greatest, by)?)),
            "mean" => {
                let odds = script.mean(call)?;
                Answer::Mean(odds.endless.and_then(|it| it.infinity()).or(odds.answer.map(Worth::Finite)))
            }
            "strategy" => Answer::Strategy(script.strategy(call, self.options.others)?.situations),
            "sample" => Answer::Results(script.sample(call, limit.unwrap_or(1), seed.unwrap_or(0))?),
            "explain" => Answer::Text(script.explain_query(call, self.options.query())?.join("\n")),
            "draw" => Answer::Picture(draw(&mut script, call, &self.options)?),
            "list" => return list(&mut script, call, send),
            other => unreachable!("the package asks no `{other}`"),
        });
        Ok(())
    }
}

fn estimate(script: &mut Script, call: &Call, verb: &str, trials: Trials) -> Result<Answer, Error> {
    fn answer<T>(found: Estimated<T>, rows: impl Fn(T) -> Vec<(Option<Shown>, Estimate)>) -> Answer {
        Answer::Estimates(rows(found.answer), (found.runs, found.ways, found.caveats))
    }
    Ok(match verb {
        "count" => answer(script.estimate_count(call, trials)?, |it| vec![(None, it)]),
        "mean" => answer(script.estimate_mean(call, trials)?, |it| vec![(None, it)]),
        _ => answer(script.estimate_tally(call, trials)?, |rows| {
            rows.into_iter().map(|(result, it)| (Some(result), it)).collect()
        }),
    })
}

fn draw(script: &mut Script, call: &Call, options: &Options) -> Result<Option<(String, String)>, Error> {
    let mut album;
    if options.strategy {
        album = Album::open_for_tally(script, call)?;
        album.add_strategy(&Place::new(), &script.strategy(call, false)?)?;
    } else if options.tally {
        album = Album::open_for_tally(script, call)?;
        let tally = script.tally(call)?;
        album.add_tally(script, call, &Place::new(), &tally)?;
    } else {
        album = Album::open(script, call, "result")?;
        let found = script.solve(call, options.limit.or(Some(RESULTS_DRAWN)))?;
        album.add_results(script, call, &Place::new(), &found.results, found.has_more)?;
    }
    Ok((!album.is_empty()).then(|| (album.render(Format::Svg), album.render(Format::Html))))
}

fn list(script: &mut Script, call: &Call, send: &dyn Fn(Answer) -> ControlFlow<()>) -> Result<(), Error> {
    let (mut batch, mut last_sent) = (Vec::new(), None::<Instant>);
    let listed = script.list(call, &mut |result| {
        batch.extend(result.cloned());
        let is_due = result.is_none() || last_sent.is_none_or(|then| then.elapsed() > LONGEST_HOLD);
        if batch.is_empty() || (batch.len() < BATCH && !is_due) {
            return ControlFlow::Continue(());
        }
        last_sent = Some(Instant::now());
        send(Answer::Results(std::mem::take(&mut batch)))
    });
    let _ = send(Answer::Results(batch));
    listed
}
