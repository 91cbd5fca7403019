//! Carries out a command: finds its file, loads it, and hands it to whichever part serves the verb.

mod asking;
mod drawing;
mod sweep;
mod verify;
pub mod watch;

use std::num::NonZero;
use std::sync::Arc;
use std::thread;

use ways_engine::{Error, Method, Script, Settings};

use crate::input::options::{Options, Verb};
use crate::input::parameters::{self, Sweep};
use crate::input::target::Target;
use crate::input::{completions, examples};
use crate::output::clues;
use crate::process::console::{self, Ending};
use crate::process::{failure, progress};
use asking::Asker;
use drawing::{Drawing, Extent};
use verify::Verifier;

pub fn perform(options: &Options, memory: usize) -> Result<Ending, Error> {
    match (options.verb, options.target.as_deref()) {
        (Verb::Help, _) => Ok(Ending::answered(Options::help())),
        (Verb::Examples, None) => Ok(Ending::answered(examples::listing())),
        (Verb::Examples, Some(name)) => examples::text(name).map(Ending::answered),
        (Verb::Completions, shell) => completions::script(shell).map(Ending::answered),
        (verb, None) => {
            let help = format!("write `ways {verb} FILE`; `ways examples` lists some puzzles to try");
            Err(failure::usage(format!("`{verb}` needs a file"), help))
        }
        (Verb::Run, Some(name)) => run(name, settings(options, memory)?),
        (_, Some(target)) => question(&Target::find(target)?, settings(options, memory)?, options),
    }
}

fn settings(options: &Options, memory: usize) -> Result<Settings, Error> {
    let method = options.method.map(Method::from);
    let threads = options.threads.unwrap_or_else(|| thread::available_parallelism().map_or(1, NonZero::get));
    let print = if options.verb == Verb::Run { console::print } else { console::write_aside };
    Ok(Settings {
        method,
        threads,
        memory,
        wants_data: options.json
            || options.terms
            || options.b_file
            || options.guess
            || options.verify
            || console::is_terminal(),
        wants_locals: options.show,
        shard: options.shard,
        progress: progress::FIGURES.clone(),
        printer: Some(Arc::new(print)),
        ..Settings::default()
    })
}

/// The script is never dropped: the process is about to end, and freeing a large heap takes time.
fn load(target: &Target, is_main: bool, settings: Settings) -> Result<&'static mut Script, Error> {
    let script = Script::load(target.file.clone(), &|module| target.import(module), is_main, settings)?;
    Ok(Box::leak(Box::new(script)))
}

fn run(name: &str, settings: Settings) -> Result<Ending, Error> {
    let target = &Target::find(name)?;
    if let Some(puzzle) = &target.puzzle {
        let help = format!("leave out `:{puzzle}`, or ask about that puzzle with a verb such as `solve`");
        return Err(failure::usage("`run` takes a whole file", help));
    }
    let puzzles = load(target, true, settings)?.unasked_puzzles();
    let remark = puzzles.first().filter(|_| !console::has_printed()).map(|first| {
        let name = if puzzles.len() > 1 { format!("{name}:{}", first.name) } else { name.to_owned() };
        let help = format!("ask with `ways solve {name}` or `ways count {name}`");
        let note =
            format!("nothing was printed: `run` only defines a puzzle, and does not ask about it\n{help}");
        console::escape_controls(&note).into_owned()
    });
    Ok(Ending { remark, ..Ending::answered(String::new()) })
}

fn question(target: &Target, settings: Settings, options: &Options) -> Result<Ending, Error> {
    let given =
        options.parameters.iter().map(|word| parameters::split(word)).collect::<Result<Vec<_>, _>>()?;
    let verifier = options.verify.then(|| Verifier::new(target, &settings));
    let script = load(target, false, settings)?;
    let (call, sweeps) = parameters::bind(script.puzzle(target.puzzle.as_deref())?, &given)?;
    let for_sweeps = [
        ("--first", options.first),
        ("--terms", options.terms),
        ("--b-file", options.b_file),
        ("--guess", options.guess),
    ];
    if let Some((option, _)) = for_sweeps.iter().find(|(_, is_given)| *is_given && sweeps.is_empty()) {
        return Err(failure::usage(format!("`{option}` needs a sweep"), "add one, such as `n=1..12`"));
    }
    let extent = match sweeps.first().map(Sweep::last) {
        None => Extent::NoSweep,
        Some(Some(_)) => Extent::Bounded,
        Some(None) => Extent::Endless,
    };
    if let Some(shard) = options.shard {
        console::remark(&format!("shard {shard}: this is only a part of the answer"));
    }
    let drawing = Drawing::open(options, script, &call, extent)?;
    let mut asker = Asker { script, call, options, verifier, drawing, file: &target.file };
    let mut ending = match (options.verb, sweeps.is_empty()) {
        (Verb::Clues, true) => Ok(clues::audit(&asker.script.audit(&asker.call)?, asker.file, options.json)),
        (Verb::Clues, false) => {
            Err(failure::usage("`clues` takes no sweep", "give each parameter one value"))
        }
        (_, true) => asker.once(),
        (_, false) => sweep::answer(&mut asker, &sweeps),
    }?;
    if asker.script.has_counted_verdicts() {
        let remarks: Vec<_> = ending.remark.into_iter().chain([clues::verdicts_were_counted()]).collect();
        ending.remark = Some(remarks.join("\n"));
    }
    asker.drawing.iter().try_for_each(Drawing::save)?;
    Ok(ending)
}
