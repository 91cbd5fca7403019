//! Carries out a command: loads the file, asks the verb's question once or for each number of a sweep, and
//! hands the answers to the console.

use std::num::NonZero;
use std::ops::ControlFlow;
use std::sync::Arc;
use std::thread;

use ways_engine::{Argument, Call, Error, Extreme, Integer, Method, Script, Settings};

use crate::answer::{self, Answer};
use crate::console::{self, Ending, Status};
use crate::drawing::{Drawing, Extent};
use crate::options::{self, Options, Verb};
use crate::parameters::{self, Sweep};
use crate::target::Target;
use crate::{examples, failure, json};

const SOLUTIONS_SHOWN: usize = 20;

/// Where a sweep stands: the parameter's name and its number.
pub type At<'a> = Option<(&'a str, &'a Integer)>;

pub fn perform(options: &Options, memory: usize) -> Result<Ending, Error> {
    match (options.verb, options.target.as_deref()) {
        (Verb::Help, _) => Ok(Ending::answered(Options::help())),
        (Verb::Examples, None) => Ok(Ending::answered(examples::listing())),
        (Verb::Examples, Some(name)) => examples::text(name).map(Ending::answered),
        (verb, None) => {
            let help = format!("write `ways {verb} FILE`; `ways examples` lists some puzzles to try");
            Err(failure::usage(format!("`{verb}` needs a file"), help))
        }
        (Verb::Run, Some(target)) => run(&Target::find(target)?, settings(options, memory)?),
        (_, Some(target)) => question(&Target::find(target)?, settings(options, memory)?, options),
    }
}

fn settings(options: &Options, memory: usize) -> Result<Settings, Error> {
    let method = match options.method {
        None => None,
        Some(options::Method::Brute) => Some(Method::Brute),
        Some(options::Method::Walk) => Some(Method::Walk),
        Some(options::Method::Search) => {
            let message = "`--method search` does not apply: this version has no such method";
            return Err(failure::usage(message, "leave `--method` out, or use `walk` or `brute`"));
        }
    };
    let threads = options.threads.unwrap_or_else(|| thread::available_parallelism().map_or(1, NonZero::get));
    let print = if options.verb == Verb::Run { console::write } else { console::write_aside };
    Ok(Settings {
        method,
        threads,
        memory,
        wants_data: options.json,
        printer: Some(Arc::new(print)),
        ..Settings::default()
    })
}

/// The script is never dropped: the process is about to end, and freeing a large heap takes time.
fn load(target: &Target, is_main: bool, settings: Settings) -> Result<&'static mut Script, Error> {
    let script = Script::load(target.file.clone(), &|module| target.import(module), is_main, settings)?;
    Ok(Box::leak(Box::new(script)))
}

fn run(target: &Target, settings: Settings) -> Result<Ending, Error> {
    if let Some(puzzle) = &target.puzzle {
        let help = format!("leave out `:{puzzle}`, or ask about that puzzle with a verb such as `solve`");
        return Err(failure::usage("`run` takes a whole file", help));
    }
    load(target, true, settings)?;
    Ok(Ending::answered(String::new()))
}

fn question(target: &Target, settings: Settings, options: &Options) -> Result<Ending, Error> {
    let given =
        options.parameters.iter().map(|word| parameters::split(word)).collect::<Result<Vec<_>, _>>()?;
    let script = load(target, false, settings)?;
    let (call, sweep) = parameters::bind(script.puzzle(target.puzzle.as_deref())?, &given)?;
    let extent = sweep
        .as_ref()
        .map_or(Extent::NoSweep, |it| it.last.as_ref().map_or(Extent::Endless, |_| Extent::Bounded));
    let drawing = Drawing::open(options, script, &call, extent)?;
    let mut asker = Asker { script, call, options, drawing };
    let ending = match sweep {
        Some(sweep) => asker.sweep(&sweep),
        None if options.first => Err(failure::usage("`--first` needs a sweep", "add one, such as `n=1..`")),
        None => asker.once(),
    }?;
    asker.drawing.iter().try_for_each(Drawing::save)?;
    Ok(ending)
}

struct Asker<'a> {
    script: &'a mut Script,
    call: Call,
    options: &'a Options,
    drawing: Option<Drawing>,
}

impl Asker<'_> {
    fn once(&mut self) -> Result<Ending, Error> {
        let answer = self.ask(None)?;
        let output = match self.options.json {
            true => json::answer(&answer, None).map(|document| document + "\n").unwrap_or_default(),
            false => answer.text(""),
        };
        Ok(Ending { status: self.status(answer.has_way()), output, remark: answer.remark(), error: None })
    }

    fn sweep(&mut self, sweep: &Sweep) -> Result<Ending, Error> {
        let Options { verb, json, first, .. } = *self.options;
        if json && verb != Verb::List {
            console::open_json_sweep();
        }
        let name = sweep.name.as_str();
        let mut any_way = false;
        for number in sweep.numbers() {
            self.call.arguments[sweep.position].1 = Argument::Integer(number.clone());
            let at = Some((name, &number));
            let answer = self.ask(at).map_err(|error| error_at(error, name, &number))?;
            any_way |= answer.has_way();
            if first && !any_way {
                continue;
            }
            if !json {
                console::write(&answer.text(&prefix(at)));
            } else if let Some(entry) = json::answer(&answer, at) {
                console::write_to_json_sweep(&entry);
            }
            console::flush();
            if let Some(remark) = if first { answer.remark() } else { answer.caveat() } {
                console::write_aside(&format!("{name}={number}: {remark}\n"));
            }
            if first {
                break;
            }
        }
        let remark = match sweep.numbers().next() {
            None => Some(format!("the sweep of `{name}` is empty: it ends before it starts")),
            Some(_) => (!any_way).then(|| format!("{} for any `{name}` of the sweep", answer::NO_WAY)),
        };
        Ok(Ending { status: self.status(any_way), output: String::new(), remark, error: None })
    }

    fn ask(&mut self, at: At<'_>) -> Result<Answer, Error> {
        let Asker { script, call, options, .. } = self;
        let answer = match options.verb {
            Verb::Count if options.different => Answer::Count(script.count_different(call)?),
            Verb::Count => Answer::Count(script.count(call)?),
            Verb::Solve => {
                let limit = (!options.all).then_some(options.limit.unwrap_or(SOLUTIONS_SHOWN));
                Answer::Solutions(script.solve(call, limit)?)
            }
            Verb::List => Answer::Listed(self.list(at)?),
            Verb::Tally => Answer::Tally(script.tally(call)?),
            Verb::Min | Verb::Max => {
                let which = if options.verb == Verb::Min { Extreme::Least } else { Extreme::Greatest };
                Answer::Results(script.extreme(call, which, options.by)?.into_iter().collect())
            }
            Verb::Mean => Answer::Mean(script.mean(call)?),
            Verb::Sample => {
                Answer::Results(script.sample(call, options.limit.unwrap_or(1), options.seed.unwrap_or(0))?)
            }
            Verb::Explain => Answer::Explanation(script.explain(call)?),
            Verb::Run | Verb::Examples | Verb::Help => unreachable!("`{}` asks no question", options.verb),
        };
        if let Some(drawing) = self.drawing.as_mut().filter(|_| answer.has_way() || !self.options.first) {
            let place = at.iter().map(|&(name, number)| (name.to_owned(), number.clone())).collect();
            drawing.add(self.script, &self.call, &place, &answer)?;
        }
        Ok(answer)
    }

    /// Streams the results, and tells how many there were.
    fn list(&mut self, at: At<'_>) -> Result<usize, Error> {
        let Options { json, limit, .. } = *self.options;
        let prefix = prefix(at);
        let mut line = String::new();
        let mut ways = 0;
        self.script.list(&self.call, &mut |result| {
            let Some(result) = result else {
                console::flush();
                return ControlFlow::Continue(());
            };
            line.clear();
            match json {
                true => answer::push_lines(&mut line, "", &json::listed(result, at)),
                false => answer::push_lines(&mut line, &prefix, &result.text),
            }
            console::write(&line);
            ways += 1;
            let has_room = self.drawing.as_mut().is_none_or(|drawing| drawing.keep(result));
            if limit == Some(ways) || !has_room { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        })?;
        Ok(ways)
    }

    fn status(&self, has_way: bool) -> Status {
        let needs_way =
            matches!(self.options.verb, Verb::Solve | Verb::Min | Verb::Max | Verb::Mean | Verb::Sample);
        if needs_way && !has_way { Status::NoWay } else { Status::Answered }
    }
}

fn prefix(at: At<'_>) -> String {
    at.map(|(_, number)| format!("{number}\t")).unwrap_or_default()
}

/// Says at which number a sweep failed, since the numbers before it may have printed nothing.
fn error_at(mut error: Error, name: &str, number: &Integer) -> Error {
    let (Error::Puzzle(diagnostic) | Error::Limit(diagnostic)) = &mut error;
    diagnostic.message = format!("{} (with {name}={number})", diagnostic.message).trim_start().to_owned();
    error
}
