//! A call of `eval`, which sees the variables around it. The prelude works out the tree that [`super::trees`] makes.

use ruff_python_ast::Expr;
use ways_runtime::Value;

use super::builder::Location;
use super::{Compiled, Compiler, module_value};
use crate::bytecode::{BuildKind, Intrinsic, Op, Operand};

impl Compiler<'_, '_> {
    /// A variable is read only if the text names it, so that a walk can still forget the others.
    pub(super) fn evaluation(&mut self, text: &Expr) -> Compiled<Location> {
        let (top, text) = (self.current.top, self.operand(text)?);
        let (arguments, [tree, names, dst]) =
            (self.current.list(&[text]), [(); 3].map(|()| self.current.temporary()));
        let targets = self.current.list(&[tree.into(), names.into()]);
        self.current.emit(Op::Intrinsic { which: Intrinsic::Parse, dst, arguments });
        self.current.emit(Op::Unpack { star: None, src: dst.into(), targets });
        let (scope, done) = (self.start_building(BuildKind::Dict), self.current.label());
        self.current.emit(Op::JumpIf { expect: false, a: names.into(), to: done });
        let mut variables =
            Vec::from_iter(self.current.blocks.iter().flat_map(|block| block.variables.keys().cloned()));
        variables.sort_unstable();
        for name in variables {
            let (item, next) = (self.text_operand(&name), self.current.label());
            self.current.emit(Op::In { dst, item, container: names.into() });
            self.current.emit(Op::JumpIf { expect: false, a: dst.into(), to: next });
            let value = self.load_variable(&name, None)?;
            let value = self.current.operand(value);
            self.current.emit(Op::SetItem { container: scope.into(), key: item, value });
            self.current.place_label(next);
            self.current.top = scope + 1;
        }
        self.current.place_label(done);
        let module = Operand::of_constant(self.namespace.module.map_or(Value::NONE, module_value));
        Ok(self.call_prelude(
            top,
            "_evaluated",
            &[tree.into(), scope.into(), module.unwrap_or(Operand::NONE)],
        ))
    }
}
