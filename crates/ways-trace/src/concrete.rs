//! Which operations only move their operands' items about, and so can be left to the interpreter even when
//! those are unknown.
//!
//! A wrong yes here lets the runtime take a symbol for a value, and can give a wrong count. When in doubt, no.

use ways_compile::bytecode::{BuildKind, Role};
use ways_runtime::classes::{Recipe, recipe_for};
use ways_runtime::library::Sight;
use ways_runtime::objects::{DictFlavour, ViewOf};
use ways_runtime::ops::BinaryOp;
use ways_runtime::ops::CompareOp;
use ways_runtime::{ExceptionType, Kind, Value};

use super::Tracer;
use super::operation::Operation;
use super::terms::is_symbol;

impl Tracer<'_, '_, '_> {
    fn can_show(&self, value: Value, sight: Sight) -> bool {
        let is_row = |&row: &Value| self.is_sequence(row) || self.is_known(row);
        match sight {
            Sight::Nothing => true,
            Sight::Shape => self.has_known_shape(value),
            Sight::Rows if self.is_sequence(value) => {
                let rows = self.machine.heap.items(value);
                // Rows of text are joined again, which reads the cells.
                rows.iter().all(is_row)
                    && (rows.iter().all(|row| row.kind() != Kind::Str) || self.is_known(value))
            }
            Sight::Rows | Sight::Everything => self.is_known(value),
        }
    }

    /// Whether it is a list or a tuple whose length is known.
    pub(super) fn is_sequence(&self, value: Value) -> bool {
        matches!(value.kind(), Kind::List | Kind::Tuple | Kind::Record) && !self.is_ragged(value)
    }

    /// Whether freezing the value copies sequences, and hashes no unknown.
    fn freezes_concretely(&self, value: Value) -> bool {
        !self.reaches(value, |part| match part.kind() {
            _ if is_symbol(part) => self.holds_mutable(part),
            Kind::Dict | Kind::Instance => !self.is_known(part),
            _ => self.is_ragged(part),
        })
    }

    /// Whether the interpreter can do the operation as it stands.
    pub(super) fn can_run_concretely(&self, operation: &Operation, operands: &[Value]) -> bool {
        let (known, shaped) =
            (|value: Value| self.is_known(value), |value: Value| self.has_known_shape(value));
        let heap = &self.machine.heap;
        let is_concrete = match (operation, operands) {
            (Operation::Binary(BinaryOp::Add), &[a, b]) => self.is_sequence(a) && self.is_sequence(b),
            (Operation::InPlace(BinaryOp::Add), &[a, b]) => a.is(Kind::List) && shaped(a) && shaped(b),
            (Operation::Binary(BinaryOp::Multiply) | Operation::InPlace(BinaryOp::Multiply), &[a, b]) => {
                self.is_sequence(a) && b.is_small() || a.is_small() && self.is_sequence(b)
            }
            (Operation::Is, &[a, b]) => {
                let is_by_value =
                    |it: Value| matches!(it.kind(), Kind::Tuple | Kind::Record | Kind::Struct | Kind::Method);
                !(is_symbol(a) || is_symbol(b) || is_by_value(a) && is_by_value(b))
            }
            (Operation::Compare(CompareOp::Equal | CompareOp::NotEqual), &[a, b]) => {
                self.compare_by_identity(a, b)
            }
            (Operation::SetAttribute(_), _) => true,
            (Operation::Contains, &[container, item]) => match container.kind() {
                Kind::Generator => true,
                Kind::View if heap.view_of(container) != ViewOf::Keys => false,
                Kind::Dict | Kind::View => shaped(container) && known(item),
                _ => false,
            },
            (Operation::Item | Operation::DeleteItem | Operation::Slice, &[container, ref keys @ ..]) => {
                return shaped(container) && keys.iter().all(|&key| known(key));
            }
            (Operation::SetItem, &[container, key, value]) => {
                return shaped(container)
                    && known(key)
                    && (!key.is(Kind::Slice) || shaped(value))
                    && (!container.is(Kind::Array) || known(value));
            }
            (Operation::Append, &[target, item, _]) => {
                return shaped(target) && (target.is(Kind::List) || known(item));
            }
            (Operation::Exactly(_) | Operation::Truth, &[value]) => return shaped(value),
            (Operation::Attribute(_), &[object]) => return !is_symbol(object),
            (Operation::Build(BuildKind::Tuple | BuildKind::List), _) => true,
            (Operation::Build(BuildKind::Dict), _) => operands.iter().step_by(2).all(|&key| known(key)),
            (Operation::Call(_), &[callee, ..]) if callee.is(Kind::Function) => {
                return self.machine.code_of(callee).role == Role::Cached
                    && operands.iter().all(|&it| known(it));
            }
            (Operation::Call(_), &[callee, ..]) if callee.is(Kind::Class) => {
                return matches!(recipe_for(heap, callee), Recipe::Native);
            }
            (Operation::Call(_), &[callee, ..]) if callee.is_made() || callee.is(Kind::Method) => {
                return false;
            }
            (Operation::Call(_), &[callee, ..]) if ExceptionType::of(callee).is_some() => true,
            _ if let Some((native, positional, _)) = operation.native_call(operands) => {
                let is_plain_dict = |it: Value| {
                    it.is(Kind::Dict) && shaped(it) && heap.dict_flavour(it) != DictFlavour::Counter
                };
                return match (native.name, positional) {
                    (_, &[first]) if native.facts.defers_generator && first.is(Kind::Generator) => true,
                    ("_made" | "type.object.__new__" | "_caught", &[first, ..]) => !is_symbol(first),
                    (
                        "getattr" | "hasattr" | "setattr" | "_keep" | "type.object.__setattr__",
                        &[object, name, ..],
                    ) => !is_symbol(object) && known(name),
                    ("callable", &[value]) => !is_symbol(value),
                    ("isinstance", &[value, kinds]) => !is_symbol(value) && known(kinds),
                    ("_frozen", &[value]) => self.freezes_concretely(value),
                    ("dict" | "dict.update", _) if positional.iter().all(|&it| is_plain_dict(it)) => true,
                    _ => operands[1..]
                        .iter()
                        .enumerate()
                        .all(|(place, &argument)| self.can_show(argument, native.facts.sight(place))),
                };
            }
            _ => false,
        };
        is_concrete || operands.iter().all(|&operand| known(operand))
    }
}
