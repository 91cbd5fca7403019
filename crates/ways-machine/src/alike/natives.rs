//! Says for a call what it could tell of the tokens in its arguments. A native that is not named here can tell them all.

use ways_compile::bytecode::{Op, Operand, PickKind};
use ways_runtime::library::Native;
use ways_runtime::{Kind, Value, iterate};

use super::names::Side;
use super::tokens::{Blame, Name, Order, Token, is_row};
use super::{Checked, Gain, Verdict};
use crate::Machine;
use crate::machine::general::Values;

const MOST_TO_SELECT_FROM: usize = 12;

/// Whether a method stores its last argument, and looks at nothing of it.
fn stores_last(name: &str, arguments: usize) -> bool {
    matches!(
        (name, arguments),
        ("list.append" | "deque.append" | "deque.appendleft", 2)
            | ("list.insert" | "deque.insert" | "dict.setdefault" | "dict.get", 3)
    )
}

impl Machine<'_> {
    /// The rule for a call of this operand, or of a method.
    pub(super) fn check_call(&mut self, callee: Option<Operand>) -> Checked<Verdict> {
        let frame = self.frame();
        let (Op::Call { arguments, .. }
        | Op::CallNative { arguments, .. }
        | Op::CallMethod { arguments, .. }) = frame.op()
        else {
            unreachable!("it is a call")
        };
        let (mut operands, keywords) = (frame.code.list(arguments), &frame.code.keywords[arguments as usize]);
        let native =
            callee.map(|callee| callee.read(self.registers())).filter(|it| it.kind() == Kind::Native);
        // What a run knows of its reals has an order of its own.
        if native.is_some_and(|native| Native::of(native).name == "_draw_real") {
            return Err(self.give_up());
        } else if !self.may_meet_token() {
            return Ok(Verdict::Untouched);
        }
        let first = self.seen(callee.unwrap_or_else(|| operands[0]))?;
        let mut arguments = Values::new();
        let mut function = match frame.op() {
            _ if first.is_stand_in() => return Ok(Verdict::Untouched),
            _ if Name::of(first).is_some() => return self.check_opaque(),
            Op::CallMethod { attribute, .. } => {
                let Ok((method, receiver)) = self.method(first, attribute) else {
                    return Err(self.give_up());
                };
                operands = &operands[usize::from(receiver != Some(first))..];
                arguments.extend(receiver.filter(|&receiver| receiver != first));
                method
            }
            _ => first,
        };
        if let Some([inner, receiver]) = self.heap.as_bound(function) {
            arguments.push(receiver);
            function = inner;
        }
        if self.is_open_function(function) || function.is(Kind::Class) || function.is_made() {
            return Ok(Verdict::Untouched);
        } else if function.is(Kind::Function) {
            return self
                .see_all(0)
                .and_then(|values| self.lay_bare_with_code(&values))
                .map(|()| Verdict::Untouched);
        } else if self.meets_forgotten() {
            return Ok(Verdict::Untouched);
        } else if function.kind() != Kind::Native {
            return self.lay_bare(&[function]).and_then(|()| self.check_opaque());
        }
        let name = Native::of(function).name;
        if let ("list.pop", &[list, index], []) = (name, operands, &arguments[..]) {
            self.check_random_position(list.read(self.registers()), index.read(self.registers()), true)?;
        }
        let unseen = usize::from(stores_last(name, arguments.len() + operands.len()));
        operands[..operands.len().saturating_sub(unseen)]
            .iter()
            .try_for_each(|&operand| self.seen(operand).map(drop))?;
        arguments.extend(operands.iter().map(|operand| operand.read(self.registers())));
        let (positional, named) = arguments.split_at(arguments.len() - keywords.len());
        let has_key = keywords.iter().any(|keyword| self.heap.text(keyword) == "key");
        if name == "print" {
            return Ok(Verdict::Perform);
        } else if has_key
            || !self.findings(named)?.are_none()
            || positional.iter().any(|it| it.is(Kind::Total))
        {
            return self.check_opaque();
        }
        match self.check_native(name, positional, operands, named.is_empty())? {
            Some(verdict) => Ok(verdict),
            None => self.check_opaque(),
        }
    }

    fn check_native(
        &mut self,
        name: &str,
        arguments: &[Value],
        operands: &[Operand],
        is_bare: bool,
    ) -> Checked<Option<Verdict>> {
        let Some((&first, rest)) = arguments.split_first() else { return Ok(None) };
        if Name::of(first).is_some() && (name != "ways.distinct" || rest.is_empty()) {
            return Ok(None);
        }
        let is_lazy = arguments.iter().any(|it| it.is(Kind::Generator));
        Ok(Some(match (name, rest) {
            (
                "len" | "bool" | "dict.keys" | "dict.values" | "dict.items" | "set.clear" | "frozenset.copy",
                [],
            ) => Verdict::Perform,
            // These check what `random` is given, and hand it on.
            ("_items_to_draw", [])
            | ("_pool_to_sample", [_, Value::NONE])
            | ("_weights_to_draw", [Value::NONE, Value::NONE])
                if is_row(first) =>
            {
                self.lay_bare(rest).map(|()| Verdict::Perform)?
            }
            ("list.clear" | "dict.clear", []) => {
                self.set_order(first, Order::Known);
                Verdict::Perform
            }
            ("list.append", [_]) => self.check_not_by_name(first).map(|()| Verdict::Perform)?,
            ("deque.append" | "deque.appendleft", [_])
            | ("deque.pop" | "deque.popleft" | "deque.copy", []) => Verdict::Perform,
            ("list.insert" | "deque.insert", [at, _]) => self.check_moves_items(&[first], &[*at])?,
            ("list.extend", &[more]) => self.check_extend(first, more)?,
            ("list" | "tuple", []) if is_lazy => Verdict::Untouched,
            (
                "list" | "tuple" | "list.copy" | "dict.copy" | "Counter.copy" | "defaultdict.copy"
                | "copy.copy",
                [],
            ) => match self.order_of(first) {
                Order::Known if name == "copy.copy" && !is_row(first) => return Ok(None),
                Order::Known => self.check_in_order(first).map(|()| Verdict::Perform)?,
                order => Verdict::Inherit(order),
            },
            ("itertools.permutations", _) if is_row(first) && self.is_picked_from_next() => {
                self.lay_bare(rest).map(|()| Verdict::Perform)?
            }
            ("ways.subsets", []) | ("itertools.combinations", [_])
                if let Order::Lost(blame) = self.order_of(first) =>
            {
                self.lay_bare(rest).and_then(|()| self.list_parts_of_bag(first, blame))?
            }
            ("zip" | "itertools.chain" | "deque.extend" | "deque.extendleft", _) => {
                self.check_moves_items(arguments, &[])?
            }
            ("itertools.product", _) => self.check_moves_items(arguments, &[])?,
            ("next", _) => self.check_moves_items(&[first], &[])?,
            ("iter", [_]) => return Ok(None),
            (
                "iter"
                | "ways.subsets"
                | "reversed"
                | "enumerate"
                | "itertools.islice"
                | "itertools.pairwise"
                | "itertools.cycle"
                | "itertools.permutations"
                | "itertools.combinations"
                | "collections.deque"
                | "deque.rotate"
                | "list.pop"
                | "list.reverse",
                _,
            ) => self.check_moves_items(&[first], rest)?,
            // The prelude goes on with a generator, or it is first listed.
            _ if is_lazy && arguments.len() == 1 => Verdict::Untouched,
            _ if is_lazy => return Ok(None),
            (
                "dict.get" | "dict.pop" | "dict.setdefault" | "set.add" | "set.remove" | "set.discard",
                [key, ..],
            ) => self.check_key(first, *key)?,
            ("list.index" | "tuple.index", &[item]) if self.has_hidden_item(first) => {
                self.check_in_order(first).and_then(|()| self.hand_over("_index_of", &[first, item]))?
            }
            ("list.index" | "tuple.index" | "deque.index", &[item]) => {
                self.check_in_order(first).and_then(|()| self.check_search_in_order(first, item))?
            }
            ("list.remove" | "deque.remove", &[item]) => {
                self.check_not_by_name(first).and_then(|()| self.check_search_in_order(first, item))?
            }
            ("list.count" | "tuple.count" | "deque.count", &[item]) => self.check_search(first, item)?,
            ("ways.distinct", [_, ..]) => self.check_equality(arguments, arguments)?,
            ("set" | "frozenset" | "ways.distinct" | "collections.Counter", [])
                if is_bare && (name == "set" || !first.is(Kind::Dict)) =>
            {
                let first = self.as_container(first, operands)?;
                let items = self.items_in_any_order(first)?;
                match self.check_meeting(Side::loose(&items), Side::loose(&items))? {
                    Verdict::Perform => Verdict::Inherit(self.joint_order(&[first])?),
                    verdict => verdict,
                }
            }
            ("sorted" | "min" | "max" | "sum" | "any" | "all" | "math.prod" | "list.sort", [])
                if !first.is(Kind::Iterator) =>
            {
                let items = self.items_in_any_order(first)?;
                self.lay_bare(&items)?;
                if let Some(blame) = self.order_of(first).blame()
                    && items.iter().any(|&item| self.may_lack_order(item))
                {
                    return Err(self.order_matters(blame));
                } else if name == "list.sort" {
                    self.heap.check_writable(first)?;
                    self.set_order(first, Order::Known);
                }
                Verdict::Perform
            }
            ("Counter.total", []) => self.check_counts(first).map(|()| Verdict::Perform)?,
            ("Counter.most_common", _) => self.most_common_names(first, rest)?,
            (_, &[other])
                if name.starts_with("frozenset.") || name.starts_with("set.") && name.ends_with("update") =>
            {
                let (members, items) = (self.keys_of(first), self.items_in_any_order(other)?);
                match self.check_meeting(Side::of(first, &members), Side::of(other, &items))? {
                    Verdict::Perform if is_row(other) => {
                        self.check_meeting(Side::loose(&items), Side::loose(&items))?
                    }
                    verdict => verdict,
                }
            }
            _ => return Ok(None),
        }))
    }

    /// The rule for a native that goes through some containers in order, without looking at their items.
    fn check_moves_items(&mut self, containers: &[Value], numbers: &[Value]) -> Checked<Verdict> {
        containers.iter().try_for_each(|&container| self.check_in_order(container))?;
        self.lay_bare(numbers).map(|()| Verdict::Perform)
    }

    /// As [`Machine::check_search`], with no guess that the order does not matter.
    fn check_search_in_order(&mut self, row: Value, item: Value) -> Checked<Verdict> {
        self.look_inside(&[row])?;
        self.check_search(row, item)
    }

    /// Whether the value of the current instruction goes to an even pick, and nowhere else.
    fn is_picked_from_next(&self) -> bool {
        let frame = self.frame();
        let Op::Pick { options, weights: Operand::NONE, .. } = frame.code.ops[frame.pc as usize + 1] else {
            return false;
        };
        let is_dead =
            |reg: u16| !frame.code.flow().live_across(frame.code, frame.pc + 1).contains(reg.into());
        options.reg() == frame.op().dst() && options.reg().is_some_and(is_dead)
    }

    /// The selections from a bag are a bag of bags. They are listed, which only a loop or a pick cannot tell.
    fn list_parts_of_bag(&mut self, bag: Value, blame: Blame) -> Checked<Verdict> {
        let (frame, lesson) = (self.frame(), self.order_matters(blame));
        let Some(dst) =
            frame.op().dst().filter(|_| is_row(bag) && self.heap.items(bag).len() <= MOST_TO_SELECT_FROM)
        else {
            return Err(lesson);
        };
        let is_gatherer = |op: &Op| matches!(*op, Op::Build { dst: other, items, .. } if other != dst && frame.code.list(items).is_empty());
        let (pc, &user) = (frame.pc + 1..)
            .zip(&frame.code.ops[frame.pc as usize + 1..])
            .find(|(_, op)| !is_gatherer(op))
            .ok_or_else(|| self.give_up())?;
        let is_spent = user.overwrites(frame.code, dst)
            || user.successors(pc).all(|after| !frame.code.flow().live_before(after).contains(dst.into()));
        let (Op::ForStart { iterable: source, .. } | Op::Pick { options: source, .. }) = user else {
            return Err(lesson);
        };
        let has_weights = matches!(user, Op::Pick { kind, weights, .. } if kind != PickKind::Decide && weights != Operand::NONE);
        if source.reg() != Some(dst) || !is_spent || has_weights {
            return Err(lesson);
        }
        self.perform_with(&[])?;
        let selections = self.registers()[usize::from(dst)];
        let parts = iterate::collect(&mut self.heap, selections)?;
        self.work += parts.len() as u64;
        for &part in &parts {
            self.set_order(
                part,
                if self.heap.items(part).len() > 1 { Order::Lost(blame) } else { Order::Known },
            );
        }
        let list = self.heap.list(&parts);
        self.set_order(list, Order::Lost(blame));
        self.set_register(dst, list);
        ways_math::trial::reach("the parts of a bag");
        self.alike().findings.note_gain(Gain::Much);
        Ok(Verdict::Stepped(None))
    }

    /// Lists an iterator with tokens that the current instruction is the last to need.
    fn as_container(&mut self, value: Value, operands: &[Operand]) -> Checked<Value> {
        let frame = self.frame();
        let is_dead = |&reg: &u16| !frame.code.flow().live_across(frame.code, frame.pc).contains(reg.into());
        let reg = operands.first().and_then(|operand| operand.reg()).filter(is_dead);
        let Some(reg) = reg.filter(|_| value.is(Kind::Iterator) && !iterate::is_endless(&self.heap, value))
        else {
            return Ok(value);
        };
        self.check_in_order(value)?;
        let items = iterate::collect(&mut self.heap, value).map_err(|_| self.give_up())?;
        let list = self.heap.list(&items);
        self.set_register(reg, list);
        Ok(list)
    }

    fn check_counts(&mut self, counter: Value) -> Checked {
        self.look_inside(&[counter])?;
        let counts = Vec::from_iter(self.heap.table_entries(counter).map(|(_, count)| count));
        self.lay_bare(&counts)?;
        match self.order_of(counter).blame() {
            Some(blame) if !self.are_plain(&counts) => Err(self.order_matters(blame)),
            _ => Ok(()),
        }
    }

    /// Of equal counts, the first in the order comes first. So a key is known only if its count is like no other.
    fn most_common_names(&mut self, counter: Value, rest: &[Value]) -> Checked<Verdict> {
        self.check_counts(counter).and_then(|()| self.lay_bare(rest))?;
        let Some(blame) = self.order_of(counter).blame() else { return Ok(Verdict::Perform) };
        let dst = self.frame().op().dst().ok_or_else(|| self.give_up())?;
        let counts = Vec::from_iter(self.heap.table_entries(counter).map(|(_, count)| count));
        self.perform_with(&[])?;
        for pair in self.heap.items(self.registers()[usize::from(dst)]).to_vec() {
            let count = self.spelling(self.heap.field(pair, 1));
            if counts.iter().filter(|&&other| self.spelling(other) == count).count() > 1 {
                self.heap.set_field(pair, 0, Token::Unranked(blame).value());
            }
        }
        Ok(Verdict::Stepped(None))
    }
}
