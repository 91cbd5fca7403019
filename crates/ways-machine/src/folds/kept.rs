//! What became of each row, for `explain`.

use ways_compile::Span;
use ways_compile::bytecode::Program;

use crate::keys::{Need, Policy, Slot};

pub struct Kept {
    /// Such as "`route`" or "the list of line 4".
    pub what: String,
    /// Whether it is a variable of the puzzle, which is then among [`crate::keys::Codec::variables`].
    pub is_variable: bool,
    pub is_whole: bool,
    /// The code that reads it or, if it is whole, the code that forced that.
    pub places: Vec<Span>,
}

fn describe(program: &Program, slot: Slot) -> Option<String> {
    Some(match (slot.name(program), slot.code(program)) {
        (Some(name), _) => format!("`{name}`"),
        (_, Some(code)) if code.module.is_some() => {
            format!("the list of line {}", slot.span(program)?.line())
        }
        (_, code) if slot.context() == 0 && code?.name.starts_with("_drain") => {
            "the items of a generator".to_owned()
        }
        _ if slot.context() == 0 => "the large pick".to_owned(),
        _ => return None,
    })
}

impl Policy {
    pub fn rows(&self, program: &Program) -> Vec<Kept> {
        let kept = |(family, &slot): (usize, &Slot)| {
            let (need, forced_at) = self.needs.get(&slot)?.clone();
            let what = match slot.container() {
                Some(container) => {
                    format!("each item of {}", describe(program, self.plan.families[container])?)
                }
                None => describe(program, slot)?,
            };
            let sites = self.plan.sites.iter().filter(|site| site.place.family == family);
            let mut places: Vec<Span> = match need {
                Need::All => forced_at.into_iter().collect(),
                Need::Folded => sites.filter_map(|site| site.at.clone()).collect(),
                _ => return None,
            };
            places.sort_by_key(Span::line);
            places.dedup_by_key(|place| place.line());
            let is_variable = slot.context() == 0 && slot.name(program).is_some();
            (!places.is_empty()).then_some(Kept { what, is_variable, is_whole: need == Need::All, places })
        };
        self.plan.families.iter().enumerate().filter_map(kept).collect()
    }
}
