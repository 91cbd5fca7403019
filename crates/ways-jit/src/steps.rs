//! Compiles one step of a walk: from the bytes of a key, by tests and sums on its integers, to the bytes of the next keys.
//!
//! The integers stay in the processor, and a new key is the old one's words with a few bits replaced.

use std::collections::HashMap;

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::I64;
use cranelift_codegen::ir::{AbiParam, Block, InstBuilder, MemFlagsData};
use cranelift_frontend::{FunctionBuilder, FunctionBuilderContext, Switch, Variable};
use ways_runtime::ops::BinaryOp;

use crate::emitter::Word;
use crate::memory::MachineCode;

/// The number of an integer.
pub type Place = u32;

/// Where a key holds an integer. One byte is its distance from the least tiny one. More are a tag, and then groups of seven
/// bits of its zigzag form.
#[derive(Clone, Copy)]
pub struct Hole {
    pub offset: usize,
    pub width: usize,
    pub place: Place,
}

pub enum Step {
    Compute {
        op: BinaryOp,
        dst: Place,
        a: Place,
        b: Place,
        then: usize,
    },
    Test {
        is_equality: bool,
        a: Place,
        b: Place,
        yes: usize,
        no: usize,
    },
    Switch {
        place: Place,
        cases: Vec<(i64, usize)>,
    },
    /// The bytes that are `None`, outside the holes, are those of the old key. `otherwise` is for numbers that do not fit.
    Arrive {
        bytes: Vec<Option<u8>>,
        holes: Vec<Hole>,
        keeps: bool,
        by: Place,
        otherwise: usize,
    },
    Drop,
    /// The code gives up on the whole state.
    Unknown,
}

/// The steps form a tree for each option. All keys have at least eight bytes, and no hole has more.
pub struct Forest {
    pub steps: Vec<Step>,
    pub roots: Vec<usize>,
    pub key_length: usize,
    pub holes: Vec<Hole>,
    pub constants: HashMap<Place, i64>,
    pub tiny: std::ops::Range<i64>,
    pub tag: u8,
}

pub struct CompiledStep {
    code: MachineCode,
    key_length: usize,
    /// In words, for each arrival: its option, its length and `keeps`, its `by`, and its key.
    stride: usize,
    out: Vec<u64>,
}

pub struct Arrival<'a> {
    pub option: usize,
    pub key: &'a [u8],
    pub keeps: bool,
    pub by: i64,
}

const HEAD: usize = 2;

impl CompiledStep {
    pub fn new(forest: &Forest) -> Option<CompiledStep> {
        let length = |step: &Step| if let Step::Arrive { bytes, .. } = step { bytes.len() } else { 0 };
        let stride = HEAD + forest.steps.iter().map(length).max()?.div_ceil(8);
        let code = MachineCode::new(|function, target| {
            function.signature.params = vec![AbiParam::new(I64); 2];
            function.signature.returns = vec![AbiParam::new(I64)];
            let mut scratch = FunctionBuilderContext::new();
            build(FunctionBuilder::new(function, &mut scratch), forest, stride).finalize(target);
        })?;
        Some(CompiledStep {
            code,
            key_length: forest.key_length,
            stride,
            out: vec![0; stride * forest.roots.len()],
        })
    }

    /// Where the options lead that are not dropped. `None` if any of them is not known.
    #[inline]
    pub fn run(&mut self, key: &[u8]) -> Option<impl Iterator<Item = Arrival<'_>> + Clone> {
        assert_eq!(key.len(), self.key_length);
        let start = self.out.as_mut_ptr();
        // SAFETY: it has this signature, reads only within the key, and writes at most one arrival for each option.
        let end = unsafe {
            std::mem::transmute::<usize, unsafe extern "C" fn(*const u8, *mut u64) -> usize>(
                self.code.address,
            )(key.as_ptr(), start)
        };
        let words = end.checked_sub(start as usize)? / 8;
        Some(self.out[..words].chunks_exact(self.stride).map(|words| Arrival {
            option: words[0] as u32 as usize,
            key: &bytemuck::cast_slice(&words[HEAD..])[..(words[0] >> 33) as usize],
            keeps: words[0] >> 32 & 1 == 1,
            by: words[1] as i64,
        }))
    }
}

struct Planter<'a, 'f> {
    builder: FunctionBuilder<'f>,
    forest: &'a Forest,
    key: Word,
    out: Variable,
    unknown: Block,
    /// Those that the path so far has worked out.
    values: HashMap<Place, Word>,
}

fn build<'f>(mut builder: FunctionBuilder<'f>, forest: &Forest, stride: usize) -> FunctionBuilder<'f> {
    let ([start, unknown], out) = ([(); 2].map(|()| builder.create_block()), builder.declare_var(I64));
    builder.append_block_params_for_function_params(start);
    builder.switch_to_block(start);
    builder.set_cold_block(unknown);
    let &[key, first] = builder.block_params(start) else { unreachable!("it has two") };
    builder.def_var(out, first);
    let mut planter = Planter { builder, forest, key, out, unknown, values: HashMap::new() };
    for (option, &root) in forest.roots.iter().enumerate() {
        let (block, done) = (planter.builder.create_block(), planter.builder.create_block());
        planter.builder.ins().jump(block, &[]);
        let mut waiting = vec![(root, block, HashMap::new())];
        while let Some((step, block, values)) = waiting.pop() {
            planter.builder.switch_to_block(block);
            planter.values = values;
            let branches = planter.step(&forest.steps[step], option, stride, done);
            waiting.extend(
                branches.into_iter().rev().map(|(step, block)| (step, block, planter.values.clone())),
            );
        }
        planter.builder.switch_to_block(done);
    }
    let mut builder = planter.builder;
    let end = builder.use_var(out);
    builder.ins().return_(&[end]);
    builder.switch_to_block(unknown);
    let nothing = builder.ins().iconst(I64, 0);
    builder.ins().return_(&[nothing]);
    builder.seal_all_blocks();
    builder
}

impl Planter<'_, '_> {
    fn number(&mut self, n: i64) -> Word {
        self.builder.ins().iconst(I64, n)
    }

    /// `word << places`, or without a sign to the right, of which only the `mask` is kept.
    fn bits(&mut self, word: Word, places: i64, mask: u64) -> Word {
        let (by, mask) = (self.number(places.abs()), self.number(mask as i64));
        let moved =
            if places < 0 { self.builder.ins().ushr(word, by) } else { self.builder.ins().ishl(word, by) };
        self.builder.ins().band(moved, mask)
    }

    fn check(&mut self, test: Word, holds: bool, otherwise: Block) {
        let next = self.builder.create_block();
        let (yes, no) = if holds { (next, otherwise) } else { (otherwise, next) };
        self.builder.ins().brif(test, yes, &[], no, &[]);
        self.builder.switch_to_block(next);
    }

    fn check_within(&mut self, n: Word, range: std::ops::Range<i64>, is_inside: bool, otherwise: Block) {
        let (start, length) = (self.number(range.start), self.number(range.end - range.start));
        let distance = self.builder.ins().isub(n, start);
        let test = self.builder.ins().icmp(IntCC::UnsignedLessThan, distance, length);
        self.check(test, is_inside, otherwise);
    }

    fn value(&mut self, place: Place) -> Word {
        if let Some(&n) = self.forest.constants.get(&place) {
            return self.number(n);
        } else if let Some(&word) = self.values.get(&place) {
            return word;
        }
        let hole = *self
            .forest
            .holes
            .iter()
            .find(|hole| hole.place == place)
            .expect("it was computed, or is in the key");
        let byte = |planter: &mut Self, at: usize| {
            planter.builder.ins().uload8(I64, MemFlagsData::trusted(), planter.key, (hole.offset + at) as i32)
        };
        let word = if hole.width == 1 {
            let (distance, least) = (byte(self, 0), self.number(self.forest.tiny.start));
            self.builder.ins().iadd(distance, least)
        } else {
            let mut zigzag = self.number(0);
            for group in 0..hole.width - 1 {
                let digit = byte(self, 1 + group);
                let digit = self.bits(digit, 7 * group as i64, 0x7f << (7 * group));
                zigzag = self.builder.ins().bor(zigzag, digit);
            }
            let (half, sign) = (self.bits(zigzag, -1, u64::MAX), self.bits(zigzag, 0, 1));
            let sign = self.builder.ins().ineg(sign);
            self.builder.ins().bxor(half, sign)
        };
        self.values.insert(place, word);
        word
    }

    /// Gives the steps that follow, each with its block.
    fn step(&mut self, step: &Step, option: usize, stride: usize, done: Block) -> Vec<(usize, Block)> {
        let mut branches = Vec::new();
        let mut block_for = |planter: &mut Self, step: usize| match planter.forest.steps[step] {
            Step::Unknown => planter.unknown,
            Step::Drop => done,
            _ => {
                branches.push((step, planter.builder.create_block()));
                branches[branches.len() - 1].1
            }
        };
        let next = match *step {
            Step::Compute { op, dst, a, b, then } => {
                let value = self.compute(op, a, b);
                self.values.insert(dst, value);
                block_for(self, then)
            }
            Step::Test { is_equality, a, b, yes, no } => {
                let (a, b) = (self.value(a), self.value(b));
                let test = self.builder.ins().icmp(
                    if is_equality { IntCC::Equal } else { IntCC::SignedLessThan },
                    a,
                    b,
                );
                let (yes, no) = (block_for(self, yes), block_for(self, no));
                self.builder.ins().brif(test, yes, &[], no, &[]);
                return branches;
            }
            Step::Switch { place, ref cases } => {
                let (mut switch, value) = (Switch::new(), self.value(place));
                cases
                    .iter()
                    .for_each(|&(n, step)| switch.set_entry((n as u64).into(), block_for(self, step)));
                switch.emit(&mut self.builder, value, self.unknown);
                return branches;
            }
            Step::Arrive { ref bytes, ref holes, keeps, by, otherwise } => {
                // What is loaded after a check is not known on the other side of it.
                let (otherwise, known) = (block_for(self, otherwise), self.values.clone());
                let head = [
                    self.number((bytes.len() << 33 | usize::from(keeps) << 32 | option) as i64),
                    self.value(by),
                ];
                self.arrive(bytes, holes, head, stride, otherwise);
                self.values = known;
                done
            }
            Step::Drop => done,
            Step::Unknown => self.unknown,
        };
        self.builder.ins().jump(next, &[]);
        branches
    }

    /// As Python has it, or else the code gives up.
    fn compute(&mut self, op: BinaryOp, a: Place, b: Place) -> Word {
        let (fixed, x, y) = (self.forest.constants.get(&b).copied(), self.value(a), self.value(b));
        let (value, overflows) = match op {
            BinaryOp::Add => self.builder.ins().sadd_overflow(x, y),
            BinaryOp::Subtract => self.builder.ins().ssub_overflow(x, y),
            BinaryOp::Multiply => self.builder.ins().smul_overflow(x, y),
            BinaryOp::And => return self.builder.ins().band(x, y),
            BinaryOp::Or => return self.builder.ins().bor(x, y),
            BinaryOp::Xor => return self.builder.ins().bxor(x, y),
            BinaryOp::Modulo if let Some(y) = fixed.filter(|&y| y > 0 && y.count_ones() == 1) => {
                return self.bits(x, 0, y as u64 - 1);
            }
            BinaryOp::FloorDivide | BinaryOp::Modulo => {
                self.check_within(y, 1..i64::MAX, true, self.unknown);
                let quotient = crate::numbers::floor_quotient(&mut self.builder, x, y);
                let whole = self.builder.ins().imul(quotient, y);
                return if op == BinaryOp::Modulo { self.builder.ins().isub(x, whole) } else { quotient };
            }
            BinaryOp::ShiftLeft | BinaryOp::ShiftRight => {
                self.check_within(y, 0..63, true, self.unknown);
                if op == BinaryOp::ShiftRight {
                    return self.builder.ins().sshr(x, y);
                }
                let one = self.number(1);
                let factor = self.builder.ins().ishl(one, y);
                self.builder.ins().smul_overflow(x, factor)
            }
            BinaryOp::Power | BinaryOp::Divide => {
                self.check_within(y, 2..2 + i64::from(op == BinaryOp::Power), true, self.unknown);
                self.builder.ins().smul_overflow(x, x)
            }
        };
        self.check(overflows, false, self.unknown);
        value
    }

    /// The bytes of a hole, if its number has just that width.
    fn encoded(&mut self, hole: Hole, otherwise: Block) -> Word {
        let n = self.value(hole.place);
        if hole.width <= 2 {
            self.check_within(n, self.forest.tiny.clone(), hole.width == 1, otherwise);
        }
        if hole.width == 1 {
            let least = self.number(self.forest.tiny.start);
            return self.builder.ins().isub(n, least);
        }
        let (groups, last_bit) = (hole.width - 1, self.number(63));
        let (doubled, sign) = (self.bits(n, 1, u64::MAX), self.builder.ins().sshr(n, last_bit));
        let zigzag = self.builder.ins().bxor(doubled, sign);
        self.check_within(zigzag, (1 << (7 * groups - 7))..1 << (7 * groups), true, otherwise);
        if hole.width == 3 {
            self.check_within(n, self.forest.tiny.clone(), false, otherwise);
        }
        let frame = (1..groups).fold(i64::from(self.forest.tag), |bytes, at| bytes | 0x80 << (8 * at));
        (0..groups as i64).fold(self.number(frame), |bytes, group| {
            let digit = self.bits(zigzag, 8 + group, 0x7f << (8 + 8 * group));
            self.builder.ins().bor(bytes, digit)
        })
    }

    fn arrive(
        &mut self,
        bytes: &[Option<u8>],
        holes: &[Hole],
        head: [Word; HEAD],
        stride: usize,
        otherwise: Block,
    ) {
        let (out, anywhere) = (self.builder.use_var(self.out), MemFlagsData::new().with_notrap());
        let filled = Vec::from_iter(
            holes.iter().map(|&hole| (hole.offset..hole.offset + hole.width, self.encoded(hole, otherwise))),
        );
        // The last word may overlap the one before it.
        for start in (0..bytes.len()).step_by(8).map(|start| start.min(bytes.len() - 8)) {
            let (mut kept, mut fixed) = ([0; 8], [0; 8]);
            for at in (0..8).filter(|at| !filled.iter().any(|(hole, _)| hole.contains(&(start + at)))) {
                (kept[at], fixed[at]) = bytes[start + at].map_or((u8::MAX, 0), |byte| (0, byte));
            }
            let mut word = self.number(i64::from_le_bytes(fixed));
            if kept != [0; 8] {
                let old = self.builder.ins().load(I64, anywhere, self.key, start as i32);
                let old = self.bits(old, 0, u64::from_le_bytes(kept));
                word = self.builder.ins().bor(word, old);
            }
            for (hole, content) in
                filled.iter().filter(|(hole, _)| hole.start < start + 8 && hole.end > start)
            {
                let part = self.bits(*content, 8 * (hole.start as i64 - start as i64), u64::MAX);
                word = self.builder.ins().bor(word, part);
            }
            self.builder.ins().store(anywhere, word, out, (8 * HEAD + start) as i32);
        }
        for (offset, word) in [0, 8].into_iter().zip(head) {
            self.builder.ins().store(anywhere, word, out, offset);
        }
        let stride = self.number(8 * stride as i64);
        let after = self.builder.ins().iadd(out, stride);
        self.builder.def_var(self.out, after);
    }
}
