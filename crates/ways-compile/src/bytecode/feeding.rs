//! Finds the `for` loops that may add to the list which they go through, and so never end.
//!
//! ```python
//! for at in path:                         # feeds itself
//!     path.append(after[at])
//! for i, g in enumerate(choices):         # does not: no list in `groups` can be `choices`
//!     groups[g].append(i)
//! ```
//!
//! An object is known by the instruction that made it, and all that the function was given counts as one object
//! (Andersen's analysis). Globals are frozen in a run, so they do not count.

use ways_runtime::Kind;
use ways_runtime::library::Native;
use ways_runtime::ops::BinaryOp;

use super::{BuildKind, Code, Op, Operand, Pc, Program};

/// A set of objects. In a long function several share a bit, which only finds more.
type Objects = u128;
const GIVEN: Objects = 1;

#[derive(Clone)]
pub struct Feeding {
    /// Whether the function may make a list longer that it was given.
    pub grows_given: bool,
    /// The `ForNext`s of loops that may go through a list which can change.
    pub over_lists: Vec<Pc>,
    /// Those of them whose body may make that list longer.
    pub self_feeding: Vec<Pc>,
}

struct Analysis<'a> {
    program: &'a Program,
    code: &'a Code,
    /// For each object, those that it may hold.
    holds: [Objects; Objects::BITS as usize],
}

fn members(mut objects: Objects) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let first = (objects != 0).then(|| objects.trailing_zeros() as usize);
        objects &= objects.wrapping_sub(1);
        first
    })
}

fn read(registers: &[Objects], operand: Operand) -> Objects {
    operand.reg().map_or(0, |reg| registers[usize::from(reg)])
}

impl Feeding {
    pub fn of(program: &Program, code: &Code) -> Feeding {
        let analyse = |until: usize| {
            let mut analysis = Analysis { program, code, holds: [0; Objects::BITS as usize] };
            let before = analysis.registers_before_each(until);
            let grown: Vec<Objects> = (code.ops.iter().zip(&before))
                .map(|(&op, registers)| {
                    registers.as_ref().map_or(0, |registers| analysis.grown(op, registers))
                })
                .collect();
            (before, grown)
        };
        let grows_given = analyse(code.ops.len()).1.iter().any(|grown| grown & GIVEN != 0);
        // What is stored after the last loop has ended cannot feed one.
        let goes_back = |&pc: &usize| {
            let targets =
                code.ops[pc].target().into_iter().chain(code.handlers[pc].map(|handler| handler.to));
            targets.min().is_some_and(|to| to as usize <= pc)
        };
        let (before, grown) = analyse((0..code.ops.len()).rfind(goes_back).map_or(0, |last| last + 1));
        let mut feeding = Feeding { grows_given, over_lists: Vec::new(), self_feeding: Vec::new() };
        for (pc, (&op, registers)) in (0..).zip(code.ops.iter().zip(&before)) {
            let (Op::ForNext { state, body, .. }, Some(registers)) = (op, registers) else { continue };
            let source = registers[usize::from(state)];
            feeding.over_lists.extend((source != 0).then_some(pc));
            let is_fed = grown[body as usize..pc as usize].iter().any(|grown| grown & source != 0);
            feeding.self_feeding.extend(is_fed.then_some(pc));
        }
        feeding
    }
}

impl Analysis<'_> {
    /// `None` for an instruction that no run reaches.
    fn registers_before_each(&mut self, until: usize) -> Vec<Option<Vec<Objects>>> {
        let (code, mut first) = (self.code, vec![0; self.code.registers]);
        first[..code.signature.registers() + code.captures].fill(GIVEN);
        self.holds[0] = GIVEN;
        let mut before = vec![None; code.ops.len()];
        before[0] = Some(first);
        let mut changed = true;
        while std::mem::take(&mut changed) {
            let holds = self.holds;
            for pc in 0..until {
                let Some(mut registers) = before[pc].clone() else { continue };
                let mut meet = |next: Pc, registers: &[Objects]| {
                    let known = before[next as usize].get_or_insert_with(|| {
                        changed = true;
                        vec![0; code.registers]
                    });
                    for (known, &more) in known.iter_mut().zip(registers) {
                        changed |= more & !*known != 0;
                        *known |= more;
                    }
                };
                if let Some(handler) = code.handlers[pc] {
                    let mut on_exception = registers.clone();
                    on_exception[usize::from(handler.exception)] = Objects::MAX;
                    meet(handler.to, &on_exception);
                }
                let (op, new) = (code.ops[pc], 2 << (pc % (Objects::BITS as usize - 1)));
                let value = self.value(op, &registers, new);
                match op {
                    // The loop may end without an item.
                    Op::ForNext { dst, .. } => registers[usize::from(dst)] |= value,
                    _ => op.writes(code, |reg| registers[usize::from(reg)] = value),
                }
                op.successors(pc as Pc).for_each(|next| meet(next, &registers));
            }
            changed |= holds != self.holds;
        }
        before
    }

    fn held(&self, objects: Objects) -> Objects {
        members(objects).fold(0, |all, object| all | self.holds[object])
    }

    fn with_all_held(&self, mut objects: Objects) -> Objects {
        while self.held(objects) & !objects != 0 {
            objects |= self.held(objects);
        }
        objects
    }

    fn store(&mut self, containers: Objects, items: Objects) -> Objects {
        members(containers).for_each(|container| self.holds[container] |= items);
        containers
    }

    /// What the instruction gives, if `new` is whatever it makes. Notes what it stores.
    fn value(&mut self, op: Op, registers: &[Objects], new: Objects) -> Objects {
        let (mut first, mut others) = (None, 0);
        op.reads(self.code, |operand| match first {
            None => first = Some(read(registers, operand)),
            Some(_) => others |= read(registers, operand),
        });
        let first = first.unwrap_or(0);
        let all = first | others;
        match op {
            Op::Move { .. } | Op::ForStart { .. } => first,
            Op::Const { .. } | Op::LoadGlobal { .. } | Op::Format { .. } | Op::Compare { .. } => 0,
            Op::Not { .. } | Op::Is { .. } | Op::In { .. } | Op::Require { .. } => 0,
            Op::JumpIf { .. } | Op::JumpIfCompare { .. } | Op::CheckBound { .. } | Op::Return { .. } => 0,
            Op::Build { .. } | Op::NewCell { .. } | Op::MakeFunction { .. } => self.store(new, all),
            Op::Append { .. } | Op::SetItem { .. } | Op::StoreCell { .. } if !self.sets_slices() => {
                self.store(first, others)
            }
            Op::Add { .. } | Op::Subtract { .. } | Op::Binary { .. } | Op::GetSlice { .. } => {
                let kept = op.in_place_target().map_or(0, |_| first);
                self.store(new | kept, self.held(all))
            }
            Op::ForNext { .. } | Op::LoadCell { .. } | Op::Pick { .. } => self.held(first),
            Op::GetItem { .. } | Op::Unpack { .. } => self.held(first) | self.store(new, self.held(first)),
            Op::CallNative { native, .. } if self.native(native).is_some_and(|it| it.facts.gives_atom()) => 0,
            Op::CallNative { .. } if op.effects(self.program, self.code).gives_new() => {
                self.store(new, self.with_all_held(self.held(all)))
            }
            _ => {
                let within_reach = self.with_all_held(all) | new;
                let changed = match op {
                    Op::CallNative { .. } | Op::CallMethod { .. } => self.grown(op, registers),
                    Op::Append { .. } | Op::SetItem { .. } | Op::StoreCell { .. } => first,
                    _ => within_reach,
                };
                self.store(changed, self.with_all_held(others));
                self.store(new, within_reach);
                self.store(changed & !first, within_reach);
                within_reach
            }
        }
    }

    fn native(&self, callee: Operand) -> Option<&'static Native> {
        callee.constant().filter(|callee| callee.kind() == Kind::Native).map(Native::of)
    }

    fn sets_slices(&self) -> bool {
        self.code.ops.iter().any(|op| matches!(op, Op::Build { shape: BuildKind::Slice, .. }))
    }

    /// What the instruction itself may make longer.
    fn grown(&self, op: Op, registers: &[Objects]) -> Objects {
        let is_changer = |native: &Native| native.facts.changes_first();
        let first = |list| self.code.list(list).iter().find(|it| it.reg().is_some()).copied();
        let target = match op {
            Op::Add { b, .. } if b.constant().is_some_and(|b| b.is_small()) => None,
            Op::Add { .. } | Op::Binary { op: BinaryOp::Multiply, .. } => op.in_place_target(),
            Op::SetItem { container, .. } if self.sets_slices() => Some(container),
            // After a constant receiver, as in `list.append(xs, x)`, it is the first argument.
            Op::CallMethod { attribute, arguments, .. } => first(arguments)
                .filter(|_| self.program.attributes[attribute as usize].methods.all().any(is_changer)),
            Op::CallNative { native, arguments, .. } => {
                first(arguments).filter(|_| self.native(native).is_none_or(is_changer))
            }
            _ => None,
        };
        target.map_or(0, |target| read(registers, target))
    }
}
