//! `up_to`, by canonical forms: each way is filed under the least value that the moves can turn its value into.
//!
//! With `rotate`, the cards `(1, 0, 0)` and `(0, 1, 0)` are both filed under `(0, 0, 1)`, whether or not that
//! card is a way itself. So the count is right also when the clues are not symmetric.

mod returning;

use hashbrown::{HashMap, HashSet};
use ways_machine::{Checkpoint, Halt};
use ways_math::trial::Threshold;
use ways_runtime::library::Native;
use ways_runtime::objects::FUNCTION_CODE;
use ways_runtime::{ExceptionType, Fault, Heap, Kind, Outcome, Value, ops};

use super::Worker;
use crate::numbers::Table;
use returning::{Stray, has_outgrown};

pub use returning::Strays;

/// How many members of orbits are remembered, so that the user's own moves run once for each orbit.
const MOST_REMEMBERED: usize = 1 << 20;
/// How many words of the heap one move may keep.
const MOST_LITTER: Threshold<usize> = Threshold { usual: 128, on_trial: 16 };

/// The size of an orbit at which it pays to ask whether it is known to have no end.
const DEAR_ORBIT: usize = 200;
/// In bytes, beyond twice the size.
const NOTABLE_GROWTH: usize = 256;
/// The size of an orbit at which it is first checked that the moves come back. It is again at each eightfold.
const LARGE_ORBIT: Threshold<usize> = Threshold { usual: 4096, on_trial: 4 };

/// The way that stands for a class: its value and its result, packed.
#[derive(Clone, Default)]
struct Member {
    value: Box<[u8]>,
    result: Box<[u8]>,
}

#[derive(Clone, Default)]
pub struct Classes {
    /// The codes of the moves that every way gives, or `Some(None)` if they do not call `up_to`.
    moves: Option<Option<Vec<Value>>>,
    members: Table<Member>,
    /// The moves that have been met, packed with their cells.
    variants: Table<()>,
    /// The class of each value whose orbit is known, under the place of its moves among the variants.
    known: HashMap<Vec<u8>, usize>,
}

impl Classes {
    pub fn is_used(&self) -> bool {
        matches!(self.moves, Some(Some(_)))
    }

    pub fn len(&self) -> usize {
        self.members.values().len()
    }

    /// The packed result of each class.
    pub fn results(&self) -> impl Iterator<Item = &[u8]> {
        self.members.values().iter().map(|member| &*member.result)
    }
}

fn is_ready_made(function: Value, name: &str) -> bool {
    function.kind() == Kind::Native && Native::of(function).name.strip_prefix("ways.") == Some(name)
}

impl Worker<'_> {
    /// Files the way that has just ended, if it called `up_to`, and says whether it did.
    #[inline]
    pub fn join_class(&mut self, result: Value) -> Result<bool, Halt> {
        match self.machine.symmetry() {
            None if matches!(self.notes.classes.moves, Some(None)) => Ok(false),
            None => self.check_moves(None).map(|()| false),
            Some((value, moves)) => self.file(value, moves, result).map(|()| true),
        }
    }

    fn check_moves(&mut self, moves: Option<Vec<Value>>) -> Result<(), Halt> {
        if *self.notes.classes.moves.get_or_insert_with(|| moves.clone()) == moves {
            return Ok(());
        }
        let fault = Fault::refuse(
            ExceptionType::RuntimeError,
            "if one way calls up_to, every way must, with the same moves",
        );
        Err(self.machine.halt(fault.help("call `up_to` once, just before the result is returned")))
    }

    fn file(&mut self, value: Value, moves: Value, result: Value) -> Result<(), Halt> {
        if !self.notes.classes.is_used() {
            self.give_turn_for_classes()?;
        }
        let (heap, result) = (&self.machine.heap, self.known(result)?);
        let code_of = |&one: &Value| match one.kind() {
            Kind::Function => heap.field(one, FUNCTION_CODE),
            _ => Some(one).filter(|one| !one.is_object()).unwrap_or(Value::NONE),
        };
        let codes = heap.items(moves).iter().map(code_of).collect();
        let stance = self.machine.stand_at_up_to();
        let class = self.check_moves(Some(codes)).and_then(|()| self.class_of(value, moves));
        self.machine.stand_at(stance);
        self.propose(class?, value, result)
    }

    /// Makes a way stand for its class, if it is less than the one that does.
    fn propose(&mut self, class: usize, value: Value, result: Value) -> Result<(), Halt> {
        let member = &self.notes.classes.members.values()[class];
        if !member.value.is_empty() {
            let (old_value, old_result) =
                (self.machine.unpack(&member.value)?, self.machine.unpack(&member.result)?);
            let heap = &self.machine.heap;
            match ops::rank(heap, value, old_value).then_with(|| ops::rank(heap, result, old_result)) {
                std::cmp::Ordering::Greater => return Ok(()),
                std::cmp::Ordering::Less => {}
                // Equal results may look different. The choice must not depend on which came first.
                std::cmp::Ordering::Equal
                    if *self.packed(result)? >= *self.notes.classes.members.values()[class].result =>
                {
                    return Ok(());
                }
                std::cmp::Ordering::Equal => {}
            }
        }
        let member = Member { value: self.packed(value)?.into(), result: self.packed(result)?.into() };
        self.notes.classes.members.values_mut()[class] = member;
        Ok(())
    }

    pub fn absorb_classes(&mut self, other: Classes, start: &Checkpoint) -> Result<(), Halt> {
        other.moves.map_or(Ok(()), |moves| self.check_moves(moves))?;
        for (index, member) in other.members.values().iter().enumerate() {
            let (class, _) = self.notes.classes.members.place(other.members.key(index));
            let (value, result) = (self.machine.unpack(&member.value)?, self.machine.unpack(&member.result)?);
            self.propose(class, value, result)?;
            self.machine.restore(start);
        }
        Ok(())
    }

    fn class_of(&mut self, value: Value, moves: Value) -> Result<usize, Halt> {
        let all = self.machine.heap.items(moves).to_vec();
        let (reorders, relabels) = (
            all.iter().any(|&one| is_ready_made(one, "reorder")),
            all.iter().any(|&one| is_ready_made(one, "relabel")),
        );
        let mut steps: Vec<Value> = all
            .into_iter()
            .filter(|&one| !is_ready_made(one, "reorder") && !is_ready_made(one, "relabel"))
            .collect();
        let only_permutes =
            steps.iter().all(|&one| is_ready_made(one, "rotate") || is_ready_made(one, "reverse"));
        let is_flat = self
            .machine
            .heap
            .items(value)
            .iter()
            .all(|item| !matches!(item.kind(), Kind::Tuple | Kind::Record));
        if reorders && only_permutes && (is_flat || !relabels) {
            steps.clear();
            let least = in_order(&mut self.machine.heap, value, relabels);
            return self.check(least).and_then(|least| self.class_with(least));
        }
        // A closure may move differently from one run to the next, so its cells are part of what is remembered.
        let is_dear = reorders || steps.iter().any(|one| one.kind() != Kind::Native);
        let prefix = if is_dear { self.name_of_moves(moves)? } else { Vec::new() };
        if is_dear
            && let name = self.canonical_member(value, prefix.clone())?
            && let Some(&class) = self.notes.classes.known.get(&name)
        {
            return Ok(class);
        }
        let (mut orbit, names) = self.orbit(value, &steps, reorders, &prefix)?;
        if relabels {
            let renamed = orbit.iter().map(|&member| renamed(&mut self.machine.heap, member)).collect();
            orbit = self.check(renamed)?;
        }
        let least = orbit.into_iter().min_by(|&a, &b| ops::rank(&self.machine.heap, a, b)).unwrap_or(value);
        let class = self.class_with(least)?;
        if is_dear && self.notes.classes.known.len() < MOST_REMEMBERED.min(self.memory >> 11) {
            self.notes.classes.known.extend(names.into_iter().map(|name| (name, class)));
        }
        Ok(class)
    }

    /// Short for the first few variants, since every member of an orbit is remembered under it.
    fn name_of_moves(&mut self, moves: Value) -> Result<Vec<u8>, Halt> {
        let packed = self.packed(moves)?;
        let variants = &mut self.notes.classes.variants;
        let place = if variants.len() < u8::MAX.into() {
            Some(variants.place(&packed).0)
        } else {
            variants.find(&packed)
        };
        Ok(place.map_or_else(|| [&[u8::MAX], &packed[..]].concat(), |place| vec![place as u8]))
    }

    fn class_with(&mut self, least: Value) -> Result<usize, Halt> {
        let name = self.canonical_member(least, Vec::new())?;
        Ok(self.notes.classes.members.place(&name).0)
    }

    /// One orbit can be more work than all else, so the race goes on while it is listed.
    fn pay_for_image(&mut self, bytes: usize) -> Result<(), Halt> {
        self.machine.work += 2 + bytes as u64 / 8;
        if self.machine.work > self.notes.most_orbit_work {
            return Err(Halt::Cancelled);
        }
        if self.machine.work >= self.next_turn { self.give_steady_turn() } else { Ok(()) }
    }

    /// Nothing is collected while an orbit is listed, so a move that leaves much behind is cleared up at once.
    fn tidy_image(&mut self, function: Value, member: Value) -> Result<Value, Halt> {
        let (mark, top) = (self.machine.heap.mark(), self.machine.heap.top());
        let image = self.apply(function, member)?;
        if self.machine.heap.top() < top + MOST_LITTER.get() {
            return Ok(image);
        }
        let packed = self.packed(image)?;
        self.machine.heap.undo(mark);
        self.machine.unpack(&packed)
    }

    /// All that the moves can turn a value into, and the canonical bytes of each after `prefix`.
    fn orbit(
        &mut self,
        value: Value,
        steps: &[Value],
        reorders: bool,
        prefix: &[u8],
    ) -> Result<(Vec<Value>, Vec<Vec<u8>>), Halt> {
        let (mut orbit, mut numbers) = (vec![value], HashMap::new());
        let name = self.canonical_member(value, prefix.to_vec())?;
        let (size, mut next_check) = (name.len() - prefix.len(), LARGE_ORBIT.get());
        let mut growing_size = 2 * name.len() + NOTABLE_GROWTH;
        numbers.insert(name, 0);
        // Each move, with the members that it has given.
        let mut images = HashSet::new();
        let mut next = 0;
        while let Some(&member) = orbit.get(next) {
            next += 1;
            let stray = if next == next_check {
                next_check *= 8;
                self.follow_moves(member, steps)?
            } else if next == DEAR_ORBIT {
                self.known_stray(value, steps)?
            } else {
                None
            };
            if let Some(stray) = stray {
                return Err(self.no_way_back(value, steps, stray));
            }
            for step in 0..steps.len() + 2 * usize::from(reorders) {
                let image = match steps.get(step) {
                    Some(&function) => self.tidy_image(function, member)?,
                    None => shuffled(&mut self.machine.heap, member, step == steps.len())
                        .map_err(|fault| self.machine.halt(fault))?,
                };
                let name = self.canonical_member(image, prefix.to_vec())?;
                if has_outgrown(size, name.len() - prefix.len()) {
                    return Err(self.no_way_back(value, steps, Stray::Grows));
                }
                // Following a value that grows is cheaper than listing it.
                if name.len() > growing_size {
                    (next_check, growing_size) = (next + 1, usize::MAX);
                }
                self.pay_for_image(name.len())?;
                let number = *numbers.entry(name).or_insert(orbit.len());
                if number == orbit.len() {
                    orbit.push(image);
                }
                if !images.insert((step, number)) {
                    let fault =
                        Fault::refuse(ExceptionType::ValueError, "a move of up_to must be one-to-one");
                    let help = "this one turns two values into the same one; to treat those as equal, apply it to the value first";
                    return Err(self.machine.halt(fault.help(help)));
                }
            }
        }
        Ok((orbit, numbers.into_keys().collect()))
    }
}

/// The items of a tuple or a string.
fn entries(heap: &Heap, sequence: Value) -> Outcome<Vec<Value>> {
    match (heap.as_text(&sequence), heap.as_items(sequence)) {
        (Some(text), _) => Ok(text.chars().map(Value::char).collect()),
        (_, Some(items)) => Ok(items.to_vec()),
        _ => Err(Fault::type_error(format!("reorder needs a sequence, not {}", heap.type_name(sequence)))),
    }
}

/// A sequence of the same type as `like`.
fn sequence(heap: &mut Heap, like: Value, items: &[Value]) -> Value {
    if like.kind() != Kind::Str {
        return heap.tuple(items);
    }
    let text: String = items.iter().map(|item| heap.text(item)).collect();
    heap.str(&text)
}

/// One of the two moves that together give every order: a rotation, or a swap of the first two items.
fn shuffled(heap: &mut Heap, value: Value, rotates: bool) -> Outcome {
    let mut items = entries(heap, value)?;
    let moved = if rotates { items.len() } else { items.len().min(2) };
    items[..moved].rotate_left(moved.min(1));
    Ok(sequence(heap, value, &items))
}

/// The least order of a sequence. If its entries may be renamed too, only how often each occurs is left.
fn in_order(heap: &mut Heap, value: Value, relabels: bool) -> Outcome {
    let mut items = entries(heap, value)?;
    items.sort_by(|&a, &b| ops::rank(heap, a, b));
    if !relabels {
        return Ok(sequence(heap, value, &items));
    }
    renamed(heap, value)?;
    let mut sizes: Vec<usize> =
        items.chunk_by(|&a, &b| ops::rank(heap, a, b).is_eq()).map(<[Value]>::len).collect();
    sizes.sort_unstable();
    Ok(heap.tuple(&sizes.into_iter().map(Value::size).collect::<Vec<_>>()))
}

/// The value with its entries numbered in the order in which they first appear.
fn renamed(heap: &mut Heap, value: Value) -> Outcome {
    fn rename(heap: &mut Heap, value: Value, names: Value) -> Outcome {
        match value.kind() {
            Kind::FrozenSet => Err(Fault::type_error("relabel works on sequences and grids, not on sets")),
            Kind::Tuple | Kind::Record => {
                let items = heap
                    .items(value)
                    .to_vec()
                    .into_iter()
                    .map(|item| rename(heap, item, names))
                    .collect::<Outcome<Vec<_>>>()?;
                Ok(heap.tuple(&items))
            }
            _ => {
                let name = heap.table_get(names, value)?.unwrap_or(Value::size(heap.table_length(names)));
                heap.table_set(names, value, name).map(|()| name)
            }
        }
    }
    let value =
        if value.kind() == Kind::Str { entries(heap, value).map(|items| heap.tuple(&items))? } else { value };
    let names = heap.table(Kind::Dict, 8);
    rename(heap, value, names)
}
