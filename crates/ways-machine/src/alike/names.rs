//! Keeps names right where values are compared with each other.
//!
//! Two names of one block are equal just when their words are. A name and a real member of its block must never meet: the
//! member is singled out or, if a container holds all the members alike, they become names there too.

use hashbrown::HashMap;
use smallvec::SmallVec;
use ways_math::trial;
use ways_runtime::classes::{Nature, class};
use ways_runtime::{Kind, Value, iterate, library};

use super::plan::{AlikeLesson, Atom, Family};
use super::tokens::{Blame, Name, Order, Spelling, is_row, noted_order};
use super::{Checked, Verdict};
use crate::Machine;

/// The fields that lead to a place inside a value, as a [`Family`] if there is at most one. Only what is in the same
/// place is ever compared, and two places that get the same number only cost a lesson.
type Path = u64;

fn inside(path: Path, field: usize) -> Path {
    path.wrapping_mul(1 << 20 | 7).wrapping_add(field as u64 + 1)
}

const ANY_MEMBER: usize = 1 << 18;

/// A real member of a block may be compared with one of its names.
pub(super) struct Clash {
    block: usize,
    path: Path,
    /// Whether it is the first of the two sides that has it.
    is_left: bool,
    /// For each member, whether it is there.
    members: Vec<bool>,
}

type Blocks = SmallVec<[(Path, usize); 4]>;

impl Machine<'_> {
    /// Visits what a value holds in the end, and the value itself if it holds nothing.
    fn each_leaf(
        &self,
        value: Value,
        path: Path,
        depth: usize,
        each: &mut impl FnMut(Path, Value),
    ) -> Checked {
        let heap = &self.heap;
        let mut down = |item, field| self.each_leaf(item, inside(path, field), depth + 1, each);
        match value.kind() {
            _ if depth > 32 => Err(self.give_up()),
            Kind::List | Kind::Tuple if let Some(blame) = noted_order(heap, value).blame() => {
                Err(self.order_matters(blame))
            }
            _ if is_row(value) && !heap.has_nature(value, Nature::OWN_EQUALITY) => {
                heap.items(value).iter().enumerate().try_for_each(|(at, &item)| down(item, at))
            }
            Kind::Set | Kind::FrozenSet | Kind::Dict => heap
                .table_entries(value)
                .try_for_each(|(key, item)| down(key, ANY_MEMBER).and_then(|()| down(item, ANY_MEMBER + 1))),
            // These compare what they hold in ways of their own.
            Kind::View | Kind::Slice | Kind::Method => Err(self.give_up()),
            _ if heap.has_nature(value, Nature::OWN_EQUALITY | Nature::PROXY | Nature::DECIMAL) => {
                Err(self.give_up())
            }
            Kind::Complex | Kind::Array if heap.as_complex(value).is_none_or(|z| z.im == 0.0) => {
                Err(self.give_up())
            }
            Kind::Instance | Kind::Struct if heap.has_nature(value, Nature::EQUAL_BY_FIELDS) => heap
                .listed_fields(value, class::COMPARED)?
                .into_iter()
                .enumerate()
                .try_for_each(|(at, item)| down(item, at)),
            _ => {
                each(path, value);
                Ok(())
            }
        }
    }

    fn blocks_in(&self, values: &[Value]) -> Checked<Blocks> {
        let mut blocks = Blocks::new();
        for &value in values.iter().filter(|&&value| !value.is_object() || !self.heap.is_fixed(value)) {
            self.each_leaf(value, 0, 0, &mut |path, leaf| {
                let new =
                    Name::of(leaf).map(|name| (path, name.block)).filter(|found| !blocks.contains(found));
                blocks.extend(new);
            })?;
        }
        Ok(blocks)
    }

    /// Makes sure that each of these may be compared with each of those. No card may be among them.
    pub(super) fn clash_between(&mut self, left: &[Value], right: &[Value]) -> Checked<Option<Clash>> {
        self.work += (left.len() + right.len()) as u64 / 4;
        let ([lefts, rights], blocks) =
            ([self.blocks_in(left)?, self.blocks_in(right)?], &self.alike_plan().blocks);
        for (one, other) in
            lefts.iter().flat_map(|a| rights.iter().filter(|b| a.0 == b.0).map(|b| (a.1, b.1)))
        {
            if one == other && !blocks[one].is_compared {
                return Err(AlikeLesson::Compared(one).into());
            } else if blocks[one].family != blocks[other].family
                && blocks[one].members.iter().any(|atom| blocks[other].positions.contains_key(atom))
            {
                return Err(AlikeLesson::Dissolve(one).into());
            }
        }
        for (named, values, is_left) in [(&rights, left, true), (&lefts, right, false)] {
            for &(path, block) in named {
                let mut members = Vec::new();
                let mut note = |at: Path, leaf: Value| {
                    let atom = (at == path).then(|| Atom::equal_to(&self.heap, leaf)).flatten();
                    if let Some(&position) = atom.and_then(|atom| blocks[block].positions.get(&atom)) {
                        members.resize(blocks[block].members.len(), false);
                        members[position] = true;
                    }
                };
                values.iter().try_for_each(|&value| self.each_leaf(value, 0, 0, &mut note))?;
                if !members.is_empty() {
                    return Ok(Some(Clash { block, path, is_left, members }));
                }
            }
        }
        Ok(None)
    }

    /// The rule for an instruction that compares each of `left` with each of `right`. With each side comes the operand that
    /// they are the items or the keys of, if one is.
    pub(super) fn check_meeting(&mut self, left: Side<'_>, right: Side<'_>) -> Checked<Verdict> {
        let Some(clash) = self.clash_between(left.values, right.values)? else { return Ok(Verdict::Perform) };
        let (real, named) = if clash.is_left { (left, right) } else { (right, left) };
        let is_pure = self.is_pure();
        if is_pure
            && named.holder.is_none()
            && named.values.len() == 1
            && self.findings(real.values)?.are_none()
        {
            let regs = Vec::from_iter(
                self.operands().into_iter().filter(|it| it.1 == named.values[0]).map(|it| it.0),
            );
            if !regs.is_empty() && !self.findings(named.values)?.is_name_buried {
                return self.try_all_members(&regs);
            }
        }
        if let Some(verdict) =
            real.holder.map(|holder| self.rename(holder, &clash, is_pure)).transpose()?.flatten()
        {
            return Ok(verdict);
        }
        let alone =
            clash.members.iter().enumerate().map(|(position, &is_met)| if is_met { position + 1 } else { 0 });
        Err(AlikeLesson::Split(clash.block, alone.collect()).into())
    }

    /// Puts names for the members that a container holds. `None` if it cannot have them.
    fn rename(&mut self, holder: Value, clash: &Clash, is_pure: bool) -> Checked<Option<Verdict>> {
        let (block, family) = (clash.block, Family::try_from(clash.path).unwrap_or(Family::MAX));
        let (items, values): (Vec<Value>, Vec<Value>) = match holder.kind() {
            Kind::Set | Kind::FrozenSet | Kind::Dict => self.heap.table_entries(holder).unzip(),
            Kind::List if !matches!(self.order_of(holder), Order::ByName(_)) => {
                self.heap.items(holder).iter().map(|&item| (item, Value::NONE)).unzip()
            }
            _ => return Ok(None),
        };
        // The fields of a record start one later than its items.
        let family = family.saturating_add(usize::from(
            family > 0 && items.iter().all(|item| item.is(Kind::Record) || item.is(Kind::Struct)),
        ));
        let colours =
            self.colours(&items, &Vec::from_iter(values.iter().map(|&it| self.spelling(it))), family);
        let known = &self.alike_plan().blocks[block];
        if !known.members.iter().any(|atom| colours.contains_key(atom)) {
            return Ok(None);
        }
        self.check_one_colour(block, &colours)?;
        if !known.is_compared {
            return Err(AlikeLesson::Compared(block).into());
        }
        let mut named = items.clone();
        for item in &mut named {
            let position = self
                .atom_at(*item, family)
                .and_then(|atom| self.alike_plan().blocks[block].positions.get(&atom).copied());
            *item =
                position.map_or(*item, |index| self.with_at(*item, family, Name { block, index }.value()));
        }
        trial::reach("a container whose members become names");
        if holder.is(Kind::FrozenSet) || holder.is(Kind::Set) && self.heap.is_fixed(holder) && is_pure {
            return self.on_renamed_copy(holder, &named, is_pure);
        } else if is_pure && self.heap.is_outside(holder) {
            return Ok(None);
        }
        self.heap.check_writable(holder)?;
        if holder.is(Kind::List) {
            named.into_iter().enumerate().try_for_each(|(at, item)| self.heap.list_set(holder, at, item))?;
        } else {
            let clear = library::find(if holder.is(Kind::Set) { "set" } else { "dict" }, "clear");
            self.call_without_frame(clear.expect("it is in the library"), &[holder], &[])?;
            named
                .into_iter()
                .zip(values)
                .try_for_each(|(key, value)| self.heap.table_set(holder, key, value))?;
        }
        self.set_order(holder, Order::Lost(Blame::Block(block)));
        Ok(Some(Verdict::Stepped(None)))
    }

    /// Carries the instruction out on a copy of a set that cannot change.
    fn on_renamed_copy(&mut self, set: Value, named: &[Value], is_pure: bool) -> Checked<Option<Verdict>> {
        let (operands, copy) = (self.operands(), self.heap.set_of(set.kind(), named)?);
        let mut others = Vec::new();
        for &(_, other) in
            operands.iter().filter(|it| it.1 != set && matches!(it.1.kind(), Kind::Set | Kind::FrozenSet))
        {
            others.extend(iterate::collect(&mut self.heap, other)?);
        }
        let swaps = Vec::from_iter(operands.iter().filter(|it| it.1 == set).map(|it| (it.0, copy)));
        if !is_pure
            || operands.len() != 2
            || others.is_empty()
            || swaps.len() != 1
            || self.clash_between(named, &others)?.is_some()
        {
            return Ok(None);
        }
        self.perform_with(&swaps).map(Some)
    }

    /// The rule for a name as a position in a list, as in `bins[ball] += 1`. `None` if the list is as any other.
    pub(super) fn check_named_position(
        &mut self,
        list: Value,
        key: Value,
        writes: bool,
    ) -> Checked<Option<Verdict>> {
        let Order::ByName(block) = self.order_of(list) else {
            return match Name::of(key).filter(|_| writes && list.is(Kind::List)) {
                Some(name) => self.go_by_name(list, name.block).map(Some),
                None => Ok(None),
            };
        };
        let (known, length) = (&self.alike_plan().blocks[block], self.heap.items(list).len() as i64);
        match (Name::of(key), key.as_small_or_bool()) {
            (Some(name), _) if name.block == block => {
                let member = known.members[name.index].clone().value(&mut self.heap);
                let (ways_compile::bytecode::Op::GetItem { key, .. }
                | ways_compile::bytecode::Op::SetItem { key, .. }) = self.frame().op()
                else {
                    return Err(AlikeLesson::Dissolve(block).into());
                };
                self.perform_on_key(key, member).map(Some)
            }
            (Some(other), _) => Err(AlikeLesson::Dissolve(other.block).into()),
            (_, Some(at)) => {
                match known.positions.get(&Atom::Word(Value::small(if at < 0 { at + length } else { at }))) {
                    Some(&met) => Err(AlikeLesson::Split(
                        block,
                        Vec::from_iter((0..known.members.len()).map(|it| usize::from(it == met))),
                    )
                    .into()),
                    None => Ok(Some(Verdict::Perform)),
                }
            }
            _ => Err(AlikeLesson::Dissolve(block).into()),
        }
    }

    /// While a list has the same item for all the members, it makes no difference which name stands for which.
    fn go_by_name(&mut self, list: Value, block: usize) -> Checked<Verdict> {
        self.check_in_order(list)?;
        self.heap.check_writable(list)?;
        let (known, items, mut numbers) =
            (&self.alike_plan().blocks[block], self.heap.items(list), HashMap::new());
        let colour = |atom: &Atom| {
            let Atom::Word(word) = atom else { return None };
            let words: Spelling = self.spelling(*items.get(usize::try_from(word.as_small()?).ok()?)?);
            let next = numbers.len();
            Some(*numbers.entry(words).or_insert(next))
        };
        match known.members.iter().map(colour).collect::<Option<Vec<usize>>>() {
            None => Err(AlikeLesson::Dissolve(block).into()),
            Some(colours) if colours.iter().any(|&colour| colour > 0) => {
                Err(AlikeLesson::Split(block, colours).into())
            }
            _ if !known.is_compared => Err(AlikeLesson::Compared(block).into()),
            _ => {
                trial::reach("a list that goes by name");
                self.set_order(list, Order::ByName(block));
                Ok(Verdict::Stepped(None))
            }
        }
    }
}

/// One side of a comparison.
#[derive(Clone, Copy)]
pub(super) struct Side<'v> {
    pub values: &'v [Value],
    pub holder: Option<Value>,
}

impl<'v> Side<'v> {
    pub fn loose(values: &'v [Value]) -> Side<'v> {
        Side { values, holder: None }
    }

    pub fn of(holder: Value, values: &'v [Value]) -> Side<'v> {
        Side { values, holder: Some(holder) }
    }
}
