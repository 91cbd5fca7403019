//! Attributes, calls of classes, and the special methods that an operation asks for.

use ways_compile::bytecode::{Attribute, Module, Op};
use ways_compile::library::{self as names, OMITTED, member, member_names};
use ways_compile::{did_you_mean, refusal_of_builtin};
use ways_runtime::classes::{self, Found, Nature, Recipe};
use ways_runtime::consult::{Callee, Queries, Query, Whole};
use ways_runtime::library::{self, Native};
use ways_runtime::objects::Wrapper;
use ways_runtime::ops::{self, BinaryOp};
use ways_runtime::{ExceptionType, Fault, Kind, Outcome, Value};

use super::general::{Next, Values, perform};
use super::{Machine, Step, StepError, loops};
use crate::keys::Need;

/// The prelude's function that answers queries.
pub const ANSWERER: &str = "_drain_answers";

impl Machine<'_> {
    /// `object.name`. A field may give a stand-in.
    pub fn attribute(&mut self, object: Value, attribute: u32) -> Outcome {
        match self.find(object, attribute)? {
            (function, Some(receiver)) => Ok(self.heap.wrap(Wrapper::Bound, &[function, receiver])),
            (value, None) => Ok(value),
        }
    }

    /// What `receiver.name(...)` calls, and what that takes before the arguments.
    #[inline]
    pub fn method(&mut self, receiver: Value, attribute: u32) -> Outcome<(Value, Option<Value>)> {
        match self.program.attributes[attribute as usize].methods.of(&self.heap, receiver) {
            // A record's own attribute hides a method of the same name.
            Some(method) if !receiver.is(Kind::Record) => Ok((method, Some(receiver))),
            _ => self.find(receiver, attribute),
        }
    }

    /// The function that `object.name(...)` calls, if that is a plain method of the object's class.
    pub fn own_method(&self, object: Value, attribute: u32) -> Option<Value> {
        let (class, name) = (self.heap.class_of(object)?, &self.program.attributes[attribute as usize]);
        let is_hidden = || {
            self.heap.position_of_field(class, name.text).is_some()
                || object.is(Kind::Instance) && self.heap.payload(object).last() != Some(&Value::NONE)
        };
        self.heap.member(class, name.text).filter(|member| member.is(Kind::Function) && !is_hidden())
    }

    fn find(&mut self, object: Value, attribute: u32) -> Outcome<(Value, Option<Value>)> {
        let Attribute { name, text, .. } = &self.program.attributes[attribute as usize];
        let value = match classes::find_attribute(&mut self.heap, object, *text)? {
            Some(Found::Method(function, receiver)) => return Ok((function, Some(receiver))),
            Some(Found::Value(value)) => value,
            Some(Found::Field(position)) => match self.heap.field(object, position) {
                // It stands in for something of an outer run, which this run knows nothing about.
                value if value.is_stand_in() && self.heap.is_outside(object) => {
                    return Err(Fault::Forgotten(position as u32, object));
                }
                value => value,
            },
            None if object.kind() == Kind::Module && object != OMITTED => self.module_member(object, name)?,
            None if let Some(function) = container_special(object, name) => {
                return Ok((self.prelude_function(function), Some(object)));
            }
            None => ops::get_attribute(&mut self.heap, object, name)
                .map_err(|fault| suggesting(fault, name, self.attribute_names(object)))?,
        };
        Ok((value, None))
    }

    fn attribute_names(&self, object: Value) -> Vec<String> {
        let (heap, mut names) =
            (&self.heap, Vec::from_iter(library::method_names(&self.heap, object).map(str::to_owned)));
        if let Some(class) = heap.class_of(object).or(Some(object).filter(|it| it.is(Kind::Class))) {
            let members =
                heap.ancestry(class).flat_map(|class| heap.own_members(class)).map(|(name, _)| name);
            let all = members.chain(heap.field_names(class).iter().copied());
            names.extend(all.filter_map(|name| heap.as_text(&name).map(str::to_owned)));
        }
        names
    }

    fn module_member(&mut self, module: Value, name: &str) -> Outcome {
        let (program, module) = (self.program, &self.program.modules[module.payload() as usize]);
        let found = match module {
            Module::Library(module) => member(program, &mut self.heap, module, name),
            Module::File { globals, .. } => {
                globals.get(name).and_then(|&global| self.globals[global as usize].given())
            }
        };
        found.ok_or_else(|| {
            let names = match module {
                Module::Library(module) => member_names(program, module),
                Module::File { globals, .. } => globals.keys().map(String::as_str).collect(),
            };
            let unsupported = || Fault::unsupported(&format!("`{}.{name}`", module.name()));
            match (module, library::instead_of(module.name(), name)) {
                (Module::Library(_), Some(instead)) => unsupported().help(instead),
                (Module::File { file: None, .. }, _) => {
                    did_you_mean(name, names).into_iter().fold(unsupported(), Fault::help)
                }
                _ => {
                    let message = format!("module '{}' has no attribute '{name}'", module.name());
                    suggesting(Fault::raise(ExceptionType::AttributeError, message), name, names)
                }
            }
        })
    }

    /// What a name means in the text for `eval`, unless it is a variable.
    pub(super) fn look_up(&mut self, module: Value, name: Value) -> Outcome {
        let name = self.heap.expect_text(&name)?.to_owned();
        let found = module.some().map(|module| self.module_member(module, &name));
        match (found, names::builtin(self.program, &name), refusal_of_builtin(&name)) {
            (Some(found), ..)
                if found.is_ok() || matches!(self.module_of(module), Some(Module::Library(_))) =>
            {
                found
            }
            (_, Some(builtin), _) => Ok(builtin),
            (_, _, Some(instead)) => Err(Fault::unsupported(&format!("`{name}`")).help(instead)),
            _ => Err(Fault::raise(ExceptionType::NameError, format!("name '{name}' is not defined"))),
        }
    }

    /// For a callee that only hands the call on: to what, and with which argument before the others.
    pub fn delegate_of(&mut self, callee: Value) -> Option<(Value, Option<Value>)> {
        Some(match callee.kind() {
            Kind::Method if let Some([function, receiver]) = self.heap.as_bound(callee) => {
                (function, Some(receiver))
            }
            Kind::Method if self.heap.wrapper(callee) == Some(Wrapper::StaticMethod) => {
                (self.heap.field(callee, 0), None)
            }
            Kind::Class => match classes::recipe_for(&self.heap, callee) {
                Recipe::Native => return None,
                Recipe::Initialiser(function) if self.gives_self(function) => {
                    (function, Some(self.heap.blank(callee)))
                }
                Recipe::Initialiser(_) => (self.prelude_function("_construct"), Some(callee)),
                Recipe::Prelude(name) => (self.prelude_function(name), Some(callee)),
            },
            _ => (self.heap.hook(callee, "__call__")?, Some(callee)),
        })
    }

    /// The `__init__` of a class, if a call of the class is a call of that on a blank object.
    #[cfg(feature = "jit")]
    #[inline(never)]
    pub(super) fn initialiser_of(&self, class: Value) -> Option<Value> {
        let Recipe::Initialiser(function) = classes::recipe_for(&self.heap, class) else { return None };
        self.gives_self(function).then_some(function)
    }

    fn gives_self(&self, function: Value) -> bool {
        function.is(Kind::Function) && self.code_of(function).gives_self
    }

    /// Whether a call of it only puts its arguments into fields that may hold stand-ins.
    pub(super) fn makes_changeable(&self, callee: Value) -> bool {
        callee.is(Kind::Class) && !self.heap.nature(callee).intersects(Nature::RECORD | Nature::FROZEN)
    }

    /// The lesson that a field is needed after all.
    #[cold]
    pub(super) fn needs_field(&self, object: Value, position: u32) -> super::Halt {
        match self.heap.field(object, position as usize) {
            field if self.heap.is_outside(object) => self.needs_for_inner_run(field, object),
            field => self.needs(field, Need::All),
        }
    }

    pub fn function_of(&self, query: &Query) -> Value {
        match query.callee {
            Callee::Method(function) => function,
            Callee::Prelude(name) => self.prelude_function(name),
        }
    }

    /// The query whose answer is all that the current instruction does with these operands, if there is one.
    pub fn whole_query<'q>(&self, queries: &'q Queries, operands: &[Value]) -> Option<&'q Query> {
        let [query] = &queries.0[..] else { return None };
        let (op, given) = (self.frame().op(), &query.arguments[..]);
        let (whole, same) = match op {
            Op::Add { .. } => (Whole::Binary(BinaryOp::Add), 2),
            Op::Subtract { .. } => (Whole::Binary(BinaryOp::Subtract), 2),
            Op::Binary { op, .. } => (Whole::Binary(op), 2),
            Op::Unary { op, .. } => (Whole::Unary(op), 1),
            Op::Compare { op, .. } | Op::JumpIfCompare { op, .. } => (Whole::Compare(op), 2),
            Op::JumpIf { .. } | Op::Not { .. } => (Whole::Truth, 1),
            Op::In { .. } => (Whole::Contains, 2),
            Op::GetItem { .. } | Op::GetSlice { .. } => (Whole::Item, 1),
            Op::SetItem { .. } => (Whole::SetItem, 1),
            Op::DeleteItem { .. } => (Whole::DeleteItem, 1),
            Op::GetAttribute { .. } => (Whole::Attribute, 1),
            Op::SetAttribute { .. } => (Whole::SetAttribute, 1),
            Op::ForStart { .. } => (Whole::Loop, 1),
            Op::CallNative { .. } if operands.len() > 1 => {
                (Whole::Call(Native::of(operands[operands.len() - 1]).name), 1)
            }
            _ => return None,
        };
        (query.whole == Some(whole) && given[..same] == operands[..same]).then_some(query)
    }

    /// Makes the calls that the current instruction has asked for. `so_far` has the lists of the earlier answers.
    pub(super) fn consult(&mut self, queries: &Queries, so_far: Option<[Value; 2]>) -> Step {
        let (frame, mut operands) = (self.frame(), Values::new());
        frame.op().reads(frame.code, |operand| operands.push(operand.read(self.registers())));
        if let Some(query) = self.whole_query(queries, &operands).filter(|_| so_far.is_none()) {
            return self.call(self.function_of(query), &query.arguments, &[]);
        } else if self.has_tokens() {
            return Err(self.not_alike().into());
        }
        let rows = Values::from_iter(queries.0.iter().map(|query| {
            let (arguments, [topic, guess]) = (self.heap.tuple(&query.arguments), query.details());
            self.heap.tuple(&[self.function_of(query), arguments, topic, guess])
        }));
        let [answers, facts] = so_far.unwrap_or_else(|| [(); 2].map(|()| self.heap.list(&[])));
        let rows = self.heap.tuple(&rows);
        self.call(self.prelude_function(ANSWERER), &[answers, facts, rows], &[])
    }

    /// Tries the current instruction again, with the pair of lists that the prelude has filled.
    pub(super) fn retry(&mut self, lists: Value) -> Step {
        let (frame, lists) = (self.frame(), [0, 1].map(|index| self.heap.field(lists, index)));
        self.heap.give_answers(lists[0], lists[1]);
        // A guess may have reached a register.
        let (mut registers, globals) = (Values::from_slice(self.registers()), &mut self.globals);
        let next = self.heap.undoably(|heap| perform(self.program, &frame, &mut registers, heap, globals));
        if next.is_ok() {
            self.stack[frame.base as usize..].copy_from_slice(&registers);
        }
        let step = match next {
            Ok(Next::Control) => {
                self.heap.drop_answers();
                self.heap.give_answers(lists[0], lists[1]);
                self.control_uncounted()
            }
            next => next.map_err(StepError::from).and_then(|next| self.follow(next)),
        };
        self.heap.drop_answers();
        match step {
            Err(StepError::Fault(Fault::Consult(queries))) => self.consult(&queries, Some(lists)),
            step => step,
        }
    }

    /// Gives a call's result to an instruction that takes no value as it is, and says whether this is one.
    pub(super) fn conclude_with(&mut self, value: Value) -> Result<bool, StepError> {
        let frame = self.frame();
        match frame.op() {
            Op::JumpIf { .. } | Op::JumpIfCompare { .. } | Op::Not { .. } | Op::ForStart { .. }
                if value.is_stand_in() =>
            {
                return Err(self.needs(value, Need::All).into());
            }
            Op::JumpIf { expect, to, .. } | Op::JumpIfCompare { expect, to, .. } => {
                self.jump(if (value == Value::TRUE) == expect { to } else { frame.pc + 1 });
            }
            Op::Not { .. } => self.deliver(Value::bool(value != Value::TRUE)),
            Op::ForStart { state, .. } => {
                let [source, position] = loops::start(&mut self.heap, value)?;
                self.set_register(state, source);
                self.set_register(state + 1, position);
                self.jump(frame.pc + 1);
            }
            _ => return Ok(false),
        }
        Ok(true)
    }
}

/// The function of the prelude for a special method of a container, as in `key=scores.__getitem__`.
fn container_special(object: Value, name: &str) -> Option<&'static str> {
    use Kind::{Array, Bytes, Deque, Dict, FrozenSet, List, Range, Set, Str, Tuple};
    let is_indexed = matches!(object.kind(), List | Tuple | Str | Dict | Range | Deque | Bytes | Array);
    match name {
        "__getitem__" if is_indexed => Some("_item_in"),
        "__contains__" if is_indexed || matches!(object.kind(), Set | FrozenSet) => Some("_is_in"),
        _ => None,
    }
}

fn suggesting<S: AsRef<str>>(fault: Fault, name: &str, names: Vec<S>) -> Fault {
    match did_you_mean(name, names) {
        Some(help) if matches!(&fault, Fault::Raise(error) if error.help.is_none()) => fault.help(help),
        _ => fault,
    }
}
