//! The text for `eval`, as nested tuples that `prelude/evaluation.py` works out. Each starts with its kind.
//!
//! Such texts are often many, and each is used once. So no instructions are made, and sums of numbers are done at once.

use ruff_python_ast::{self as ast, BoolOp, CmpOp, Comprehension, Expr, UnaryOp};
use ruff_python_parser::parse_expression;
use ways_runtime::library::find;
use ways_runtime::{ExceptionType, Fault, Heap, Kind, Outcome, Value, ops};

use super::Compiler;
use super::expression::binary_op;
use super::literal::literal;
use super::parse::too_large;

const OPERATORS: [&str; 12] =
    ["add", "sub", "mul", "truediv", "floordiv", "mod", "pow", "lshift", "rshift", "and_", "or_", "xor"];

struct Planter<'h> {
    heap: &'h mut Heap,
    names: Vec<Value>,
    depth: usize,
}

/// The tree, and a tuple of the names in it. A number is its own tree.
pub fn expression_tree(heap: &mut Heap, text: Value) -> Outcome {
    let Some(text) = heap.as_text(&text).map(|text| text.trim().replace("\r\n", "\n")) else {
        return Err(Fault::type_error("eval() arg 1 must be a string"));
    };
    if let Some(problem) = too_large(&text) {
        return Err(Fault::refuse(ExceptionType::SyntaxError, format!("the text for `eval` {problem}")));
    }
    heap.charge(64 * text.len());
    let parsed = parse_expression(&text)
        .map_err(|error| Fault::raise(ExceptionType::SyntaxError, error.error.to_string()))?;
    let mut planter = Planter { heap, names: Vec::new(), depth: 0 };
    let pair = [planter.tree(parsed.expr())?, planter.heap.tuple(&planter.names)];
    Ok(heap.tuple(&pair))
}

impl Planter<'_> {
    fn node(&mut self, kind: &str, parts: &[Value]) -> Value {
        let kind = self.heap.str(kind);
        self.heap.tuple(&[&[kind], parts].concat())
    }

    fn constant(&mut self, value: Value) -> Value {
        if value.kind().is_number() { value } else { self.node("value", &[value]) }
    }

    fn trees<'e>(&mut self, exprs: impl IntoIterator<Item = &'e Expr>) -> Outcome {
        let trees = exprs.into_iter().map(|expr| self.tree(expr)).collect::<Outcome<Vec<_>>>()?;
        Ok(self.heap.tuple(&trees))
    }

    /// A call of a native.
    fn applied<'e>(
        &mut self,
        (module, name): (&str, &str),
        operands: impl IntoIterator<Item = &'e Expr>,
    ) -> Outcome {
        let parts = [find(module, name).expect("these natives exist"), self.trees(operands)?];
        Ok(self.node("apply", &parts))
    }

    fn gathered(&mut self, container: &str, items: Value) -> Value {
        self.node("gather", &[find("", container).expect("these natives exist"), items])
    }

    fn tree(&mut self, expr: &Expr) -> Outcome {
        if self.depth == Compiler::MAX_DEPTH {
            return Err(Fault::refuse(
                ExceptionType::SyntaxError,
                "the text for `eval` is nested too deeply",
            ));
        }
        self.depth += 1;
        let tree = literal(self.heap, expr)
            .map(|value| Ok(self.constant(value)))
            .unwrap_or_else(|| self.compound(expr));
        self.depth -= 1;
        tree
    }

    fn compound(&mut self, expr: &Expr) -> Outcome {
        let (kind, parts) = match expr {
            Expr::Name(name) => {
                self.names.push(self.heap.str(&name.id));
                ("name", vec![self.names[self.names.len() - 1]])
            }
            Expr::BinOp(binary) if let Some(op) = binary_op(binary.op) => {
                let [a, b] = [self.tree(&binary.left)?, self.tree(&binary.right)?];
                // A branch that is not taken may hold a huge power.
                let is_quick = b.as_small().is_some_and(|n| n <= 256)
                    || !matches!(op, ops::BinaryOp::Power | ops::BinaryOp::ShiftLeft);
                if is_quick
                    && !a.is(Kind::Tuple)
                    && !b.is(Kind::Tuple)
                    && let Ok(value) = ops::binary(self.heap, op, a, b)
                {
                    return Ok(self.constant(value));
                }
                ("binary", vec![find("operator", OPERATORS[op as usize]).expect("these natives exist"), a, b])
            }
            Expr::UnaryOp(unary) => {
                let name = match unary.op {
                    UnaryOp::Not => "not_",
                    UnaryOp::USub => "neg",
                    UnaryOp::UAdd => "pos",
                    UnaryOp::Invert => "invert",
                };
                return self.applied(("operator", name), [&*unary.operand]);
            }
            Expr::BoolOp(boolean) => {
                ("logic", vec![Value::bool(boolean.op == BoolOp::Or), self.trees(&boolean.values)?])
            }
            Expr::Compare(compare) => {
                let tests = Vec::from_iter(compare.ops.iter().map(|&op| test(op)));
                (
                    "compare",
                    vec![
                        self.tree(&compare.left)?,
                        self.heap.tuple(&tests),
                        self.trees(&compare.comparators)?,
                    ],
                )
            }
            Expr::If(choice) => {
                ("if", vec![self.tree(&choice.test)?, self.tree(&choice.body)?, self.tree(&choice.orelse)?])
            }
            Expr::Call(call) if call.arguments.keywords.iter().all(|keyword| keyword.arg.is_some()) => {
                let keywords = &call.arguments.keywords;
                let names =
                    Vec::from_iter(keywords.iter().flat_map(|it| &it.arg).map(|name| self.heap.str(name)));
                let (callee, arguments) = (self.tree(&call.func)?, self.trees(&call.arguments.args)?);
                (
                    "call",
                    vec![
                        callee,
                        arguments,
                        self.heap.tuple(&names),
                        self.trees(keywords.iter().map(|it| &it.value))?,
                    ],
                )
            }
            Expr::Attribute(attribute) => {
                ("dot", vec![self.tree(&attribute.value)?, self.heap.str(&attribute.attr)])
            }
            Expr::Subscript(subscript) => {
                ("item", vec![self.tree(&subscript.value)?, self.tree(&subscript.slice)?])
            }
            Expr::Slice(slice) => {
                let none = Expr::NoneLiteral(ast::ExprNoneLiteral::default());
                return self.applied(
                    ("", "slice"),
                    [&slice.lower, &slice.upper, &slice.step].map(|it| it.as_deref().unwrap_or(&none)),
                );
            }
            Expr::Starred(starred) => ("star", vec![self.tree(&starred.value)?]),
            Expr::Tuple(ast::ExprTuple { elts, .. })
            | Expr::List(ast::ExprList { elts, .. })
            | Expr::Set(ast::ExprSet { elts, .. }) => {
                let items = self.trees(elts).map(|items| self.node("items", &[items]))?;
                return Ok(self.gathered(
                    if expr.is_tuple_expr() {
                        "tuple"
                    } else if expr.is_list_expr() {
                        "list"
                    } else {
                        "set"
                    },
                    items,
                ));
            }
            Expr::Dict(dict) if dict.items.iter().all(|item| item.key.is_some()) => {
                let pairs = dict.items.iter().map(|item| {
                    self.trees(item.key.iter().chain([&item.value])).map(|it| self.node("items", &[it]))
                });
                let pairs = pairs.collect::<Outcome<Vec<_>>>().map(|pairs| self.heap.tuple(&pairs))?;
                let items = self.node("items", &[pairs]);
                return Ok(self.gathered("dict", items));
            }
            Expr::Generator(generator) => return self.stream(&generator.generators, &generator.elt),
            Expr::ListComp(list) => {
                return self.stream(&list.generators, &list.elt).map(|it| self.gathered("list", it));
            }
            Expr::SetComp(set) => {
                return self.stream(&set.generators, &set.elt).map(|it| self.gathered("set", it));
            }
            Expr::Lambda(lambda) if lambda.parameters.as_ref().is_none_or(|all| is_plain(all)) => {
                let names = Vec::from_iter(
                    lambda.parameters.iter().flat_map(|all| &all.args).map(|it| self.heap.str(it.name())),
                );
                ("lambda", vec![self.heap.tuple(&names), self.tree(&lambda.body)?])
            }
            _ => {
                return Err(Fault::unsupported("this kind of expression in `eval`")
                    .help("write it in a function, and call that"));
            }
        };
        Ok(self.node(kind, &parts))
    }

    fn stream(&mut self, clauses: &[Comprehension], item: &Expr) -> Outcome {
        let mut tree = self.tree(item).map(|item| self.node("yield", &[item]))?;
        for clause in clauses.iter().rev() {
            let parts =
                [self.target(&clause.target)?, self.tree(&clause.iter)?, self.trees(&clause.ifs)?, tree];
            tree = self.node("for", &parts);
        }
        Ok(tree)
    }

    /// A name, or a tuple of names.
    fn target(&mut self, target: &Expr) -> Outcome {
        let mut name = |expr: &Expr| {
            expr.as_name_expr()
                .map(|it| self.heap.str(&it.id))
                .ok_or_else(|| Fault::unsupported("this target of a loop in `eval`"))
        };
        match target {
            Expr::Tuple(tuple) => {
                tuple.elts.iter().map(name).collect::<Outcome<Vec<_>>>().map(|names| self.heap.tuple(&names))
            }
            _ => name(target),
        }
    }
}

fn is_plain(parameters: &ast::Parameters) -> bool {
    parameters.len() == parameters.args.len() && parameters.args.iter().all(|it| it.default.is_none())
}

/// A native or, for `in` and `not in`, the truth that is wanted.
fn test(op: CmpOp) -> Value {
    let name = match op {
        CmpOp::In | CmpOp::NotIn => return Value::bool(op == CmpOp::In),
        CmpOp::Eq => "eq",
        CmpOp::NotEq => "ne",
        CmpOp::Lt => "lt",
        CmpOp::LtE => "le",
        CmpOp::Gt => "gt",
        CmpOp::GtE => "ge",
        CmpOp::Is => "is_",
        CmpOp::IsNot => "is_not",
    };
    find("operator", name).expect("these natives exist")
}
