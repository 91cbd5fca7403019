//! The answer to one question, and its words: the lines of standard output and the remark for standard error.

use ways_engine::{Count, Natural, Odds, Rational, Shown, Solutions};

pub const NO_WAY: &str = "none: no way exists";

pub enum Answer {
    Count(Count),
    Solutions(Solutions),
    /// The results of `min`, `max` or `sample`.
    Results(Vec<Shown>),
    Tally(Odds<Vec<(Shown, Rational)>>),
    Mean(Odds<Option<Rational>>),
    Explanation(Vec<String>),
    /// `list` has already written this many results.
    Listed(usize),
}

impl Answer {
    pub fn has_way(&self) -> bool {
        match self {
            Answer::Count(count) => *count != Count::Finite(Natural::ZERO),
            Answer::Solutions(Solutions { results, .. }) | Answer::Results(results) => !results.is_empty(),
            Answer::Tally(odds) => !odds.answer.is_empty(),
            Answer::Mean(odds) => odds.answer.is_some(),
            Answer::Explanation(_) => true,
            Answer::Listed(ways) => *ways > 0,
        }
    }

    /// Its lines, each after `prefix`.
    pub fn text(&self, prefix: &str) -> String {
        let mut out = String::new();
        let mut line = |text: &str| push_lines(&mut out, prefix, text);
        match self {
            Answer::Count(count) => line(&count_text(count)),
            Answer::Solutions(Solutions { results, .. }) | Answer::Results(results) => {
                results.iter().for_each(|result| line(&result.text));
            }
            Answer::Tally(odds) => {
                odds.answer.iter().for_each(|(result, weight)| line(&format!("{}\t{weight}", result.text)));
            }
            Answer::Mean(odds) => odds.answer.iter().for_each(|mean| line(&mean.to_string())),
            Answer::Explanation(sentences) => sentences.iter().for_each(|sentence| line(sentence)),
            Answer::Listed(_) => {}
        }
        out
    }

    pub fn remark(&self) -> Option<String> {
        self.caveat().or_else(|| match self {
            Answer::Count(_) => None,
            _ if !self.has_way() => Some(NO_WAY.to_owned()),
            Answer::Solutions(Solutions { results, .. }) => Some(match results.len() {
                1 => "unique: there is no other result".to_owned(),
                several => format!("{several} different results"),
            }),
            _ => None,
        })
    }

    /// The remarks without which the output would mislead. A sweep makes only these.
    pub fn caveat(&self) -> Option<String> {
        match self {
            Answer::Solutions(Solutions { results, has_more: true }) => {
                Some(format!("{} shown, and there are more: add `--all` or `--limit N`", results.len()))
            }
            Answer::Tally(Odds { survival: Some(survival), .. })
            | Answer::Mean(Odds { survival: Some(survival), .. })
                if self.has_way() && *survival < Rational::ONE =>
            {
                Some(format!(
                    "given that the run ends and every `require` holds, which has probability {survival}"
                ))
            }
            _ => None,
        }
    }
}

pub fn count_text(count: &Count) -> String {
    match count {
        Count::Finite(number) => number.to_string(),
        Count::Infinite => "infinite".to_owned(),
    }
}

/// Adds `text` and a line end. A result may have several lines, and each gets the prefix.
pub fn push_lines(out: &mut String, prefix: &str, text: &str) {
    if prefix.is_empty() {
        out.extend([text, "\n"]);
    } else {
        out.extend(text.split('\n').flat_map(|line| [prefix, line, "\n"]));
    }
}
