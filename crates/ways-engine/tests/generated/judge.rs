//! Holds every method to what brute force answers.

use std::collections::HashSet;

use ways_engine::Method;

use crate::answers::{Answer, Asker, Outcome, QUESTIONS, Question, item_spelling, spelling};

/// The methods on trial. `None` is the engine's own pick.
pub const METHODS: &[Option<Method>] = &[Some(Method::Brute), Some(Method::Walk), None];

/// Marks a line that steers and that no `require` follows, so that the contract excuses no missed error in it.
const LAST_CLUE: &str = "# the last clue";

/// What kind of puzzle it was.
pub struct Verdict {
    pub has_error: bool,
    pub ways: usize,
    pub merges: bool,
    /// The methods that answered some question, rather than say that they do not apply.
    pub taken_by: Vec<Option<Method>>,
}

pub fn judge(source: &str) -> Result<Verdict, String> {
    let ask_all = |method, threads| {
        let mut asker = Asker::new(source, method, threads);
        QUESTIONS.map(|question| asker.ask(question))
    };
    let truths = ask_all(Some(Method::Brute), 1);
    let [ways, ..] = &truths;
    let real = ways.as_ref().ok().map(|ways| ways.results.iter().map(spelling).collect());
    let mut taken_by = Vec::new();
    for &method in METHODS {
        let alone = (method != Some(Method::Brute)).then(|| ask_all(method, 1));
        let (alone, together) = (alone.as_ref().unwrap_or(&truths), ask_all(method, 2));
        for (index, question) in QUESTIONS.into_iter().enumerate() {
            let (truth, alone, together) = (&truths[index], &alone[index], &together[index]);
            let heading = format!("{question:?} with the method {method:?}");
            let is_skipped = method.is_some() && declines(alone);
            if !is_skipped && !agrees(question, truth, alone, real.as_ref(), source.contains("up_to")) {
                return Err(format!("{heading}\n gives {}\n brute {}", brief(alone), brief(truth)));
            } else if alone != together {
                return Err(format!(
                    "{heading}\n 1 thread:  {}\n 2 threads: {}",
                    brief(alone),
                    brief(together)
                ));
            }
        }
        taken_by.extend((!alone.iter().all(declines)).then_some(method));
    }
    Ok(Verdict {
        taken_by,
        has_error: ways.is_err(),
        ways: ways.as_ref().map_or(0, |ways| ways.results.len()),
        merges: Asker::new(source, Some(Method::Walk), 1).merges(),
    })
}

fn declines(outcome: &Outcome) -> bool {
    outcome.as_ref().is_err_and(|failure| failure.message.contains("does not apply"))
}

/// `real` holds the results of all ways, unless some run fails.
fn agrees(
    question: Question,
    truth: &Outcome,
    outcome: &Outcome,
    real: Option<&HashSet<String>>,
    has_classes: bool,
) -> bool {
    let may_stop_early = matches!(question, Question::Solve | Question::SolveFew | Question::CountDifferent);
    let needs_every_way =
        matches!(question, Question::Count | Question::List | Question::Tally | Question::Mean);
    let (truth, answer) = match (truth, outcome) {
        (Ok(truth), Ok(answer)) => (truth, answer),
        (Err(_), Err(_)) => return true,
        // Brute force may have stopped before it met the error.
        (Ok(_), Err(_)) => return may_stop_early && real.is_none(),
        (Err(failure), Ok(_)) => {
            return real.is_none() && !(needs_every_way && failure.line.ends_with(LAST_CLUE));
        }
    };
    let same = |view: &dyn Fn(&Answer) -> Vec<String>| view(truth) == view(answer);
    let spellings = |answer: &Answer| answer.results.iter().map(spelling).collect::<Vec<_>>();
    let sorted = |mut lines: Vec<String>| {
        lines.sort();
        lines
    };
    let results_agree = match question {
        Question::List if has_classes => same(&|answer| sorted(spellings(answer))),
        Question::List => same(&|answer| sorted(answer.results.iter().map(|one| one.text.clone()).collect())),
        Question::ExtremeBy(_, index) => {
            same(&|answer| answer.results.iter().map(|result| item_spelling(result, index)).collect())
        }
        Question::SolveFew => HashSet::<String>::from_iter(spellings(answer)).len() == truth.results.len(),
        Question::Sample => answer.results.len() == truth.results.len(),
        _ => same(&spellings),
    };
    let are_real = real.is_none_or(|real| spellings(answer).iter().all(|result| real.contains(result)));
    results_agree && are_real && answer.figures == truth.figures
}

fn brief(outcome: &Outcome) -> String {
    match outcome {
        Ok(Answer { results, figures }) => {
            let texts: Vec<_> = results.iter().map(|result| &*result.text).collect();
            format!("{:.300} ({} results: {:.300})", figures.join("; "), texts.len(), texts.join("; "))
        }
        Err(failure) => format!("{} at `{}`", failure.message, failure.line),
    }
}
