//! Expressions. Each is compiled to a [`Location`], with a hint of the register that is to hold it.
//!
//! The hinted register may be a variable that the expression reads, so only the last instruction writes it.

use ruff_python_ast::{
    self as ast, ConversionFlag, Expr, FStringPart, InterpolatedStringElement, Operator, UnaryOp,
};
use ruff_text_size::Ranged;
use ways_runtime::ops::{self, BinaryOp};
use ways_runtime::{Kind, Value};

use super::builder::Location;
use super::literal::literal;

use super::{Compiled, Compiler};
use crate::bytecode::{BuildKind, Conversion, Op, Operand, Reg};
use crate::library;

/// A longer display is built item by item, so that it needs few registers.
const MOST_ITEMS_AT_ONCE: usize = 500;

/// `None` for `@`, which only a class can define.
pub(super) fn binary_op(operator: Operator) -> Option<BinaryOp> {
    Some(match operator {
        Operator::Add => BinaryOp::Add,
        Operator::Sub => BinaryOp::Subtract,
        Operator::Mult => BinaryOp::Multiply,
        Operator::Div => BinaryOp::Divide,
        Operator::FloorDiv => BinaryOp::FloorDivide,
        Operator::Mod => BinaryOp::Modulo,
        Operator::Pow => BinaryOp::Power,
        Operator::LShift => BinaryOp::ShiftLeft,
        Operator::RShift => BinaryOp::ShiftRight,
        Operator::BitAnd => BinaryOp::And,
        Operator::BitOr => BinaryOp::Or,
        Operator::BitXor => BinaryOp::Xor,
        Operator::MatMult => return None,
    })
}

impl Compiler<'_, '_> {
    pub(super) fn expression(&mut self, expr: &Expr, dst: Option<Reg>) -> Compiled<Location> {
        self.at(expr, |compiler| compiler.expression_here(expr, dst))
    }

    pub(super) fn operand(&mut self, expr: &Expr) -> Compiled<Operand> {
        let place = self.expression(expr, None)?;
        Ok(self.current.operand(place))
    }

    pub(super) fn operands<'e>(
        &mut self,
        exprs: impl IntoIterator<Item = &'e Expr>,
    ) -> Compiled<Vec<Operand>> {
        exprs.into_iter().map(|expr| self.operand(expr)).collect()
    }

    pub(super) fn expression_into(&mut self, expr: &Expr, dst: Reg) -> Compiled {
        let top = self.current.top;
        let place = self.expression(expr, Some(dst))?;
        self.current.move_to(dst, place);
        self.current.top = top;
        Ok(())
    }

    /// An operand that is only looped over or searched, so that a list display may as well be a tuple.
    pub(super) fn iterable(&mut self, expr: &Expr) -> Compiled<Operand> {
        let Expr::List(list) = expr else { return self.operand(expr) };
        let place = self.at(expr, |compiler| compiler.display(BuildKind::Tuple, &list.elts, None))?;
        Ok(self.current.operand(place))
    }

    fn expression_here(&mut self, expr: &Expr, dst: Option<Reg>) -> Compiled<Location> {
        let top = self.current.top;
        if let Some(value) = self.known_value(expr) {
            self.note_decide(value);
            return Ok(Location::Constant(value));
        }
        match expr {
            Expr::Name(name) => self.load(&name.id, dst),
            Expr::NoneLiteral(_)
            | Expr::BooleanLiteral(_)
            | Expr::StringLiteral(_)
            | Expr::BytesLiteral(_)
            | Expr::NumberLiteral(_) => {
                let value = literal(self.linker.heap, expr)
                    .ok_or_else(|| self.syntax_error(expr, "this literal is too large"))?;
                Ok(Location::Constant(self.linker.heap.share(value, 0)))
            }
            Expr::EllipsisLiteral(_) => Ok(Location::Constant(library::OMITTED)),
            Expr::BinOp(binary) => {
                let (a, b) = (self.expression(&binary.left, None)?, self.expression(&binary.right, None)?);
                self.binary(top, dst, binary.op, false, a, b)
            }
            Expr::UnaryOp(unary) => self.unary(unary, dst),
            Expr::BoolOp(boolean) => self.boolean_value(boolean),
            Expr::Compare(compare) => self.comparison_value(compare, dst),
            Expr::If(choice) => self.conditional_value(choice),
            Expr::Named(named) => {
                let value = self.expression(&named.value, None)?;
                let value = self.current.detached(value);
                self.assign(&named.target, value).map(|()| value)
            }
            Expr::Tuple(tuple) => self.display(BuildKind::Tuple, &tuple.elts, dst),
            Expr::List(list) => self.display(BuildKind::List, &list.elts, dst),
            Expr::Set(set) => self.display(BuildKind::Set, &set.elts, dst),
            Expr::Dict(dict) => self.dict_display(dict),
            Expr::ListComp(list) => self.collect(BuildKind::List, &list.generators, &list.elt, None),
            Expr::SetComp(set) => self.collect(BuildKind::Set, &set.generators, &set.elt, None),
            Expr::DictComp(dict) => match &dict.key {
                Some(key) => self.collect(BuildKind::Dict, &dict.generators, key, Some(&dict.value)),
                None => Err(self.syntax_error(expr, "dict unpacking cannot be used in dict comprehension")),
            },
            Expr::Generator(generator) => self.generator_expression(generator, dst),
            Expr::Lambda(lambda) => self.lambda(lambda, dst),
            Expr::Call(call) => self.call(call, dst),
            Expr::Attribute(attribute) => {
                let (object, attribute) = (self.operand(&attribute.value)?, self.attribute(&attribute.attr));
                Ok(self.current.emit_to(top, dst, |dst| Op::GetAttribute { dst, object, attribute }))
            }
            Expr::Subscript(subscript) => {
                let container = self.operand(&subscript.value)?;
                if let Expr::Slice(slice) = &*subscript.slice {
                    let [start, stop, step] = self.bounds(slice)?;
                    let parts = self.current.list(&[container, start, stop, step]);
                    return Ok(self.current.emit_to(top, dst, |dst| Op::GetSlice { dst, parts }));
                }
                let key = self.operand(&subscript.slice)?;
                Ok(self.current.emit_to(top, dst, |dst| Op::GetItem { dst, container, key }))
            }
            Expr::Slice(slice) => {
                let bounds = self.bounds(slice)?;
                Ok(self.build(top, dst, BuildKind::Slice, &bounds))
            }
            Expr::FString(text) => self.formatted_string(text, dst),
            Expr::Yield(_) | Expr::YieldFrom(_) => self.yield_value(expr),
            Expr::Starred(_) => Err(self.syntax_error(expr, "can't use starred expression here")),

            Expr::Await(_) => self.refuse(expr, "`await`", "call the function directly"),
            Expr::TString(_) | Expr::IpyEscapeCommand(_) => Err(self.syntax_error(expr, "invalid syntax")),
        }
    }

    pub(super) fn binary(
        &mut self,
        top: Reg,
        dst: Option<Reg>,
        operator: Operator,
        in_place: bool,
        a: Location,
        b: Location,
    ) -> Compiled<Location> {
        let Some(op) = binary_op(operator) else {
            let arguments =
                [a, b, Location::Constant(Value::bool(in_place))].map(|it| self.current.operand(it));
            return Ok(self.call_prelude(top, "_matmul", &arguments));
        };
        if let (Location::Constant(x), Location::Constant(y)) = (a, b)
            && let (true, Some(right)) = (x.is_small(), y.as_small())
            && (right <= 256 || !matches!(op, BinaryOp::Power | BinaryOp::ShiftLeft))
            && let Ok(value) = ops::binary(self.linker.heap, op, x, y)
        {
            return Ok(Location::Constant(self.linker.heap.share(value, 0)));
        }
        let (a, b) = (self.current.operand(a), self.current.operand(b));
        Ok(self.current.emit_to(top, dst, |dst| match op {
            BinaryOp::Add => Op::Add { in_place, dst, a, b },
            BinaryOp::Subtract => Op::Subtract { in_place, dst, a, b },
            op => Op::Binary { op, in_place, dst, a, b },
        }))
    }

    fn unary(&mut self, unary: &ast::ExprUnaryOp, dst: Option<Reg>) -> Compiled<Location> {
        let top = self.current.top;
        let place = self.expression(&unary.operand, None)?;
        let op = match unary.op {
            UnaryOp::USub => ops::UnaryOp::Negate,
            UnaryOp::UAdd => ops::UnaryOp::Plus,
            UnaryOp::Invert => ops::UnaryOp::Invert,
            UnaryOp::Not => {
                let a = self.current.operand(place);
                return Ok(self.current.emit_to(top, dst, |dst| Op::Not { dst, a }));
            }
        };
        if let Location::Constant(value) = place
            && let Ok(value) = ops::unary(self.linker.heap, op, value)
        {
            return Ok(Location::Constant(self.linker.heap.share(value, 0)));
        }
        let a = self.current.operand(place);
        Ok(self.current.emit_to(top, dst, |dst| Op::Unary { op, dst, a }))
    }

    fn bounds(&mut self, slice: &ast::ExprSlice) -> Compiled<[Operand; 3]> {
        let mut bound =
            |expr: &Option<Box<Expr>>| expr.as_ref().map_or(Ok(Operand::NONE), |expr| self.operand(expr));
        Ok([bound(&slice.lower)?, bound(&slice.upper)?, bound(&slice.step)?])
    }

    pub(super) fn build(
        &mut self,
        top: Reg,
        dst: Option<Reg>,
        shape: BuildKind,
        items: &[Operand],
    ) -> Location {
        let items = self.current.list(items);
        self.current.emit_to(top, dst, |dst| Op::Build { shape, dst, items })
    }

    /// A new, empty container in a register of its own.
    pub(super) fn start_building(&mut self, shape: BuildKind) -> Reg {
        let target = self.current.temporary();
        self.build(self.current.top, Some(target), shape, &[]);
        target
    }

    pub(super) fn display(
        &mut self,
        shape: BuildKind,
        items: &[Expr],
        dst: Option<Reg>,
    ) -> Compiled<Location> {
        let top = self.current.top;
        if items.len() > MOST_ITEMS_AT_ONCE || items.iter().any(Expr::is_starred_expr) {
            let list = self.growing_list(items)?;
            return Ok(match shape {
                BuildKind::List => Location::Reg(list),
                _ => self.call_builtin(
                    top,
                    dst,
                    if shape == BuildKind::Set { "set" } else { "tuple" },
                    &[list.into()],
                ),
            });
        }
        let places = items.iter().map(|item| self.expression(item, None)).collect::<Compiled<Vec<_>>>()?;
        let constants = places
            .iter()
            .map(|place| if let Location::Constant(value) = place { Some(*value) } else { None });
        if let (BuildKind::Tuple, Some(values)) = (shape, constants.collect::<Option<Vec<_>>>()) {
            let tuple = self.linker.heap.make(Kind::Tuple, 0, &values);
            return Ok(Location::Constant(self.linker.heap.share(tuple, 0)));
        }
        let items: Vec<_> = places.into_iter().map(|place| self.current.operand(place)).collect();
        Ok(self.build(top, dst, shape, &items))
    }

    /// A new list of the items, some of which may be starred.
    pub(super) fn growing_list(&mut self, items: &[Expr]) -> Compiled<Reg> {
        let target = self.start_building(BuildKind::List);
        for item in items {
            if let Expr::Starred(starred) = item {
                let b = self.listed(&starred.value)?;
                self.at(item, |compiler| {
                    compiler.current.emit(Op::Add { in_place: true, dst: target, a: target.into(), b });
                    Ok(())
                })?;
            } else {
                let item = self.operand(item)?;
                self.current.emit(Op::Append { target, item, value: Operand::NONE });
            }
            self.current.top = target + 1;
        }
        Ok(target)
    }

    fn dict_display(&mut self, dict: &ast::ExprDict) -> Compiled<Location> {
        let target = self.start_building(BuildKind::Dict);
        for item in &dict.items {
            let op = match &item.key {
                Some(key) => {
                    Op::Append { target, item: self.operand(key)?, value: self.operand(&item.value)? }
                }
                None => {
                    let b = self.operand(&item.value)?;
                    Op::Binary { op: BinaryOp::Or, in_place: true, dst: target, a: target.into(), b }
                }
            };
            self.current.emit(op);
            self.current.top = target + 1;
        }
        Ok(Location::Reg(target))
    }

    fn formatted_string(&mut self, text: &ast::ExprFString, dst: Option<Reg>) -> Compiled<Location> {
        let top = self.current.top;
        let mut parts = Vec::new();
        for part in text.value.iter() {
            match part {
                FStringPart::Literal(literal) => parts.push(self.text_operand(&literal.value)),
                FStringPart::FString(inner) => self.formatted_parts(&inner.elements, &mut parts)?,
            }
        }
        Ok(self.build(top, dst, BuildKind::Text, &parts))
    }

    fn formatted_parts(
        &mut self,
        elements: &[InterpolatedStringElement],
        parts: &mut Vec<Operand>,
    ) -> Compiled {
        for element in elements {
            let field = match element {
                InterpolatedStringElement::Interpolation(field) => field,
                InterpolatedStringElement::Literal(literal) => {
                    parts.push(self.text_operand(&literal.value));
                    continue;
                }
            };
            parts.extend(field.debug_text.as_ref().map(|debug| self.text_operand(debug.as_str())));
            let conversion = match field.conversion {
                ConversionFlag::None if field.debug_text.is_some() && field.format_spec.is_none() => {
                    Conversion::Repr
                }
                ConversionFlag::None => Conversion::None,
                ConversionFlag::Str => Conversion::Str,
                ConversionFlag::Repr => Conversion::Repr,
                ConversionFlag::Ascii => Conversion::Ascii,
            };
            let top = self.current.top;
            let value = self.operand(&field.expression)?;
            let mut pieces = Vec::new();
            field
                .format_spec
                .as_ref()
                .map_or(Ok(()), |spec| self.formatted_parts(&spec.elements, &mut pieces))?;
            let spec = match pieces[..] {
                [] => Location::Constant(Value::EMPTY_STR),
                [only] if only.constant().is_some() => Location::Constant(only.read(&[])),
                _ => self.build(self.current.top, None, BuildKind::Text, &pieces),
            };
            let spec = self.current.operand(spec);
            let text = self.at(field.range(), |compiler| {
                Ok(compiler.current.emit_to(top, None, |dst| Op::Format { conversion, dst, value, spec }))
            })?;
            parts.push(self.current.operand(text));
        }
        Ok(())
    }

    pub(super) fn text_operand(&mut self, text: &str) -> Operand {
        let place = Location::Constant(self.text_constant(text));
        self.current.operand(place)
    }
}
