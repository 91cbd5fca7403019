//! What the walk has learnt about folding: which rows there are, and who reads them.

use hashbrown::HashMap;
use smallvec::SmallVec;
use ways_compile::Span;
use ways_compile::bytecode::{CodeId, Pc, Program};

use super::parts::Manner;
use super::pools::{Part, Pools, Stage};
use super::regions::Region;
use crate::keys::{Context, Lesson, Need, Policy, Slot};
use crate::{Halt, StepError};

/// Each lesson costs a fresh start. A puzzle that needs more of anything than this is better walked as it is.
const MOST_LESSONS: usize = 400;
const MOST_SITES: usize = 120;
const MOST_RAISES: u8 = 5;
/// With how many different inputs one loop, or one call, may be run side by side.
const MOST_FOR_A_LOOP: usize = 12;
const MOST_FOR_A_CALL: usize = 40;
/// A count of the run's own with a higher cap gains less than it costs, since recipes know no caps.
const HIGHEST_OWN_CAP: i32 = 256;

/// Where a row is asked for: its family, and the instructions that are under way.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Place {
    pub family: usize,
    pub frames: SmallVec<[(CodeId, Pc); 4]>,
}

/// What a reader must know of its row besides the next item.
#[derive(Clone, Debug, Default)]
pub(super) struct Sight {
    /// How many of the newest items, and of the first.
    pub window: usize,
    pub firsts: usize,
    /// Whether it reads `row[:i]`.
    pub has_prefix: bool,
    /// Whether its loop ends near the row's end, wherever that is.
    pub has_limit: bool,
    /// The inputs of the calls on the whole row whose answers it is given.
    pub extras: Vec<Box<[u8]>>,
    /// What it goes through of a pool whose order is lost, and whether it asks how many items show each face.
    pub scrambled: Option<Part>,
    pub looks_up: bool,
}

#[derive(Clone, Debug)]
pub(super) struct Site {
    pub place: Place,
    pub at: Option<Span>,
    /// The code that could be its reader, the best first. Empty for a call, or if none has worked.
    pub regions: Vec<Region>,
    /// Whether the row is read by position.
    pub is_indexed: bool,
    pub is_call: bool,
    pub sight: Sight,
    /// One for each reader.
    pub inputs: Vec<Box<[u8]>>,
    /// Where the loop of its first reader stops.
    pub first_stop: Option<i64>,
    pub may_be_guessed: bool,
    /// The small numbers that its first reader was given and never changes, by register, and those that others differ in.
    pub numbers: Vec<(usize, i64)>,
    pub varying: Vec<usize>,
    /// The register for which its strands' common reader has a blank.
    pub blank: Option<usize>,
}

#[derive(Debug)]
pub enum FoldLesson {
    /// The values in this slot keep growing.
    Grows(Slot, Need),
    /// The states may never run out, so the run's own counts are worth capping.
    Caps,
    /// The huge picks are to be made in this manner.
    Parts(Manner),
    /// These pools are to be dealt in these ways.
    Pools(Vec<(Slot, Stage)>),
    /// All these are needed whole.
    Keeps(Vec<Slot>),
    /// Folding does not pay, or cannot go on.
    Unfold,
    /// The guessed site cannot be served by strands.
    NoGuess,
    /// This walk cannot carry a total that the run then looks at.
    NoLateTotal,
    /// These make many states, and may do better beside them. The last goes first.
    Sums(Vec<Slot>),
    Reader(ReaderLesson),
}

#[derive(Debug)]
pub struct ReaderLesson(pub(super) Amendment);

#[derive(Debug)]
pub(super) enum Amendment {
    NewSite(Box<Site>),
    NewInput {
        site: usize,
        input: Box<[u8]>,
        stop: Option<i64>,
        numbers: Vec<(usize, i64)>,
    },
    Sees(usize, Sight),
    /// This site's present region will not do.
    Retreat(usize),
    /// The row so far is to be folded for this site's readers.
    Prefix(usize),
}

impl From<FoldLesson> for Halt {
    #[cold]
    fn from(lesson: FoldLesson) -> Halt {
        Lesson::Fold(lesson).into()
    }
}

impl From<Amendment> for StepError {
    #[cold]
    fn from(amendment: Amendment) -> StepError {
        Halt::from(FoldLesson::Reader(ReaderLesson(amendment))).into()
    }
}

#[derive(Clone, Default)]
pub(crate) struct Plan {
    /// The slots whose values were ever folded. All rows that start in one slot have the same readers.
    pub families: Vec<Slot>,
    pub(super) sites: Vec<Site>,
    pub(super) manner: Manner,
    pub(super) manners_tried: Vec<Manner>,
    /// Whether the question can be walked strand by strand, and the site for which it is.
    pub(crate) may_guess: bool,
    pub(super) guessed: Option<usize>,
    pub(crate) late: Option<Slot>,
    pub(super) were_late: Vec<Slot>,
    /// The sums that have yet to be tried in ranges, once the walk has named some, and the last that was.
    pub(crate) sums: Option<Vec<Slot>>,
    pub(crate) in_ranges: Option<Slot>,
    pub(super) pools: Pools,
    raises: HashMap<Slot, u8>,
    caps_own_counts: bool,
    is_active: bool,
    is_off: bool,
    has_given_up_parts: bool,
    lessons: usize,
}

pub(super) fn context_of(site: usize) -> Context {
    site as Context + 1
}

impl Plan {
    /// Whether a run may hold a folded value.
    #[inline]
    pub fn is_active(&self) -> bool {
        self.is_active
    }

    pub(super) fn may_fold(&self, slot: Slot) -> bool {
        !self.is_off && !self.families.contains(&slot)
    }

    pub(super) fn may_pool(&self) -> bool {
        self.may_guess && !self.is_off
    }

    pub(super) fn caps_own_counts(&self) -> bool {
        self.caps_own_counts
    }

    pub(super) fn family_of(&self, slot: Slot) -> usize {
        self.families.iter().position(|&family| family == slot).expect("a folded slot has a family")
    }

    /// Says whether the slot's values may be folded, which is tried only once.
    pub fn add_family(&mut self, slot: Slot) -> bool {
        let may_fold = self.may_fold(slot);
        self.families.extend(may_fold.then_some(slot));
        may_fold
    }

    pub fn allows_cap(&mut self, slot: Slot, cap: i32) -> bool {
        let is_worth_it = slot.context() != 0 || self.caps_own_counts && cap <= HIGHEST_OWN_CAP;
        let raises = self.raises.entry(slot).or_default();
        *raises += 1;
        is_worth_it && !self.is_off && *raises <= MOST_RAISES
    }

    pub fn forget_inputs(&mut self) {
        for site in &mut self.sites {
            site.inputs.clear();
            site.sight.extras.clear();
        }
    }
}

impl Policy {
    pub(crate) fn without_folds(demand: crate::keys::Demand) -> Policy {
        let mut policy = Policy::new(demand);
        policy.plan.is_off = true;
        policy
    }

    pub fn manner(&self) -> Manner {
        self.plan.manner.with_pools(self.has_pools())
    }

    pub fn has_folds(&self) -> bool {
        self.plan.is_active || self.plan.manner.is_in_parts()
    }

    pub fn may_try_parts(&self) -> bool {
        self.plan.manners_tried.is_empty() && !self.plan.is_off
    }

    /// Whether huge picks were made in parts, and that did not help.
    pub fn has_given_up_parts(&self) -> bool {
        self.plan.has_given_up_parts
    }

    pub fn may_try_caps(&self) -> bool {
        !self.plan.caps_own_counts && !self.plan.is_off
    }

    /// A reader keeps the prelude's variables whole, but for the few that gather a result.
    #[inline]
    pub(crate) fn need_in(&self, program: &Program, slot: Slot) -> Need {
        let is_whole = slot.context() != 0
            && slot.is_in_prelude(program)
            && !matches!(slot.name_in_prelude(program), Some("total" | "folded" | "start" | "best"));
        if is_whole { Need::All } else { self.need(slot) }
    }

    /// Whether the readers that run this function of the prelude have only running totals that no clue reads.
    pub(super) fn carries_for(&self, program: &Program, function: &str) -> bool {
        let is_its = |slot: &Slot| {
            slot.is_in_prelude(program) && slot.code(program).is_some_and(|code| code.name == function)
        };
        self.needs
            .iter()
            .all(|(slot, (need, _))| *need != Need::All && self.plan.late != Some(*slot) || !is_its(slot))
    }

    /// Call this after any change to the needs.
    pub(crate) fn note_needs(&mut self) {
        self.mind_pools();
        let is_folded = |(slot, (need, _)): (&Slot, &(Need, _))| {
            slot.context() == 0 && (need.converts() || need.cap().is_some())
        };
        self.plan.is_active = self.needs.iter().any(is_folded);
        // A number that is needed whole is quicker picked at once.
        let is_whole = |&slot: &Slot| slot.context() == 0 && self.need(slot) == Need::All;
        if self.plan.manner.is_in_parts() && !self.plan.is_active && self.plan.families.iter().any(is_whole) {
            (self.plan.manner, self.plan.has_given_up_parts) = (Manner::AT_ONCE, true);
        }
    }

    fn keep_whole(&mut self, site: usize) {
        let Site { place, at, .. } = &self.plan.sites[site];
        self.needs.insert(self.plan.families[place.family], (Need::All, at.clone()));
    }

    /// Gives up all folds for good, and says whether there were any.
    pub(crate) fn unfold(&mut self) -> bool {
        self.keep_late_total();
        let plan = &mut self.plan;
        plan.has_given_up_parts |= plan.manner.is_in_parts();
        (plan.manner, plan.guessed) = (Manner::AT_ONCE, None);
        for (need, _) in self.needs.values_mut().filter(|(need, _)| need.converts() || need.cap().is_some()) {
            *need = Need::All;
        }
        !std::mem::replace(&mut plan.is_off, true)
    }

    /// Says whether the lesson was new.
    pub(crate) fn learn_fold(&mut self, lesson: FoldLesson) -> bool {
        self.plan.lessons += 1;
        match lesson {
            FoldLesson::NoLateTotal => self.keep_late_total(),
            FoldLesson::Sums(slots) => self.plan.sums = Some(slots),
            _ if self.plan.lessons > MOST_LESSONS || self.plan.sites.len() == MOST_SITES => {
                return self.unfold();
            }
            FoldLesson::Pools(changes) => self.restage(&changes),
            FoldLesson::Keeps(slots) => {
                self.needs.extend(slots.into_iter().map(|slot| (slot, (Need::All, None))))
            }
            FoldLesson::Unfold => return self.unfold(),
            FoldLesson::Grows(slot, need) => {
                let at = self.needs.get(&slot).and_then(|(_, at)| at.clone());
                self.plan.add_family(slot);
                if need == Need::Rows {
                    let items = Slot::item(self.plan.family_of(slot), 0);
                    self.plan.add_family(items);
                    self.needs.insert(items, (Need::Folded, at.clone()));
                }
                self.needs.insert(slot, (need, at));
            }
            FoldLesson::Caps => {
                // They were learnt without caps, and are learnt again.
                let families = &self.plan.families;
                self.needs.retain(|slot, (need, _)| {
                    *need != Need::All || slot.context() != 0 || families.contains(slot)
                });
                self.plan.raises.retain(|slot, _| slot.context() != 0);
                self.plan.caps_own_counts = true;
            }
            // Those parts may drop a run, which a game would take for the puzzle's own `require`.
            FoldLesson::Parts(manner) if self.is_for_game() && manner.is_from_end() => return self.unfold(),
            FoldLesson::Parts(manner) => {
                self.plan.manner = manner;
                self.plan.manners_tried.push(manner);
                self.plan.forget_inputs();
            }
            FoldLesson::NoGuess => self.guess_less(),
            FoldLesson::Reader(ReaderLesson(amendment)) => self.amend(amendment),
        }
        true
    }

    fn amend(&mut self, amendment: Amendment) {
        match amendment {
            Amendment::NewSite(site) => self.plan.sites.push(*site),
            Amendment::NewInput { site: index, input, stop, numbers } => {
                let site = &mut self.plan.sites[index];
                if self.plan.guessed == Some(index) {
                    // It is the input with the blank, of which there can be only one.
                    return if site.inputs.is_empty() { site.inputs.push(input) } else { self.guess_less() };
                } else if site.inputs.is_empty() {
                    (site.first_stop, site.numbers, site.varying) = (stop, numbers, Vec::new());
                } else {
                    let differing =
                        numbers.iter().filter(|number| !site.numbers.contains(number)).map(|&(reg, _)| reg);
                    site.varying = differing
                        .chain(site.varying.iter().copied())
                        .collect::<std::collections::BTreeSet<_>>()
                        .into_iter()
                        .collect();
                }
                if site.is_indexed && !site.sight.has_limit && stop != site.first_stop {
                    (site.sight.has_limit, site.inputs) = (true, Vec::new());
                    return;
                }
                // The answers of a call multiply the states. The loops of most puzzles differ only in where they stop.
                let (has_room, is_dear) = (
                    site.inputs.len() < if site.is_call { MOST_FOR_A_CALL } else { MOST_FOR_A_LOOP },
                    site.is_call && !site.inputs.is_empty(),
                );
                if (is_dear || !has_room) && self.guess_at(index) {
                } else if has_room {
                    self.plan.sites[index].inputs.push(input);
                } else {
                    self.keep_whole(index);
                }
            }
            Amendment::Sees(site, sight) => {
                let site = &mut self.plan.sites[site];
                if sight.extras.len() != site.sight.extras.len() {
                    site.inputs.clear();
                }
                site.sight = sight;
            }
            Amendment::Retreat(index) if self.plan.guessed == Some(index) && self.has_blank() => {
                self.guess_less()
            }
            Amendment::Retreat(index) => {
                self.plan.guessed = self.plan.guessed.filter(|&guessed| guessed != index);
                let site = &mut self.plan.sites[index];
                site.regions.drain(..site.regions.len().min(1));
                (site.sight, site.inputs) = Default::default();
                if site.regions.is_empty() && !site.is_indexed {
                    self.keep_whole(index);
                }
            }
            Amendment::Prefix(site) => {
                let slot = Slot::prefix(context_of(site));
                if self.plan.add_family(slot) {
                    self.needs.insert(slot, (Need::Folded, None));
                }
                self.plan.sites[site].sight.has_prefix = true;
            }
        }
    }
}
