//! Whether code is known to end, told without running it.
//!
//! A run that never ends is no way. So the walk and the search may leave out code that only builds a result only if it
//! has none of the four means of going on for ever:
//!
//! - a `while`;
//! - an endless iterator, such as `itertools.count()`;
//! - a `for` over a list that grows meanwhile;
//! - recursion: by names that lead in a circle, or through a function that is handed round as a value and itself
//!   calls whatever it is handed.

use hashbrown::{HashMap, HashSet};
use ways_compile::bytecode::{Change, Code, CodeId, Module, Op, Operand, Pc, Role};
use ways_compile::library::is_changer;
use ways_runtime::library::Gives;
use ways_runtime::library::Native;
use ways_runtime::{Kind, Value, iterate};

use super::{Lead, Machine};

/// What a call of a function may do, with the functions that it calls by name.
#[derive(Clone, Copy, Default)]
struct Conduct {
    may_not_end: bool,
    /// It may call a function that it does not name.
    calls_values: bool,
    /// It may make a list longer that it was given.
    grows: bool,
}

impl Conduct {
    const ENDLESS: Conduct = Conduct { may_not_end: true, calls_values: true, grows: true };
}

struct Inquiry<'m, 'p> {
    machine: &'m Machine<'p>,
    /// A function counts as endless while it is being looked into, so a circle of names finds itself.
    conducts: HashMap<CodeId, Conduct>,
    seen: HashSet<Value>,
}

impl Machine<'_> {
    /// Whether a native can take a method of one of the puzzle's classes by its name.
    fn finds_methods(&self, native: Value) -> bool {
        Native::of(native).facts.gives == Gives::Method && !self.heap.top_level_classes().is_empty()
    }

    fn inquiry(&self) -> Inquiry<'_, '_> {
        Inquiry { machine: self, conducts: HashMap::new(), seen: HashSet::new() }
    }

    /// Whether these instructions end, if the values in their registers do.
    pub fn instructions_end(&self, code: &Code, pcs: &[Pc]) -> bool {
        !self.inquiry().instructions(code, pcs).may_not_end
    }

    /// Whether calling or going through the values, or anything that they hold, ends.
    pub fn values_end(&self, values: &[Value]) -> bool {
        self.inquiry().values_end(values.to_vec())
    }
}

/// The operand that the instruction calls, and with how many arguments if that is plain.
fn callee_of(code: &Code, op: Op) -> Option<(Operand, Option<usize>)> {
    match op {
        Op::CallNative { native, arguments, .. } => Some((native, Some(code.list(arguments).len()))),
        Op::Call { callee, .. } | Op::CallSpread { callee, .. } => Some((callee, None)),
        _ => None,
    }
}

/// The instruction that names the callee of the call at `pc`, if one does for every run.
fn naming(code: &Code, pc: Pc) -> Option<Pc> {
    let Some(reg) = callee_of(code, code.ops[pc as usize])?.0.reg() else { return Some(pc) };
    let source = (0..pc).rfind(|&at| code.ops[at as usize].overwrites(code, reg))?;
    let is_between = |at: Pc| source < at && at <= pc;
    let is_joined =
        (0..).zip(&code.ops).any(|(at, op)| !is_between(at) && op.target().is_some_and(is_between));
    let is_name = matches!(
        code.ops[source as usize],
        Op::Const { .. } | Op::LoadGlobal { .. } | Op::MakeFunction { .. }
    );
    (is_name && !is_joined && usize::from(reg) >= code.variables).then_some(source)
}

impl Inquiry<'_, '_> {
    fn function(&mut self, id: CodeId) -> Conduct {
        let program = self.machine.program;
        let code = program.code(id);
        // The prelude's loops end with their iterables, unless they are marked.
        if code.module.is_none() {
            let grows = is_changer(program, code);
            return Conduct { may_not_end: code.is_endless, calls_values: true, grows };
        } else if let Some(&known) = self.conducts.get(&id) {
            return known;
        }
        self.conducts.insert(id, Conduct::ENDLESS);
        let mut conduct = self.instructions(code, &Vec::from_iter(0..code.ops.len() as Pc));
        conduct.grows |= code.feeding(program).grows_given;
        // It runs in the middle of any loop.
        conduct.may_not_end |= conduct.grows && code.role == Role::Generator;
        self.conducts.insert(id, conduct);
        conduct
    }

    fn instructions(&mut self, code: &Code, pcs: &[Pc]) -> Conduct {
        let (machine, mut all) = (self.machine, Conduct::default());
        let calls: HashMap<Pc, Pc> = pcs.iter().filter_map(|&pc| Some((naming(code, pc)?, pc))).collect();
        let is_in_loop_over_list = |pc: Pc| {
            let holds =
                |&end: &Pc| code.ops[end as usize].target().is_some_and(|body| (body..end).contains(&pc));
            code.feeding(machine.program).over_lists.iter().any(holds)
        };
        for &pc in pcs {
            let op = code.ops[pc as usize];
            all.may_not_end |= self.loops(code, pc);
            all.calls_values |= match op {
                Op::Call { .. } | Op::CallSpread { .. } => naming(code, pc).is_none(),
                Op::CallMethod { attribute, arguments, .. } => {
                    let name = &machine.program.attributes[attribute as usize];
                    let is_native = name.methods.all().next().is_some();
                    is_native && !code.keywords[arguments as usize].is_empty()
                        || name.is_assigned
                        || !is_native && !name.is_member
                }
                _ => false,
            };
            let mut leads = Vec::new();
            machine.leads_of_instruction(code, op, |lead| leads.push(lead));
            // An instruction reads its callee last, and the methods that it may call come last too.
            let (call, callees) = match op {
                Op::CallMethod { attribute, .. } => (pc, machine.members_named(attribute).count()),
                _ => calls.get(&pc).map_or((pc, 0), |&call| (call, 1)),
            };
            for callee in leads.split_off(leads.len().saturating_sub(callees)) {
                let conduct = self.call(callee, callee_of(code, code.ops[call as usize]).and_then(|it| it.1));
                all.may_not_end |= conduct.may_not_end || conduct.grows && is_in_loop_over_list(call);
                all.calls_values |= conduct.calls_values;
                all.grows |= conduct.grows;
            }
            all.may_not_end |= !leads.into_iter().all(|lead| match lead {
                Lead::Code(id) => self.ends_as_value(id),
                Lead::Value(value) => self.values_end(vec![value]),
            });
        }
        all
    }

    /// Whether the instruction closes a loop that may not end, or takes a method that could feed one.
    fn loops(&self, code: &Code, pc: Pc) -> bool {
        let program = self.machine.program;
        match code.ops[pc as usize] {
            _ if code.module.is_none() => code.is_endless,
            Op::Loop { .. } | Op::Import { .. } => true,
            Op::ForNext { .. } => code.feeding(program).self_feeding.contains(&pc),
            op => matches!(op.effects(program, code).changes, Some(Change::Later(_))),
        }
    }

    /// `arguments` is given for a native that is called without keywords.
    fn call(&mut self, callee: Lead, arguments: Option<usize>) -> Conduct {
        let heap = &self.machine.heap;
        match callee {
            Lead::Code(id) => self.function(id),
            Lead::Value(value) if value.kind() == Kind::Native => {
                let (native, has_keywords) = (Native::of(value), arguments.is_none());
                Conduct {
                    may_not_end: native.facts.may_be_endless(arguments) || self.machine.finds_methods(value),
                    calls_values: has_keywords,
                    grows: has_keywords && native.facts.changes_first(),
                }
            }
            Lead::Value(function) if function.is(Kind::Function) => {
                let mut conduct = self.function(self.machine.code_of(function).id);
                conduct.may_not_end |= !self.values_end(heap.children(function).to_vec());
                conduct
            }
            Lead::Value(method) if method.is(Kind::Method) && heap.payload(method).len() == 1 => {
                self.call(Lead::Value(heap.field(method, 0)), None)
            }
            Lead::Value(other) => {
                Conduct { may_not_end: !self.values_end(vec![other]), ..Conduct::default() }
            }
        }
    }

    /// For a function that could be called from anywhere, and with anything.
    fn ends_as_value(&mut self, id: CodeId) -> bool {
        let Conduct { may_not_end, calls_values, grows } = self.function(id);
        !(may_not_end || calls_values || grows)
    }

    fn values_end(&mut self, mut waiting: Vec<Value>) -> bool {
        let (machine, heap) = (self.machine, &self.machine.heap);
        while let Some(value) = waiting.pop() {
            if !machine.is_active(value) || !self.seen.insert(value) {
                continue;
            }
            waiting.extend(heap.children(value));
            let ends = match value.kind() {
                Kind::Native => {
                    let facts = Native::of(value).facts;
                    !facts.may_be_endless(None) && !facts.changes_first() && !machine.finds_methods(value)
                }
                Kind::Iterator => !iterate::is_endless(heap, value),
                // Going through its objects needs no loop of their own to go on for ever.
                Kind::Class => {
                    waiting.extend(heap.implicit_members(value));
                    let has = |name| heap.member_named(value, name).is_some();
                    !has("__next__") && (has("__iter__") || !has("__getitem__"))
                }
                Kind::Function => self.ends_as_value(machine.code_of(value).id),
                Kind::Generator => !self.function(heap.field(value, 0).as_size() as CodeId).may_not_end,
                _ => match machine.module_of(value) {
                    Some(Module::File { globals, .. }) => {
                        waiting.extend(globals.values().map(|&global| machine.globals[global as usize]));
                        true
                    }
                    library => library.is_none(),
                },
            };
            if !ends {
                return false;
            }
        }
        true
    }
}
