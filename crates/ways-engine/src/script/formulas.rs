//! The questions that leave a parameter open.

use ways_compile::{Diagnostic, did_you_mean};
use ways_machine::Halt;
use ways_math::formulas::Formula;
use ways_runtime::ExceptionType;

use super::{Argument, Call, Script};
use crate::answers::{Datum, Error, Open, Shown};
use crate::questions::formulas::{self, Outcome};

impl Script {
    /// The mean as a formula in one parameter, which lies between 0 and 1. `None` if there is no way.
    pub fn mean_formula(&mut self, call: &Call, parameter: &str) -> Result<Open<Option<Formula>>, Error> {
        self.ask(&opened(call, parameter)?, |worker, start| {
            worker.machine.check_has_results()?;
            formulas::mean(worker, start)
        })
    }

    /// The same for each row of the tally.
    pub fn tally_formula(
        &mut self,
        call: &Call,
        parameter: &str,
    ) -> Result<Open<Vec<(Shown, Formula)>>, Error> {
        let show = self.show();
        self.ask(&opened(call, parameter)?, |worker, start| {
            worker.machine.check_has_results()?;
            let Open { answer, survival, domain } = formulas::tally(worker, start)?;
            let rows = answer.into_iter().map(|(result, weight)| match result {
                Outcome::Plain(packed) => Ok((show(worker, start, &packed)?, weight)),
                Outcome::Formula(formula) => {
                    let text = formula.text(parameter);
                    Ok((Shown { datum: Some(Datum::Text(text.clone())), text, ..Shown::default() }, weight))
                }
            });
            Ok(Open { answer: rows.collect::<Result<_, Halt>>()?, survival, domain })
        })
    }
}

fn opened(call: &Call, parameter: &str) -> Result<Call, Error> {
    let names = Vec::from_iter(call.puzzle.parameters.iter().map(|it| it.name.as_str()));
    let (message, help) = if !names.contains(&parameter) {
        let help = did_you_mean(parameter, &names);
        (
            format!("{}() has no parameter `{parameter}` to leave open", call.puzzle.name),
            help.unwrap_or_else(|| format!("make it one, as in `def {}({parameter}):`", call.puzzle.name)),
        )
    } else if call.arguments.iter().any(|(name, _)| name == parameter) {
        (
            format!("`{parameter}` has a value, and is also to be left open"),
            "leave out one of the two".to_owned(),
        )
    } else {
        let mut call = call.clone();
        call.arguments.push((parameter.to_owned(), Argument::Open));
        return Ok(call);
    };
    Err(Error::Puzzle(Diagnostic::new(ExceptionType::TypeError, message).help(help)))
}
