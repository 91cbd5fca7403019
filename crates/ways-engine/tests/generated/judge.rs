//! Holds every method to what brute force answers.

use std::collections::HashSet;
use ways_engine::Compiling;

use ways_engine::Method;

use crate::answers::{Answer, Asker, Failure, Outcome, Question, item_spelling, spelling};
use crate::shards;

/// The methods on trial. `None` is the engine's own pick.
const METHODS: &[Option<Method>] = &[Some(Method::Brute), Some(Method::Walk), Some(Method::Search), None];

const EXPLAIN_STRIDE: usize = 7;

/// Marks a line that steers and that no `require` follows, so that the contract excuses no missed error in it.
const LAST_CLUE: &str = "# the last clue";

/// What kind of puzzle it was, such as "no error", and which methods and techniques took it.
pub type Traits = Vec<String>;

/// The first line of a failure says what kind it is.
pub fn judge(source: &str, asker: &mut Asker, questions: &[Question]) -> Result<Traits, String> {
    let truths = asker.by(Some(Method::Brute), 1).ask_all(questions);
    let ways = asker.ask(Question::List);
    let real = ways.as_ref().ok().map(|ways| ways.results.iter().map(spelling).collect());
    let mut traits = Traits::new();
    traits.extend(ways.is_ok().then(|| "no error".to_owned()));
    traits.extend(ways.as_ref().is_ok_and(|ways| ways.results.len() > 1).then(|| "several ways".to_owned()));
    let is_right = |question, truth: &Outcome, outcome: &Outcome| {
        agrees(question, truth, outcome, real.as_ref(), source.contains("up_to"))
            || truth.is_err() && outcome.as_ref().is_err_and(|it| occurs(source, question, it.kind))
    };
    let methods = on_trial();
    for &method in &methods {
        let alone = (method != Some(Method::Brute)).then(|| asker.by(method, 1).ask_all(questions));
        let (alone, together) = (alone.as_ref().unwrap_or(&truths), asker.by(method, 2).ask_all(questions));
        for (index, &question) in questions.iter().enumerate() {
            let (truth, alone, together) = (&truths[index], &alone[index], &together[index]);
            let heading = format!("{question:?} with the method {method:?}");
            let is_skipped = method.is_some() && declines(alone);
            let is_right = |outcome| is_right(question, truth, outcome);
            // Whether an error that may be passed by is met depends on which method wins the race.
            let is_excused = || method.is_none() && truth.is_err() && alone.is_ok() != together.is_ok();
            if !is_skipped && !is_right(alone) {
                return Err(difference(&heading, alone, truth));
            } else if alone != together && !(is_excused() && is_right(together)) {
                return Err(format!("{heading}, by threads\n 1: {}\n 2: {}", brief(alone), brief(together)));
            }
        }
        if method.is_none() {
            // As in a browser. One question is enough over many puzzles.
            let index = source.len() % questions.len();
            let (question, truth) = (questions[index], &truths[index]);
            let outcome = asker.by(None, 1).with_threads(false).ask(question);
            asker.with_threads(true);
            if !is_right(question, truth, &outcome) {
                return Err(difference(&format!("{question:?} without threads"), &outcome, truth));
            }
        }
        traits.extend(method.filter(|_| !alone.iter().all(declines)).map(|method| format!("{method:?}")));
    }
    // Many of the search's techniques only count or weigh, so every puzzle is put to those.
    if methods.contains(&Some(Method::Search)) {
        let mut by_brute_force = |question| {
            let known = questions.iter().position(|&it| it == question).map(|index| truths[index].clone());
            (question, known.unwrap_or_else(|| asker.by(Some(Method::Brute), 1).ask(question)))
        };
        let counted = Some(by_brute_force(Question::Count)).filter(|(_, truth)| truth.is_ok());
        let (question, truth) = counted.unwrap_or_else(|| by_brute_force(Question::Mean));
        let outcome = asker.by(Some(Method::Search), 1).ask(question);
        if !declines(&outcome) && !is_right(question, &truth, &outcome) {
            return Err(difference(&format!("{question:?} by the search"), &outcome, &truth));
        }
    }
    // One method for each puzzle, which is enough over many puzzles.
    let method = methods[source.len() % methods.len()];
    if ways.is_ok() && !source.contains("decide(") && shards::add_up(asker, method, questions, &truths)? {
        traits.push("shards".to_owned());
    }
    traits.extend(ways_math::trial::take_reached().into_iter().map(str::to_owned));
    // Its words have no judge, but it must not panic.
    if source.len().is_multiple_of(EXPLAIN_STRIDE) {
        asker.by(method, 1).explain();
    }
    Ok(traits)
}

/// Machine code must change nothing at all: no answer, no order and no error.
pub fn judge_compiled(asker: &mut Asker, questions: &[Question]) -> Result<Traits, String> {
    for (&method, &question) in METHODS.iter().zip(questions.iter().cycle()) {
        let [plain, compiled] = [Compiling::Never, Compiling::AtOnce]
            .map(|when| asker.by(method, 1).compiling(when).ask(question));
        if plain != compiled {
            return Err(format!(
                "{question:?} with the method {method:?}, compiled\n gives {}\n plain {}",
                brief(&compiled),
                brief(&plain)
            ));
        }
    }
    Ok(ways_math::trial::take_reached()
        .into_iter()
        .filter(|it| it.contains("code") || it.contains("compiled"))
        .map(str::to_owned)
        .collect())
}

fn on_trial() -> Vec<Option<Method>> {
    let only = std::env::var("WAYS_METHOD").map(|name| name.parse().expect("WAYS_METHOD names a method"));
    only.map_or(METHODS.to_vec(), |method| vec![Some(method)])
}

pub fn declines(outcome: &Outcome) -> bool {
    outcome.as_ref().is_err_and(|Failure { message, .. }| {
        message.contains("does not apply") && !message.contains("bug in ways")
    })
}

/// Whether brute force meets this kind of error, once the runs that raise another are dropped. A method need not
/// meet the same error first.
fn occurs(source: &str, question: Question, kind: &str) -> bool {
    let handlers = format!("except {kind}:\n        raise\n    except Exception:\n        require(False)");
    let unmarked = source.replace("@puzzle\n", "");
    let twin = format!("{unmarked}\n@puzzle\ndef twin():\n    try:\n        return p()\n    {handlers}\n");
    Asker::new(&twin, Default::default()).is_ok_and(|mut twin| {
        let outcomes = twin.by(Some(Method::Brute), 1).ask_all(&[question, Question::List]);
        outcomes.iter().any(|outcome| outcome.as_ref().is_err_and(|failure| failure.kind == kind))
    })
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
        // One result may have no items, and another too few.
        (Err(_), Err(failure)) if matches!(question, Question::ExtremeBy(..)) && real.is_some() => {
            return matches!(failure.kind, "TypeError" | "IndexError");
        }
        // A puzzle with chance has no count, which a method may say before or after it meets an error.
        (Err(truth), Err(failure)) => {
            return truth.kind == failure.kind
                || [truth, failure].iter().any(|it| it.message.contains("has no count"));
        }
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

fn difference(heading: &str, outcome: &Outcome, truth: &Outcome) -> String {
    format!("{heading}\n gives {}\n brute {}", brief(outcome), brief(truth))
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
