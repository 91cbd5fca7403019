//! Two pools that are sorted and compared pair by pair, as in Risk.
//!
//! ```python
//! wins = sum(a > b for a, b in zip(sorted(attack, reverse=True), sorted(defence, reverse=True)))
//! ```
//!
//! They are dealt side by side, and a pair is two **rivals**: faces without names, of which only the greater is known.
//! So a state holds just how far one side is ahead.

use ways_compile::bytecode::{BuildKind, Op};
use ways_math::trial;
use ways_runtime::{Kind, Value, ops};

use super::draws::{MOST_FACES, are_alike};
use super::runs::{Part, Runs};
use super::{Source, Stage, pool};
use crate::folds::forms::{Form, base_of, kind_of};
use crate::folds::{Call, Did, FoldLesson, Tried};
use crate::keys::Need;
use crate::{Halt, Machine};

/// The fields of a rival, after its origin: an object that only the two share, and its rank between them.
const PAIR: usize = 1;
const RANK: usize = 2;

/// One argument of the `zip`.
struct Side {
    /// A pool, or the view that took its place.
    source: Value,
    falls: bool,
    skipped: Value,
    length: usize,
}

impl Machine<'_> {
    fn side_of(&self, row: Value) -> Option<Side> {
        let runs = self
            .runs_of(row)
            .filter(|runs| runs.part == Part::Items && runs.is_sorted() && !runs.is_backwards)?;
        matches!(kind_of(&self.heap, row), Kind::List | Kind::Tuple).then_some(())?;
        let (source, skipped) = self
            .as_view("_runs_between", runs.source)
            .map_or((runs.source, Value::ZERO), |(source, ends)| (source, ends[0]));
        Some(Side { source, falls: runs.falls?, skipped, length: runs.length? })
    }

    fn sides_of(&self, call: &Call<'_>) -> Option<[Side; 2]> {
        let ("zip", &[first, second], []) = (call.name, &call.arguments[..], &call.keywords[..]) else {
            return None;
        };
        let sides = [self.side_of(first)?, self.side_of(second)?];
        (sides[0].falls == sides[1].falls && sides[0].source != sides[1].source).then_some(sides)
    }

    /// Until the `zip`, such a pool may only be sorted and sliced.
    pub(super) fn step_before_duel(
        &mut self,
        op: Op,
        row: Value,
        operands: &[Value],
        call: Option<&Call<'_>>,
    ) -> Tried {
        let pool = base_of(&self.heap, row);
        self.heap.set_field(pool, pool::IS_COPIED, Value::TRUE);
        let runs = self
            .runs_of(row)
            .filter(|runs| runs.part == Part::Items && kind_of(&self.heap, row) == Kind::List);
        let did = match (runs, op, call) {
            (_, _, Some(call)) if let Some(sides) = self.sides_of(call) => self.deal_duel(sides)?,
            (Some(runs), _, Some(call)) if let Some(falls) = self.direction_of_sort(row, call) => {
                let is_whole = runs.source == pool;
                self.put_sorted(
                    row,
                    call,
                    is_whole.then_some(Runs {
                        falls: Some(falls),
                        is_scrambled: false,
                        is_backwards: false,
                        ..runs
                    }),
                )?
            }
            (Some(runs), Op::GetSlice { .. }, _) if operands[0] == row => {
                self.slice_of_runs(runs, Kind::List, &operands[1..])?
            }
            _ => Did::Nothing,
        };
        if let Did::Nothing = did { Err(self.needs(row, Need::All).into()) } else { Ok(did) }
    }

    fn deal_duel(&mut self, [first, second]: [Side; 2]) -> Tried {
        let is_dice =
            |pool: Value| self.form(pool) == Some(Form::Pool) && self.source_of_pool(pool) == Source::Dice;
        if !is_dice(first.source) || !is_dice(second.source) {
            return Ok(Did::Nothing);
        }
        let mut arguments = vec![self.runs_to_deal(first.source)?, Value::bool(first.falls)];
        let mut samples = Vec::new();
        for pool in [first.source, second.source] {
            let faces = self.heap.field(pool, pool::FACES);
            arguments.extend([
                pool,
                faces,
                self.heap.field(pool, pool::SHARES),
                self.heap.field(pool, pool::COUNT),
            ]);
            samples.push(ops::get_item(&mut self.heap, faces, Value::ZERO)?);
            if ops::length(&self.heap, faces)? > MOST_FACES {
                return Ok(Did::Nothing);
            }
        }
        if !are_alike(&self.heap, samples[0], samples[1]) {
            return Ok(Did::Nothing);
        }
        trial::reach("a duel of two pools");
        self.call_dealer("_deal_duel", &arguments)
    }

    /// The `zip` of two sorted pools.
    pub(super) fn duel(&mut self, call: &Call<'_>) -> Tried {
        let Some([first, second]) = self.sides_of(call) else { return Ok(Did::Nothing) };
        let (Some((root, side)), Some((same, other))) =
            (self.as_view("_side", first.source), self.as_view("_side", second.source))
        else {
            let is_apart = |side: &Side| {
                self.form(side.source) == Some(Form::Root)
                    && self.stage_of(side.source).is_some_and(|stage| stage < Stage::Duel)
            };
            let sites = [first.source, second.source].map(|source| (self.origin(source), Stage::Duel));
            return if is_apart(&first) && is_apart(&second) {
                Err(Halt::from(FoldLesson::Pools(sites.to_vec())).into())
            } else {
                Ok(Did::Nothing)
            };
        };
        let falls = Value::bool(first.falls);
        if root != same || side[0] == other[0] || side[1] != falls {
            return Ok(Did::Nothing);
        }
        let pairs = Value::size(first.length.min(second.length));
        let stream = self.view("_paired", root, &[side[0], falls, first.skipped, second.skipped, pairs])?;
        let row = self.row(stream, Kind::List);
        let (cursor, each) = (self.cursor_over(row)?, self.function("_each"));
        Ok(Did::Gave(self.generator(self.code_of(each).id, &[cursor])))
    }

    /// A face without a name can be held, and compared with its rival.
    pub(in crate::folds) fn step_on_face(
        &mut self,
        op: Op,
        face: Value,
        operands: &[Value],
        call: Option<&Call<'_>>,
    ) -> Did {
        let origin = self.heap.field(face, 0);
        match (op, operands, call.map(|call| call.name)) {
            (Op::Build { shape, .. }, ..) => self.build_holder(shape, face, operands),
            (_, &[_, size, _], Some("_block")) => {
                self.build_holder(BuildKind::Tuple, face, &vec![face; size.as_size()])
            }
            (_, &[_, sign, _], Some("_rivals")) => {
                let pair = Form::Face.make(&mut self.heap, &[origin]);
                let rivals =
                    [sign, Value::ZERO].map(|rank| Form::Face.make(&mut self.heap, &[origin, pair, rank]));
                self.build_holder(BuildKind::Tuple, face, &rivals)
            }
            (Op::Compare { op: test, .. } | Op::JumpIfCompare { op: test, .. }, &[a, b], _) => {
                let place = |face: Value| {
                    let fields = (self.form(face)? == Form::Face).then(|| self.heap.payload(face))?;
                    Some((*fields.get(PAIR)?, fields[RANK].as_small()?))
                };
                match place(a).zip(place(b)).filter(|(a, b)| a.0 == b.0) {
                    Some((a, b)) => self.conclude(op, test.accepts(a.1.cmp(&b.1))),
                    None => Did::Nothing,
                }
            }
            _ => Did::Nothing,
        }
    }
}
