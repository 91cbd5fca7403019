//! What a question has found before it ends.

use super::answer::Shown;
use super::query::Extreme;

/// What a question that has not ended has found. These are results of real ways, but not its answer.
#[derive(Clone, Debug)]
pub enum SoFar {
    /// Some of the different results, in the order in which they were found.
    Results(Vec<Shown>),
    Best(Extreme, Shown),
}

impl SoFar {
    pub fn results(&self) -> &[Shown] {
        match self {
            SoFar::Results(results) => results,
            SoFar::Best(_, best) => std::slice::from_ref(best),
        }
    }

    pub fn heading(&self) -> &'static str {
        match self {
            SoFar::Results(_) => "not final: there may be more results than these",
            SoFar::Best(Extreme::Least, _) => "not final: the least result so far",
            SoFar::Best(Extreme::Greatest, _) => "not final: the greatest result so far",
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub enum Sought {
    Results,
    /// With the item that is compared, if it is not the whole result.
    Best(Extreme, Option<i64>),
}

/// Each result under the bytes by which any thread can compare it.
pub type Findings = Vec<(Vec<u8>, Shown)>;

impl Sought {
    pub fn so_far(self, findings: &Findings) -> Option<SoFar> {
        let mut results = findings.iter().map(|(_, shown)| shown.clone());
        match self {
            Sought::Results => (!findings.is_empty()).then(|| SoFar::Results(results.collect())),
            Sought::Best(which, _) => results.next().map(|best| SoFar::Best(which, best)),
        }
    }
}
