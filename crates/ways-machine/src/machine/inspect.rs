//! Looks inside a puzzle: the variables of a run, and the clues that a question can reach.

use hashbrown::HashSet;
use ways_compile::Span;
use ways_compile::bytecode::{Code, CodeId, Op, PickKind, Reg, SlipKind};
use ways_runtime::{Kind, Value, library};

use super::{Machine, Question};

/// What the functions that a question can call hold.
pub struct Survey {
    /// Their calls of `require`, in the order of the source.
    pub clues: Vec<Span>,
    pub may_use_chance: bool,
    pub may_rotate: bool,
    /// Whether they use a word for grids.
    pub has_cells: bool,
    /// Whether one is a puzzle that returns a value, and whose end a run may reach.
    pub may_reach_end: bool,
}

impl<'p> Machine<'p> {
    /// The variables of the function that the question is about, in the order of the source. Left out are
    /// parameters that keep their value, helper functions, and names that start with `_`.
    pub fn locals(&self) -> Vec<(&'p str, Value)> {
        let frame = self.frames[self.root];
        let (code, registers) = (frame.code, &self.stack[frame.base as usize..]);
        let own = code.locals.iter().filter(|local| {
            let reg = usize::from(local.reg);
            let is_given = reg < code.signature.registers() + code.captures && !is_assigned(code, local.reg);
            code.module.is_some() && reg < code.variables && !is_given && !local.name.starts_with('_')
        });
        let values = own.map(|local| match registers[usize::from(local.reg)] {
            cell if cell.is(Kind::Cell) => (local.name.as_str(), self.heap.field(cell, 0)),
            value => (local.name.as_str(), value),
        });
        let holds_real = |value| self.heap.reachable(&[value], |_| true).iter().any(|it| it.is(Kind::Real));
        values
            .filter(|&(_, value)| is_data(value) && !(self.heap.dice.is_imported && holds_real(value)))
            .collect()
    }

    /// The same question, in which only the runs with one of these results are ways. They make the same picks.
    pub fn giving(&mut self, question: &Question, results: &[Value]) -> Question {
        let given = [question.function, self.heap.list(results)];
        Question {
            function: self.prelude_function("_giving"),
            arguments: [&given, &question.arguments[..]].concat(),
            keywords: question.keywords.clone(),
        }
    }

    /// Whether a run of the current question may reach the end of a puzzle that elsewhere returns a value.
    pub fn may_reach_end(&self) -> bool {
        let frames = &self.frames[self.root..];
        let held = self.stack[frames[0].base as usize..].iter().flat_map(|&value| self.codes_in(value));
        self.program.codes.iter().any(|code| code.has_slip(SlipKind::End))
            && self.survey_codes(frames.iter().map(|frame| frame.code.id).chain(held).collect()).may_reach_end
    }

    /// Follows every name that the function uses, so it may find more than a run reaches. With no function, it
    /// surveys all the files.
    pub fn survey(&self, function: Option<Value>) -> Survey {
        self.survey_codes(match function {
            Some(function) => self.codes_in(function),
            None => self.program.codes.iter().map(|code| code.id).collect(),
        })
    }

    fn survey_codes(&self, mut waiting: Vec<CodeId>) -> Survey {
        let program = self.program;
        let (mut codes, mut globals, mut may_use_chance) = (HashSet::new(), HashSet::new(), false);
        let (rotate, mut may_rotate) = (library::find("ways", "rotate"), false);
        let word = |name: &str| library::find("ways", name).or_else(|| Some(program.prelude.get(name)?.1));
        let (grid_words, mut has_cells) = (ways_compile::library::GRID_WORDS.map(word), false);
        while let Some(id) = waiting.pop() {
            if program.code(id).module.is_none() || !codes.insert(id) {
                continue;
            }
            for &op in &program.code(id).ops {
                op.reads(program.code(id), |operand| {
                    may_rotate |= operand.constant() == rotate;
                    has_cells |= operand.constant().is_some() && grid_words.contains(&operand.constant());
                });
                let mut used = Vec::new();
                match op {
                    Op::MakeFunction { code, .. } => waiting.push(code),
                    Op::Pick { kind, .. } => may_use_chance |= kind == PickKind::Chance,
                    Op::LoadGlobal { global, .. } => used.push(global as usize),
                    // It may be `module.function`.
                    Op::GetAttribute { attribute, .. } | Op::CallMethod { attribute, .. } => {
                        waiting
                            .extend(self.members_named(attribute).flat_map(|member| self.codes_in(member)));
                        let name = &program.attributes[attribute as usize].name;
                        used.extend((0..program.globals.len()).filter(|&global| {
                            program.globals[global].name == *name
                                && program.globals[global].module != program.main
                        }));
                    }
                    // `chance(options, weights=...)` goes through the prelude.
                    Op::Call { callee, .. } | Op::CallSpread { callee, .. } => {
                        let callee = callee.constant().filter(|callee| callee.is(Kind::Function));
                        may_use_chance |= callee == Some(self.prelude_function("chance"))
                            || callee.is_some_and(|callee| self.code_of(callee).twin.is_some());
                    }
                    _ => {}
                }
                for global in used.into_iter().filter(|&global| globals.insert(global)) {
                    waiting.extend(self.codes_in(self.globals[global]));
                }
            }
        }
        let may_reach_end = codes.iter().any(|&id| program.code(id).has_slip(SlipKind::End));
        Survey { clues: program.clues_in(codes), may_use_chance, may_rotate, has_cells, may_reach_end }
    }

    /// The functions that a value is or holds.
    fn codes_in(&self, value: Value) -> Vec<CodeId> {
        let mut held = self.heap.reachable(&[value], |_| true);
        let classes = held.iter().filter(|&&it| self.heap.is_top_level_class(it));
        let members = Vec::from_iter(classes.flat_map(|&class| self.heap.implicit_members(class)));
        held.extend(self.heap.reachable(&members, |_| true));
        let functions = held.into_iter().filter(|it| it.is(Kind::Function));
        functions.map(|function| self.code_of(function).id).collect()
    }
}

fn is_assigned(code: &Code, variable: Reg) -> bool {
    code.ops.iter().any(|&op| match op {
        Op::NewCell { .. } => false,
        Op::StoreCell { cell, .. } => cell == variable,
        _ => op.overwrites(code, variable),
    })
}

pub(super) fn is_data(value: Value) -> bool {
    use Kind::*;
    let is_code = matches!(value.kind(), Function | Method | Native | Module | Class | ExceptionType);
    !is_code && !matches!(value.kind(), Unbound | Generator | Iterator) && !value.is_stand_in()
}
