//! A direct call of `decide` becomes a pick, whose second operand is the pair of its `want` and its `sees`.

use ruff_python_ast::helpers::any_over_body;
use ruff_python_ast::{Arguments, Expr, Stmt};
use ways_runtime::Value;

use super::builder::Location;
use super::{Compiled, Compiler};
use crate::bytecode::{BuildKind, Intrinsic, Op, Operand, PickKind, Reg};
use crate::library::OMITTED;

const PARAMETERS: [&str; 3] = ["options", "want", "sees"];

impl Compiler<'_, '_> {
    /// Says whether the value is `decide`, and tells the program if a file of the user's has named it.
    pub(super) fn note_decide(&mut self, value: Value) -> bool {
        let is_decide = value.is_object() && self.linker.program.prelude["decide"].1 == value;
        self.linker.program.names_decide |= is_decide && !self.is_prelude();
        is_decide
    }

    /// Emits a gate if the code seems to call `decide`. A gate too many or too few costs only time.
    pub(super) fn gate_for(&mut self, body: &[Stmt]) {
        let decides = |expr: &Expr| match expr {
            Expr::Name(name) => name.id == "decide",
            Expr::Attribute(attribute) => attribute.attr.as_str() == "decide",
            _ => false,
        };
        if !self.is_prelude() && any_over_body(body, decides) {
            let (top, arguments) = (self.current.top, self.current.list(&[]));
            self.current.emit_to(top, None, |dst| Op::Intrinsic { which: Intrinsic::Gate, dst, arguments });
            self.current.top = top;
        }
    }

    /// `None` for any other call. One whose arguments do not fit goes to the prelude, which reports it.
    pub(super) fn decision(
        &mut self,
        callee: Option<Value>,
        Arguments { args, keywords, .. }: &Arguments,
        dst: Option<Reg>,
    ) -> Compiled<Option<Location>> {
        if !callee.is_some_and(|callee| self.note_decide(callee)) || !(1..=3).contains(&args.len()) {
            return Ok(None);
        }
        let mut given = Vec::from_iter(args.iter().enumerate());
        for keyword in keywords {
            let place = PARAMETERS
                .iter()
                .position(|name| keyword.arg.as_ref().is_some_and(|it| it.as_str() == *name));
            match place.filter(|&place| given.iter().all(|&(taken, _)| taken != place)) {
                Some(place) => given.push((place, &keyword.value)),
                None => return Ok(None),
            }
        }
        let (top, mut operands) = (self.current.top, [None; 3]);
        for (place, argument) in given {
            operands[place] =
                Some(if place == 0 { self.iterable(argument)? } else { self.operand(argument)? });
        }
        let [options, want, sees]: [Operand; 3] = operands
            .map(|operand| operand.unwrap_or_else(|| self.current.operand(Location::Constant(OMITTED))));
        let terms = self.build(self.current.top, None, BuildKind::Tuple, &[want, sees]);
        let (kind, weights) = (PickKind::Decide, self.current.operand(terms));
        Ok(Some(self.current.emit_to(top, dst, |dst| Op::Pick { kind, dst, options, weights })))
    }
}
