//! What a value holds, and the worst that using it could do.

use ways_compile::bytecode::Does;
use ways_runtime::classes::class;
use ways_runtime::library::Native;
use ways_runtime::library::{Methods, is_callable};
use ways_runtime::objects::DictFlavour;
use ways_runtime::{ExceptionType, Fault, Kind, Lock, Outcome, Value};

use crate::folds::Form;
use crate::machine::{Lead, Machine};

/// A set of facts about a value and all that it holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Traits(u8);

impl Traits {
    pub const NONE: Traits = Traits(0);
    pub const MUTABLE: Traits = Traits(1);
    /// Something mutable other than the value itself.
    pub const HOLDS_MUTABLE: Traits = Traits(2);
    /// Something mutable that is pinned, or frozen.
    pub const PINNED: Traits = Traits(4);
    pub const FROZEN: Traits = Traits(8);
    /// Something that is not plain data: a function, an iterator, a cell.
    pub const ACTIVE: Traits = Traits(16);
    /// A `defaultdict`.
    pub const GROWS_WHEN_READ: Traits = Traits(32);

    /// Whether it has any of these.
    #[inline]
    pub fn has(self, any: Traits) -> bool {
        self.0 & any.0 != 0
    }
}

impl std::ops::BitOr for Traits {
    type Output = Traits;

    fn bitor(self, other: Traits) -> Traits {
        Traits(self.0 | other.0)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Harm {
    None,
    /// It may change an object that existed before.
    Changes,
    /// It may pick, drop the run, raise an exception on purpose, or never end.
    Steers,
}

/// All but what is known to do less.
const STEERS: Does =
    Does::CALLS.union(Does::YIELDS).union(Does::CHANGES).union(Does::KEEPS_STATE).complement();

/// How many objects are looked at one by one before a search that copes with sharing and cycles.
const QUICK_LOOK: usize = 64;

impl From<Does> for Harm {
    fn from(does: Does) -> Harm {
        if does.intersects(STEERS) {
            Harm::Steers
        } else if does.intersects(Does::CHANGES | Does::KEEPS_STATE) {
            Harm::Changes
        } else {
            Harm::None
        }
    }
}

impl Machine<'_> {
    fn own_traits(&self, value: Value) -> Traits {
        use Kind::*;
        let (heap, kind) = (&self.heap, value.kind());
        let mut traits = match kind {
            Function | Method | Cell | Generator | Iterator | Module | Exception => Traits::ACTIVE,
            Native if self::Native::of(value).facts.may_change() => Traits::ACTIVE,
            Native if self::Native::of(value).facts.may_be_endless(Option::None) => Traits::ACTIVE,
            Folded if Form::Cursor.is(heap, value) || Form::Limit.is(heap, value) => Traits::ACTIVE,
            Class if heap.is_top_level_class(value) && self.is_active_class(value) => Traits::ACTIVE,
            Folded if Form::Count.is(heap, value) => return Traits::NONE,
            Dict if heap.dict_flavour(value) == DictFlavour::Default => Traits::GROWS_WHEN_READ,
            _ => Traits::NONE,
        };
        if value.is_object() && kind.is_mutable() {
            traits = traits | Traits::MUTABLE;
            if heap.has_lock(value, Lock::Pinned) {
                traits = traits | Traits::PINNED;
            } else if heap.is_fixed(value) {
                traits = traits | Traits::FROZEN;
            }
        }
        traits
    }

    /// Whether its objects cannot count as plain data: an operation on one, or a call of the class, may do harm, or one of
    /// its methods could be taken for the library's.
    fn is_active_class(&self, class: Value) -> bool {
        let (heap, state) = (&self.heap, &self.forgetting);
        if heap.field(class, class::MEMBERS) == Value::NONE {
            return false;
        } else if state.is_judging.get() {
            return true;
        } else if let Some(&(_, known)) = state.active_classes.borrow().iter().find(|it| it.0 == class) {
            return known;
        }
        state.is_judging.set(true);
        let is_active =
            !self.values_end(&[class]) || self.harm_of_all(vec![Lead::Value(class)]) != Harm::None;
        state.is_judging.set(false);
        state.active_classes.borrow_mut().push((class, is_active));
        is_active
    }

    /// Whether an attribute of its objects that can be called has the name of one of the library's methods.
    fn is_like_library(&self, class: Value) -> bool {
        let heap = &self.heap;
        let is_like = |(name, member): (Value, Value)| {
            (member.is(Kind::Method) || is_callable(heap, member))
                && Methods::named(heap.text(&name)).all().next().is_some()
        };
        heap.ancestry(class).flat_map(|class| heap.own_members(class)).any(is_like)
    }

    #[inline]
    pub(crate) fn traits(&self, value: Value) -> Traits {
        if value.is_small() || value.is_short_str() { Traits::NONE } else { self.object_traits(value) }
    }

    /// Whether the value is or holds anything but plain data.
    pub(crate) fn is_active(&self, value: Value) -> bool {
        self.traits(value).has(Traits::ACTIVE)
    }

    /// Refuses a result that holds something which is equal only to itself, and so to no other run's.
    #[inline]
    pub fn check_comparable(&self, result: Value) -> Outcome<()> {
        if !self.traits(result).has(Traits::ACTIVE) {
            return Ok(());
        }
        let kinds = self.heap.reachable(&[result], |it| !it.is(Kind::Class)).into_iter().map(Value::kind);
        let refusal = |kind| match kind {
            Kind::Iterator | Kind::Generator => Some(("an iterator", "put `list(...)` around it")),
            Kind::Cell => Some(("a function that captures variables", "return the variables")),
            Kind::Exception => Some(("an exception", "put `str(...)` around it")),
            _ => None,
        };
        kinds.filter_map(refusal).next().map_or(Ok(()), |(what, help)| {
            let message = format!("the results cannot be compared, since they hold {what}");
            Err(Fault::refuse(ExceptionType::TypeError, message).help(help))
        })
    }

    fn object_traits(&self, value: Value) -> Traits {
        let with_inner = |inner: Traits| {
            self.own_traits(value)
                | inner
                | if inner.has(Traits::MUTABLE) { Traits::HOLDS_MUTABLE } else { Traits::NONE }
        };
        if let Some(inner) = self.glance_inside(value, &mut { QUICK_LOOK }) {
            return with_inner(inner);
        }
        let search = || {
            let objects = self.heap.reachable(&[value], |_| true);
            let inside = objects.iter().flat_map(|&object| self.heap.children(object));
            (with_inner(inside.fold(Traits::NONE, |all, &child| all | self.own_traits(child))), objects.len())
        };
        if !self.is_constant(value) || self.forgetting.is_judging.get() {
            let (traits, objects) = search();
            self.forgetting.searched.update(|so_far| so_far + objects.saturating_sub(QUICK_LOOK) as u64);
            return traits;
        }
        let known = self.forgetting.traits.borrow().get(&value).copied();
        known.unwrap_or_else(|| {
            let traits = search().0;
            self.forgetting.traits.borrow_mut().insert(value, traits);
            traits
        })
    }

    /// The work that has gone into looking through large containers since the last call.
    #[inline]
    pub fn take_searched(&mut self) -> u64 {
        self.forgetting.searched.take()
    }

    fn glance_inside(&self, value: Value, budget: &mut usize) -> Option<Traits> {
        let children = self.heap.children(value);
        *budget = budget.checked_sub(children.len())?;
        children.iter().filter(|child| !child.is_small()).try_fold(Traits::NONE, |all, &child| {
            Some(all | self.own_traits(child) | self.glance_inside(child, budget)?)
        })
    }

    /// Whether the value, with all that it holds, stays as and where it is for the whole walk.
    pub(crate) fn is_constant(&self, value: Value) -> bool {
        !value.is_object()
            || value.is_in_shared_space()
            || self.heap.has_lock(value, Lock::Pinned)
            || self.caches.is_top_level(value)
    }

    #[inline]
    pub(crate) fn harm(&self, value: Value) -> Harm {
        if !self.traits(value).has(Traits::ACTIVE | Traits::GROWS_WHEN_READ) {
            return Harm::None;
        } else if let Some(&known) = self.forgetting.harms.borrow().get(&value) {
            return known;
        }
        let harm =
            if self.values_end(&[value]) { self.harm_of_all(vec![Lead::Value(value)]) } else { Harm::Steers };
        if self.is_constant(value) {
            self.forgetting.harms.borrow_mut().insert(value, harm);
        }
        harm
    }

    /// The worst that these, and all that they can reach, could do.
    pub(crate) fn harm_of_all(&self, leads: Vec<Lead>) -> Harm {
        let look_inside = |value: Value, waiting: &mut Vec<Lead>| {
            waiting.extend(self.heap.children(value).iter().copied().map(Lead::Value));
            let has_state = self.own_traits(value).has(Traits::GROWS_WHEN_READ)
                || value.is(Kind::Folded) && self.own_traits(value).has(Traits::ACTIVE)
                // So that no active object gets among the forgotten values.
                || value.is(Kind::Class) && self.is_like_library(value)
|| value.is(Kind::Class) && !self.heap.is_top_level_class(value) && self.heap.own_members(value).next().is_some()
                || self.memo_of(value).is_some() && !self.is_steady(value);
            if has_state { Does::KEEPS_STATE } else { Does::empty() }
        };
        self.effects_of(leads, STEERS, look_inside).into()
    }
}
