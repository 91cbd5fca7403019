//! Calls and returns, and the binding of arguments to parameters.

use smallvec::SmallVec;
use ways_compile::bytecode::{Code, CodeId, ListId, Op, Role, Signature};
use ways_compile::did_you_mean;
use ways_runtime::objects::{FUNCTION_CELLS, FUNCTION_CODE, FUNCTION_NAME};
use ways_runtime::{ExceptionType, Fault, Kind, Outcome, Value};

use super::general::{Values, known};
use super::{Frame, Machine, Seal, Step, StepError, Stop};

pub(super) const MAX_FRAMES: usize = 100_000;

type Keywords = SmallVec<[(Value, Value); 2]>;

impl<'p> Machine<'p> {
    #[inline]
    pub fn code_of(&self, function: Value) -> &'p Code {
        self.program.code(self.heap.field(function, FUNCTION_CODE).as_size() as CodeId)
    }

    /// The code and the parameters of a function that was written in Python.
    pub fn signature(&self, function: Value) -> Option<(CodeId, &'p Signature)> {
        function.is(Kind::Function).then(|| self.code_of(function)).map(|code| (code.id, &code.signature))
    }

    pub(super) fn is_plain_function(&self, value: Value) -> bool {
        value.is(Kind::Function)
            && self.code_of(value).role != Role::Generator
            && self.code_of(value).twin.is_none()
    }

    pub fn prelude_function(&self, name: &str) -> Value {
        self.program.prelude_function(name)
    }

    /// Call this before a run uses a function of the prelude's late files.
    pub fn load_late_prelude(&mut self) {
        if self.program.load_late(&mut self.heap) {
            self.loop_watch.forget_codec();
        }
    }

    /// From here on the run makes its huge picks in this manner.
    pub fn set_manner(&mut self, manner: crate::folds::Manner) {
        if manner.is_in_parts() {
            self.load_late_prelude();
        }
        self.run.manner = manner;
    }

    /// The call that the current instruction makes, with `first` in place of the first `skip` of its arguments.
    #[inline]
    pub(super) fn call_with(
        &mut self,
        callee: Value,
        first: Option<Value>,
        arguments: ListId,
        skip: usize,
    ) -> Step {
        let caller = self.frame();
        let (operands, names) =
            (&caller.code.list(arguments)[skip..], &caller.code.keywords[arguments as usize]);
        if callee.is(Kind::Function)
            && names.is_empty()
            && self.code_of(callee).plain_arity == Some(operands.len() + usize::from(first.is_some()))
        {
            let base = self.stack.len();
            self.stack.extend(first);
            for operand in operands {
                self.stack.push(operand.read(&self.stack[caller.base as usize..]));
            }
            return self.begin(callee, base, caller.seal);
        }
        let values: Values =
            first.into_iter().chain(operands.iter().map(|operand| operand.read(self.registers()))).collect();
        let (positional, named) = values.split_at(values.len() - names.len());
        let keywords: Keywords = names.iter().copied().zip(named.iter().copied()).collect();
        self.call(callee, positional, &keywords)
    }

    pub(super) fn call_spread(&mut self, callee: Value, parts: ListId) -> Step {
        let parts = self.frame().code.list(parts).iter().map(|part| known(part.read(self.registers())));
        let parts = parts.collect::<Outcome<Values>>()?;
        let arguments = Values::from_slice(self.heap.items(parts[0]));
        let mut keywords = Keywords::new();
        for (name, value) in parts[1..].iter().flat_map(|&dict| self.heap.table_entries(dict)) {
            let text =
                self.heap.as_text(&name).ok_or_else(|| Fault::type_error("keywords must be strings"))?;
            if keywords.iter().any(|(earlier, _)| self.heap.text(earlier) == text) {
                return Err(
                    Fault::type_error(format!("got multiple values for keyword argument '{text}'")).into()
                );
            }
            keywords.push((name, value));
        }
        self.call(callee, &arguments, &keywords)
    }

    pub fn call(&mut self, callee: Value, arguments: &[Value], keywords: &[(Value, Value)]) -> Step {
        if callee.is(Kind::Function) {
            let base = self.stack.len();
            if let Err(fault) = self.bind(callee, arguments, keywords) {
                self.stack.truncate(base);
                return Err(self.advise_on_call(fault, callee, arguments, keywords).into());
            }
            return self.begin(callee, base, self.frame().seal);
        }
        if callee.is_object()
            && let Some((function, first)) = self.delegate_of(callee)
        {
            let arguments: Values = first.iter().chain(arguments).copied().collect();
            // An object's `__call__` may be that object, so each further step takes a frame.
            if function.is_made() {
                return self.call(
                    self.prelude_function("_apply"),
                    &[&[function], &arguments[..]].concat(),
                    keywords,
                );
            }
            return self.call(function, &arguments, keywords);
        } else if !self.makes_changeable(callee) {
            let values = arguments.iter().chain(keywords.iter().map(|(_, value)| value));
            values.chain([&callee]).try_for_each(|&value| known(value).map(drop))?;
        }
        match self.call_without_frame(callee, arguments, keywords) {
            Err(Fault::Defer(name)) => self.call(self.prelude_function(name), arguments, keywords),
            outcome => {
                self.deliver(outcome?);
                Ok(None)
            }
        }
    }

    /// Pushes the first frame of a run.
    pub(super) fn push_call(
        &mut self,
        function: Value,
        arguments: &[Value],
        keywords: &[(Value, Value)],
        seal: Seal,
    ) -> Result<(), StepError> {
        let base = self.stack.len();
        self.bind(function, arguments, keywords)?;
        self.begin(function, base, seal).map(drop)
    }

    /// Starts a function whose parameters are on the stack from `base` on.
    #[inline]
    fn begin(&mut self, function: Value, base: usize, seal: Seal) -> Step {
        let code = self.code_of(function);
        if let Some(twin) = self.twin_of(code, seal) {
            return self.draw(code, twin, base);
        } else if code.captures > 0 {
            self.stack.extend_from_slice(&self.heap.payload(function)[FUNCTION_CELLS..][..code.captures]);
        }
        if code.role == Role::Generator {
            let generator = self.make_generator(code, base);
            self.deliver(generator);
            return Ok(None);
        }
        self.push_frame(code, base, if code.role == Role::Cached { Seal::Cache } else { seal })?;
        if code.role == Role::Cached {
            self.enter_cached_call();
        }
        let is_summarised =
            self.forgetting.summarises(code.id) && seal == Seal::Open && !self.frame().is_guarded();
        Ok(is_summarised.then_some(Stop::Call))
    }

    #[inline]
    pub(crate) fn push_frame(&mut self, code: &'p Code, base: usize, seal: Seal) -> Outcome<()> {
        if self.frames.len() >= MAX_FRAMES && self.frames.len() >= self.heap.recursion_limit
            || base > u32::MAX as usize
        {
            self.stack.truncate(base);
            let fault = Fault::raise(ExceptionType::RecursionError, "maximum recursion depth exceeded");
            return Err(
                fault.help("check that the recursion has a base case, and that every call gets nearer to it")
            );
        }
        self.stack.resize(base + code.registers, Value::UNBOUND);
        self.frames.push(Frame::above(&self.frames, code, base, seal));
        Ok(())
    }

    #[inline]
    pub fn pop_frame(&mut self) {
        let frame = self.frames.pop().expect("a run has a frame");
        self.stack.truncate(frame.base as usize);
        if frame.seal == Seal::Cache && frame.code.role == Role::Cached {
            self.leave_cached_call(frame);
        }
    }

    #[inline]
    pub fn return_value(&mut self, value: Value) -> Step {
        if self.frames.len() == self.root + 1 {
            return Ok(Some(Stop::Finished(value)));
        }
        match self.frame().code.role {
            Role::Generator => {
                self.close_generator(known(value)?);
                self.jump(self.frame().pc + 1);
            }
            Role::Drain if self.frame().code.name == super::objects::ANSWERER => {
                known(value)?;
                self.pop_frame();
                return self.retry(value);
            }
            Role::Drain if value == Value::NONE => self.pop_frame(),
            Role::Drain if !value.is(Kind::Tuple) => {
                self.pop_frame();
                self.substitute(Value::UNBOUND, value)?;
            }
            Role::Drain => {
                let (generator, items) = (self.heap.field(known(value)?, 0), self.heap.field(value, 1));
                self.pop_frame();
                self.substitute(generator, items)?;
            }
            _ => {
                let is_prelude = self.frame().code.module.is_none();
                self.pop_frame();
                if !(is_prelude && self.heap.usage.has_hooks && self.conclude_with(value)?) {
                    self.deliver(value);
                }
            }
        }
        Ok(None)
    }

    /// Puts an iterator over a drained generator's items wherever the current instruction reads the generator.
    fn substitute(&mut self, generator: Value, items: Value) -> Outcome<()> {
        let (frame, mut registers, mut found) = (self.frame(), Vec::new(), false);
        frame.op().reads(frame.code, |operand| registers.extend(operand.reg()));
        for reg in registers {
            if self.registers()[usize::from(reg)] == generator {
                self.set_register(reg, items);
                found = true;
            }
        }
        if let Op::CallSpread { parts, .. } = frame.op() {
            let list = frame.code.list(parts)[0].read(self.registers());
            while let Some(index) = self.heap.items(list).iter().position(|&item| item == generator) {
                self.heap.list_set(list, index, items)?;
                found = true;
            }
        }
        let nested =
            || Fault::unsupported("a generator in this place").help("put `list(...)` around the generator");
        found.then_some(()).ok_or_else(nested)
    }

    /// Pushes the values of a function's parameters.
    fn bind(&mut self, function: Value, arguments: &[Value], keywords: &[(Value, Value)]) -> Outcome<()> {
        let (signature, base) = (&self.code_of(function).signature, self.stack.len());
        let name = self.heap.field(function, FUNCTION_NAME);
        let complaint = |machine: &Self, problem: String| {
            Fault::type_error(format!("{}() {problem}", machine.heap.text(&name)))
        };
        let (given, rest) = arguments.split_at(arguments.len().min(signature.positional));
        self.stack.extend_from_slice(given);
        self.stack.resize(base + signature.names.len(), Value::UNBOUND);
        if signature.has_rest {
            rest.iter().try_for_each(|&value| known(value).map(drop))?;
            self.stack.push(self.heap.tuple(rest));
        } else if !rest.is_empty() {
            let (most, given) = (signature.positional, arguments.len());
            let (plural, verb) = (if most == 1 { "" } else { "s" }, if given == 1 { "was" } else { "were" });
            return Err(complaint(
                self,
                format!("takes {most} positional argument{plural} but {given} {verb} given"),
            ));
        }
        let others = signature.has_keywords.then(|| self.heap.table(Kind::Dict, 0));
        self.stack.extend(others);

        for &(keyword, value) in keywords {
            let (text, names) = (self.heap.text(&keyword), &signature.names[signature.positional_only..]);
            match (names.iter().position(|name| name == text), others) {
                (Some(index), _) => {
                    if std::mem::replace(&mut self.stack[base + signature.positional_only + index], value)
                        != Value::UNBOUND
                    {
                        return Err(complaint(self, format!("got multiple values for argument '{text}'")));
                    }
                }
                (None, Some(others)) => self.heap.table_set(others, keyword, known(value)?)?,
                (None, None) => {
                    let all = || {
                        if names.is_empty() {
                            "it has no parameters".to_owned()
                        } else {
                            format!("it takes {}", names.join(", "))
                        }
                    };
                    let fault = complaint(self, format!("got an unexpected keyword argument '{text}'"));
                    return Err(fault.help(did_you_mean(text, names).unwrap_or_else(all)));
                }
            }
        }
        for (index, default) in signature.defaults.iter().enumerate().skip(given.len()) {
            if self.stack[base + index] == Value::UNBOUND {
                let missing =
                    || complaint(self, format!("is missing the argument '{}'", signature.names[index]));
                self.stack[base + index] = self.heap.field(function, default.ok_or_else(missing)?);
            }
        }
        Ok(())
    }
}
