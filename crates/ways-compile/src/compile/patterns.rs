//! The `match` statement, as plain tests and jumps.

use ruff_python_ast::{Identifier, Pattern, PatternMatchClass, PatternMatchMapping, Singleton, StmtMatch};
use ways_runtime::library::find;
use ways_runtime::ops::CompareOp;
use ways_runtime::{Kind, Value};

use super::bindings::Bindings;
use super::builder::{Label, Location};
use super::{Compiled, Compiler};
use crate::bytecode::{Op, Operand, Reg};

/// One case, while its pattern is compiled.
struct Case<'p> {
    /// The names are bound only once all of it fits. Until then their values are in these registers.
    captures: Vec<(&'p str, Reg)>,
}

impl Compiler<'_, '_> {
    pub(super) fn match_statement(&mut self, statement: &StmtMatch) -> Compiled {
        let subject = self.expression(&statement.subject, None)?;
        let subject = self.current.detached(subject);
        let (subject, after) = (self.current.operand(subject), self.current.label());
        for (index, case) in statement.cases.iter().enumerate() {
            let (top, next) = (self.current.top, self.current.label());
            let is_sure = case.guard.is_none() && case.pattern.is_irrefutable();
            if is_sure && index + 1 < statement.cases.len() {
                let error =
                    self.syntax_error(&case.pattern, "this pattern makes the remaining ones unreachable");
                return Err(error.help(
                    "a bare name takes any value: for a constant, write `Class.NAME` or a literal".to_owned(),
                ));
            }
            self.perhaps(|compiler| {
                let mut names = Bindings::of_pattern(&case.pattern).names();
                names.sort_unstable();
                names.dedup();
                let parts = Case {
                    captures: names.into_iter().map(|name| (name, compiler.current.temporary())).collect(),
                };
                compiler.pattern(&case.pattern, subject, &parts, next)?;
                parts
                    .captures
                    .iter()
                    .try_for_each(|&(name, reg)| compiler.store(name, Location::Reg(reg)))?;
                case.guard.as_ref().map_or(Ok(()), |guard| compiler.jump_if(guard, false, next))?;
                compiler.current.top = top;
                compiler.statements(&case.body)
            })?;
            self.current.emit(Op::Jump { to: after });
            self.current.place_label(next);
        }
        self.current.place_label(after);
        Ok(())
    }

    /// Jumps to `misfit` unless the subject fits.
    fn pattern(&mut self, pattern: &Pattern, subject: Operand, case: &Case<'_>, misfit: Label) -> Compiled {
        let top = self.current.top;
        self.at(pattern, |compiler| {
            match pattern {
                Pattern::MatchValue(value) => {
                    let b = compiler.operand(&value.value)?;
                    compiler.current.emit(Op::JumpIfCompare {
                        op: CompareOp::Equal,
                        expect: false,
                        a: subject,
                        b,
                        to: misfit,
                    });
                }
                Pattern::MatchSingleton(singleton) => {
                    let b = compiler.current.operand(Location::Constant(match singleton.value {
                        Singleton::None => Value::NONE,
                        truth => Value::bool(truth == Singleton::True),
                    }));
                    let is_it = compiler.current.emit_to(top, None, |dst| Op::Is { dst, a: subject, b });
                    compiler.unless(is_it, misfit);
                }
                Pattern::MatchSequence(sequence) => {
                    compiler.sequence_pattern(&sequence.patterns, subject, case, misfit)?
                }
                Pattern::MatchMapping(mapping) => compiler.mapping_pattern(mapping, subject, case, misfit)?,
                Pattern::MatchClass(class) => compiler.class_pattern(class, subject, case, misfit)?,
                Pattern::MatchStar(star) => compiler.capture(star.name.as_ref(), subject, case),
                Pattern::MatchAs(named) => {
                    named
                        .pattern
                        .as_ref()
                        .map_or(Ok(()), |inner| compiler.pattern(inner, subject, case, misfit))?;
                    compiler.capture(named.name.as_ref(), subject, case);
                }
                Pattern::MatchOr(alternatives) => {
                    compiler.any_pattern(&alternatives.patterns, subject, case, misfit)?
                }
            }
            Ok(())
        })?;
        self.current.top = top;
        Ok(())
    }

    fn unless(&mut self, test: Location, to: Label) {
        let a = self.current.operand(test);
        self.current.emit(Op::JumpIf { expect: false, a, to });
    }

    fn capture(&mut self, name: Option<&Identifier>, src: Operand, case: &Case<'_>) {
        if let Some(&(_, dst)) =
            case.captures.iter().find(|it| name.is_some_and(|name| name.as_str() == it.0))
        {
            self.current.emit(Op::Move { dst, src });
        }
    }

    fn any_pattern(
        &mut self,
        patterns: &[Pattern],
        subject: Operand,
        case: &Case<'_>,
        misfit: Label,
    ) -> Compiled {
        let names = |pattern| hashbrown::HashSet::<&str>::from_iter(Bindings::of_pattern(pattern).names());
        if let Some(odd) = patterns.iter().find(|pattern| names(pattern) != names(&patterns[0])) {
            return Err(self.syntax_error(odd, "alternative patterns bind different names"));
        }
        let fits = self.current.label();
        for pattern in patterns {
            let next = self.current.label();
            self.pattern(pattern, subject, case, next)?;
            self.current.emit(Op::Jump { to: fits });
            self.current.place_label(next);
        }
        self.current.emit(Op::Jump { to: misfit });
        self.current.place_label(fits);
        Ok(())
    }

    fn require_type(&mut self, subject: Operand, names: &[(&str, &str)], misfit: Label) {
        let types = self
            .linker
            .heap
            .tuple(&Vec::from_iter(names.iter().filter_map(|(module, name)| find(module, name))));
        let types = self.current.operand(Location::Constant(self.linker.heap.share(types, 0)));
        let is_one = self.call_builtin(self.current.top, None, "isinstance", &[subject, types]);
        self.unless(is_one, misfit);
    }

    fn sequence_pattern(
        &mut self,
        patterns: &[Pattern],
        subject: Operand,
        case: &Case<'_>,
        misfit: Label,
    ) -> Compiled {
        let types =
            [("", "tuple"), ("", "list"), ("", "range"), ("collections", "deque"), ("array", "array")];
        let star = patterns.iter().position(Pattern::is_match_star);
        if patterns.iter().rposition(Pattern::is_match_star) != star || patterns.len() > 1000 {
            return Err(self.syntax_error(self.current.span, "too many starred names or items in a pattern"));
        }
        self.require_type(subject, &types, misfit);
        let length = self.call_builtin(self.current.top, None, "len", &[subject]);
        let least = Location::Constant(Value::size(patterns.len() - usize::from(star.is_some())));
        let (a, b) = (self.current.operand(length), self.current.operand(least));
        let op = if star.is_some() { CompareOp::GreaterOrEqual } else { CompareOp::Equal };
        self.current.emit(Op::JumpIfCompare { op, expect: false, a, b, to: misfit });
        self.item_patterns(patterns, subject, case, misfit)
    }

    fn item_patterns(
        &mut self,
        patterns: &[Pattern],
        src: Operand,
        case: &Case<'_>,
        misfit: Label,
    ) -> Compiled {
        let items = Vec::from_iter(patterns.iter().map(|_| Operand::from(self.current.temporary())));
        let (star, targets) = (patterns.iter().position(Pattern::is_match_star), self.current.list(&items));
        self.current.emit(Op::Unpack { star: star.map(|index| index as u16), src, targets });
        patterns.iter().zip(items).try_for_each(|(pattern, item)| self.pattern(pattern, item, case, misfit))
    }

    fn mapping_pattern(
        &mut self,
        mapping: &PatternMatchMapping,
        container: Operand,
        case: &Case<'_>,
        misfit: Label,
    ) -> Compiled {
        self.require_type(container, &[("", "dict")], misfit);
        let keys = self.operands(&mapping.keys)?;
        for (&key, pattern) in keys.iter().zip(&mapping.patterns) {
            let dst = self.current.temporary();
            self.current.emit(Op::In { dst, item: key, container });
            self.unless(Location::Reg(dst), misfit);
            self.current.emit(Op::GetItem { dst, container, key });
            self.pattern(pattern, dst.into(), case, misfit)?;
        }
        if mapping.rest.is_some() {
            let rest = self.call_builtin(self.current.top, None, "dict", &[container]);
            let container = self.current.operand(rest);
            keys.into_iter().for_each(|key| self.current.emit(Op::DeleteItem { container, key }));
            self.capture(mapping.rest.as_ref(), container, case);
        }
        Ok(())
    }

    fn class_pattern(
        &mut self,
        pattern: &PatternMatchClass,
        subject: Operand,
        case: &Case<'_>,
        misfit: Label,
    ) -> Compiled {
        let class = self.operand(&pattern.cls)?;
        let is_one = self.call_builtin(self.current.top, None, "isinstance", &[subject, class]);
        self.unless(is_one, misfit);
        match &pattern.arguments.patterns[..] {
            [] => {}
            // `int(n)` takes the subject itself.
            [only] if class.constant().is_some_and(|it| it.kind() == Kind::Native) => {
                self.pattern(only, subject, case, misfit)?
            }
            patterns => {
                let count = self.current.operand(Location::Constant(Value::size(patterns.len())));
                let items = self.call_prelude(self.current.top, "_positional", &[subject, class, count]);
                self.unless(items, misfit);
                let items = self.current.operand(items);
                self.item_patterns(patterns, items, case, misfit)?;
            }
        }
        for keyword in &pattern.arguments.keywords {
            let (name, attribute) = (self.text_operand(&keyword.attr), self.linker.attribute(&keyword.attr));
            let has_it = self.call_builtin(self.current.top, None, "hasattr", &[subject, name]);
            self.unless(has_it, misfit);
            let dst = self.current.temporary();
            self.current.emit(Op::GetAttribute { dst, object: subject, attribute });
            self.pattern(&keyword.pattern, dst.into(), case, misfit)?;
        }
        Ok(())
    }
}
