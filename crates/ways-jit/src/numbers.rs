//! Arithmetic and comparisons. An integer `n` is the word `2n + 1`, so an overflow of the word is one of 63 bits.

use cranelift_codegen::ir::InstBuilder;
use cranelift_codegen::ir::condcodes::{FloatCC, IntCC};
use cranelift_codegen::ir::types::{F64, I64};
use cranelift_frontend::FunctionBuilder;
use ways_runtime::Value;
use ways_runtime::ops::{BinaryOp, CompareOp};

use crate::emitter::{Emitter, Word};
use crate::seen::Sort;

/// An operand whose sort has been checked.
#[derive(Clone, Copy)]
pub(crate) struct Checked {
    pub word: Word,
    pub sort: Sort,
    /// Its number, if it is a constant integer.
    pub fixed: Option<i64>,
}

fn conditions(op: CompareOp) -> (IntCC, FloatCC) {
    match op {
        CompareOp::Less => (IntCC::SignedLessThan, FloatCC::LessThan),
        CompareOp::Equal => (IntCC::Equal, FloatCC::Equal),
        CompareOp::LessOrEqual => (IntCC::SignedLessThanOrEqual, FloatCC::LessThanOrEqual),
        CompareOp::Greater => (IntCC::SignedGreaterThan, FloatCC::GreaterThan),
        CompareOp::NotEqual => (IntCC::NotEqual, FloatCC::NotEqual),
        CompareOp::GreaterOrEqual => (IntCC::SignedGreaterThanOrEqual, FloatCC::GreaterThanOrEqual),
    }
}

/// `x // y` for a positive `y`. For a negative `x`, that is `!(!x / y)`.
pub(crate) fn floor_quotient(builder: &mut FunctionBuilder<'_>, x: Word, y: Word) -> Word {
    let last_bit = builder.ins().iconst(I64, 63);
    let sign = builder.ins().sshr(x, last_bit);
    let folded = builder.ins().bxor(x, sign);
    let quotient = builder.ins().udiv(folded, y);
    builder.ins().bxor(quotient, sign)
}

impl Emitter<'_> {
    /// The word of an integer, or of the integer that a bool stands for.
    pub fn integer(&mut self, operand: Checked) -> Word {
        if operand.sort != Sort::Bool {
            return operand.word;
        }
        let bit = self.shifted(operand.word, -8);
        self.tagged(bit)
    }

    pub fn unless_overflow(&mut self, (word, overflows): (Word, Word)) -> Word {
        let next = self.builder.create_block();
        self.builder.ins().brif(overflows, self.miss, &[], next, &[]);
        self.builder.switch_to_block(next);
        self.builder.seal_block(next);
        word
    }

    fn product(&mut self, a: Word, b: Word) -> Word {
        let (doubled, y) = (self.plus(a, -1), self.shifted(b, -1));
        let product = self.builder.ins().smul_overflow(doubled, y);
        let product = self.unless_overflow(product);
        self.plus(product, 1)
    }

    pub fn integers(&mut self, op: BinaryOp, left: Checked, right: Checked) -> Word {
        let (a, b) = (self.integer(left), self.integer(right));
        let word = match op {
            BinaryOp::Add | BinaryOp::Subtract => {
                let doubled = self.plus(b, -1);
                let outcome = match op {
                    BinaryOp::Add => self.builder.ins().sadd_overflow(a, doubled),
                    _ => self.builder.ins().ssub_overflow(a, doubled),
                };
                self.unless_overflow(outcome)
            }
            BinaryOp::Multiply => self.product(a, b),
            BinaryOp::FloorDivide | BinaryOp::Modulo => self.division(op, a, b, right.fixed),
            BinaryOp::Power => {
                self.check_number(b, IntCC::Equal, Value::small(2).bits() as i64);
                self.product(a, a)
            }
            BinaryOp::ShiftLeft | BinaryOp::ShiftRight => self.shift(op, a, b),
            BinaryOp::And => self.builder.ins().band(a, b),
            BinaryOp::Or => self.builder.ins().bor(a, b),
            BinaryOp::Xor => {
                let doubled = self.builder.ins().bxor(a, b);
                self.plus(doubled, 1)
            }
            BinaryOp::Divide => unreachable!("it gives a float"),
        };
        self.of_sort(word, Sort::Int)
    }

    /// Only by a positive number.
    fn division(&mut self, op: BinaryOp, a: Word, b: Word, fixed: Option<i64>) -> Word {
        let x = self.shifted(a, -1);
        let y = match fixed.filter(|&y| y > 0) {
            Some(y) if y.count_ones() == 1 && op == BinaryOp::Modulo => {
                return self.masked(a, 2 * y as u64 - 1);
            }
            Some(y) if y.count_ones() == 1 => {
                let quotient = self.shifted(x, -i64::from(y.trailing_zeros()));
                return self.tagged(quotient);
            }
            Some(y) => self.number(y),
            None => {
                self.check_number(b, IntCC::SignedGreaterThan, 1);
                self.shifted(b, -1)
            }
        };
        let quotient = floor_quotient(&mut self.builder, x, y);
        let whole = self.builder.ins().imul(quotient, y);
        let n = if op == BinaryOp::Modulo { self.builder.ins().isub(x, whole) } else { quotient };
        self.tagged(n)
    }

    fn shift(&mut self, op: BinaryOp, a: Word, b: Word) -> Word {
        let places = self.shifted(b, -1);
        self.check_number(places, IntCC::UnsignedLessThan, 64);
        if op == BinaryOp::ShiftRight {
            let (word, one) = (self.builder.ins().sshr(a, places), self.number(1));
            return self.builder.ins().bor(word, one);
        }
        let doubled = self.plus(a, -1);
        let moved = self.builder.ins().ishl(doubled, places);
        let back = self.builder.ins().sshr(moved, places);
        self.check_pair(back, IntCC::Equal, doubled);
        self.plus(moved, 1)
    }

    /// A float, or an integer that one holds exactly.
    fn real(&mut self, operand: Checked) -> Word {
        if operand.sort == Sort::Float {
            return self.unboxed(operand.word);
        } else if let Some(n) = operand.fixed {
            return self.builder.ins().f64const(n as f64);
        }
        let n = self.shifted(operand.word, -1);
        let moved = self.plus(n, 1 << 53);
        self.check_number(moved, IntCC::UnsignedLessThanOrEqual, 1 << 54);
        self.builder.ins().fcvt_from_sint(F64, n)
    }

    fn check_float(&mut self, x: Word, test: FloatCC, bound: f64) {
        let bound = self.builder.ins().f64const(bound);
        let test = self.builder.ins().fcmp(test, x, bound);
        self.check(test);
    }

    pub fn floats(&mut self, op: BinaryOp, a: Checked, b: Checked) -> Word {
        let (x, y) = (self.real(a), self.real(b));
        let outcome = match op {
            BinaryOp::Add => self.builder.ins().fadd(x, y),
            BinaryOp::Subtract => self.builder.ins().fsub(x, y),
            BinaryOp::Multiply => self.builder.ins().fmul(x, y),
            _ => {
                self.check_float(y, FloatCC::NotEqual, 0.0);
                self.builder.ins().fdiv(x, y)
            }
        };
        self.boxed(outcome)
    }

    pub fn compare_integers(&mut self, op: CompareOp, a: Checked, b: Checked) -> Word {
        let (a, b) = (self.integer(a), self.integer(b));
        self.builder.ins().icmp(conditions(op).0, a, b)
    }

    pub fn compare_floats(&mut self, op: CompareOp, a: Checked, b: Checked) -> Word {
        let (x, y) = (self.real(a), self.real(b));
        self.builder.ins().fcmp(conditions(op).1, x, y)
    }

    pub fn negated(&mut self, a: Checked) -> Word {
        if a.sort == Sort::Float {
            let x = self.unboxed(a.word);
            let x = self.builder.ins().fneg(x);
            return self.boxed(x);
        }
        let two = self.number(2);
        let word = self.builder.ins().ssub_overflow(two, a.word);
        let word = self.unless_overflow(word);
        self.of_sort(word, Sort::Int)
    }

    pub fn inverted(&mut self, a: Checked) -> Word {
        let word = self.builder.ins().ineg(a.word);
        self.of_sort(word, Sort::Int)
    }

    pub fn size(&mut self, a: Checked) -> Word {
        if a.sort == Sort::Float {
            let x = self.unboxed(a.word);
            let x = self.builder.ins().fabs(x);
            return self.boxed(x);
        }
        let opposite = self.negated(a);
        let word = self.builder.ins().smax(a.word, opposite);
        self.of_sort(word, Sort::Int)
    }

    pub fn extreme(&mut self, op: CompareOp, a: Checked, b: Checked) -> Word {
        let is_second = self.compare_integers(op, b, a);
        let word = self.builder.ins().select(is_second, b.word, a.word);
        self.of_sort(word, Sort::Int)
    }

    pub fn whole(&mut self, a: Checked) -> Word {
        if a.sort != Sort::Float {
            return self.integer(a);
        }
        let x = self.unboxed(a.word);
        let size = self.builder.ins().fabs(x);
        self.check_float(size, FloatCC::LessThan, 1e18);
        let n = self.builder.ins().fcvt_to_sint_sat(I64, x);
        self.tagged(n)
    }

    pub fn root(&mut self, a: Checked) -> Word {
        let x = self.real(a);
        self.check_float(x, FloatCC::GreaterThanOrEqual, 0.0);
        let root = self.builder.ins().sqrt(x);
        self.boxed(root)
    }
}
