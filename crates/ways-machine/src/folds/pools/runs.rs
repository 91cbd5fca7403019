//! A row whose equal items lie side by side, as a stream of runs: each a face, and how many items show it.
//!
//! Its set, its `Counter`, its sorted copy and their slices are all views of those runs. What is not here is read item
//! by item, as for any row.

use ways_compile::bytecode::{BuildKind, Op};
use ways_math::trial;
use ways_runtime::{Kind, Value, ops};

use super::Stage;
use super::draws::are_alike;
use crate::folds::asking::Access;
use crate::folds::forms::{Form, base_of, kind_field, kind_of, row};
use crate::folds::{Call, Did, FoldLesson, Tried};
use crate::keys::Need;
use crate::{Halt, Machine, StepError};

/// What a view gives for each run. `_of_runs` knows them by their numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::folds) enum Part {
    Items,
    Faces,
    /// The faces too, but in the order of a set. That is another unknown one if they have no names.
    Members,
    Counts,
    Pairs,
    /// The face times the count.
    Products,
    /// A tuple of so many items that have no names.
    Blocks,
}

impl Part {
    const ALL: [Part; 7] =
        [Part::Items, Part::Faces, Part::Members, Part::Counts, Part::Pairs, Part::Products, Part::Blocks];
}

#[derive(Clone, Copy)]
pub(in crate::folds) struct Runs {
    pub source: Value,
    pub part: Part,
    /// Whether the greatest face comes first in the source. `None` if the faces have no names.
    pub falls: Option<bool>,
    /// Whether the true order is not known, or else is the source's from its end.
    pub is_scrambled: bool,
    pub is_backwards: bool,
    /// The number of items, if that is known without a reader.
    pub length: Option<usize>,
}

impl Runs {
    pub fn is_sorted(&self) -> bool {
        !self.is_scrambled && self.falls.is_some() && self.has_faces()
    }

    fn has_faces(&self) -> bool {
        matches!(self.part, Part::Items | Part::Faces | Part::Members)
    }

    /// Another part, in the same order.
    fn with(self, part: Part) -> Runs {
        Runs { part, length: None, ..self }
    }

    /// For a reader of the prelude that does not mind the order.
    fn in_any_order(self, part: Part) -> Runs {
        Runs { is_scrambled: false, is_backwards: false, ..self.with(part) }
    }

    /// As a set gives them, which is rising.
    pub(super) fn members(self) -> Runs {
        Runs {
            is_scrambled: self.falls.is_none(),
            is_backwards: self.falls == Some(true),
            ..self.with(Part::Members)
        }
    }
}

impl Machine<'_> {
    pub(in crate::folds) fn runs_of(&self, row: Value) -> Option<Runs> {
        let stream = (self.form(row)? == Form::Row).then(|| self.stream(row))?;
        let backwards = self.as_view("_backwards", stream);
        let (source, fields) = self.as_view("_of_runs", backwards.as_ref().map_or(stream, |view| view.0))?;
        Some(Runs {
            source,
            part: Part::ALL[fields[0].as_size()],
            is_scrambled: fields[1] == Value::TRUE,
            falls: fields[2].as_bool(),
            length: fields[3].some().map(Value::as_size),
            is_backwards: backwards.is_some(),
        })
    }

    pub(super) fn row_of_runs(&mut self, runs: Runs, kind: Kind) -> Value {
        let (falls, length) =
            (runs.falls.map_or(Value::NONE, Value::bool), runs.length.map_or(Value::NONE, Value::size));
        let fields = [Value::size(runs.part as usize), Value::bool(runs.is_scrambled), falls, length];
        let mut stream = self.any_view("_of_runs", runs.source, &fields);
        if runs.is_backwards {
            stream = self.any_view("_backwards", stream, &[]);
        }
        self.row(stream, kind)
    }

    /// `_from_runs(runs, falls)`, for a list of runs that is folded.
    pub(in crate::folds) fn tuple_from_runs(&mut self, list: Value, falls: Value) -> Value {
        trial::reach("a row in runs");
        let runs = Runs {
            source: self.stream(list),
            part: Part::Items,
            falls: falls.as_bool(),
            is_scrambled: false,
            is_backwards: false,
            length: None,
        };
        self.row_of_runs(runs, Kind::Tuple)
    }

    /// If a stream is a scrambled view of runs: what it gives for each.
    pub(in crate::folds) fn scrambled_part(&self, stream: Value) -> Option<Part> {
        let (_, fields) = self.as_view("_of_runs", stream)?;
        (fields[1] == Value::TRUE).then(|| Part::ALL[fields[0].as_size()])
    }

    fn ask_runs(
        &mut self,
        reader: &'static str,
        runs: Runs,
        part: Part,
        more: &[Value],
    ) -> Result<Value, StepError> {
        let row = self.row_of_runs(runs.in_any_order(part), Kind::List);
        self.ask(reader, &[&[row], more].concat())
    }

    pub(in crate::folds) fn step_on_runs(
        &mut self,
        op: Op,
        row: Value,
        operands: &[Value],
        call: Option<&Call<'_>>,
    ) -> Tried {
        let kind = kind_of(&self.heap, row);
        let Some(runs) = self.runs_of(row).filter(|runs| kind != Kind::Dict || runs.part == Part::Items)
        else {
            return Ok(Did::Nothing);
        };
        // What a loop over it would give.
        let items = if kind == Kind::Dict { runs.with(Part::Faces) } else { runs };
        let is_sequence = matches!(kind, Kind::List | Kind::Tuple);
        match (op, operands, call) {
            (_, _, Some(call)) if call.name == "zip" => self.duel(call),
            _ if operands[0] != row => Ok(Did::Nothing),
            (_, _, Some(call)) if let Some(falls) = self.direction_of_sort(row, call) => {
                self.sort_runs(row, items, falls, call)
            }
            (_, _, Some(call)) if !call.keywords.is_empty() => Ok(Did::Nothing),
            (_, &[_, _], Some(Call { name, native: Some(_), .. })) => self.native_on_runs(name, items, kind),
            (_, _, Some(Call { name, native: None, .. })) => {
                self.method_of_runs(name, row, runs, &operands[1..])
            }
            (Op::ForStart { state, .. }, ..) if !is_sequence => {
                let source = if kind == Kind::Dict { self.view_of_counter(row, items) } else { row };
                self.cursor_over(source).map(|cursor| self.start_loop(state, cursor))
            }
            (Op::JumpIf { .. } | Op::Not { .. }, ..) => {
                let has_items = self.ask_runs("_has_items", runs, Part::Counts, &[])?;
                Ok(self.conclude(op, self.needed(has_items)? == Value::TRUE))
            }
            (Op::In { .. }, &[_, item], _)
                if self.is_plain(item)
                    && matches!(items.part, Part::Items | Part::Faces | Part::Members | Part::Counts) =>
            {
                let part = if items.has_faces() { Part::Faces } else { Part::Counts };
                self.ask_runs("_has_item", runs, part, &[item]).map(Did::Gave)
            }
            (Op::GetItem { .. }, &[_, face], _) if kind == Kind::Dict => self.count_of_face(runs, face),
            (Op::GetItem { .. }, &[_, index], _) if is_sequence && self.is_read_once(row) => {
                let index = self.needed(index)?.as_small().zip(runs.length.filter(|_| runs.is_sorted()));
                let Some((index, length)) =
                    index.filter(|&(index, length)| (-(length as i64)..length as i64).contains(&index))
                else {
                    return Ok(Did::Nothing);
                };
                let place = index.rem_euclid(length as i64) as usize;
                let only = self.runs_between(runs, place, place + 1);
                self.ask_runs("_item_at", only, Part::Faces, &[Value::ZERO]).map(Did::Gave)
            }
            (Op::GetSlice { .. }, [_, bounds @ ..], _) if is_sequence && self.is_read_once(row) => {
                self.slice_of_runs(runs, kind, bounds)
            }
            _ => Ok(Did::Nothing),
        }
    }

    /// Whether an index is not one of many that a loop goes through.
    fn is_read_once(&mut self, row: Value) -> bool {
        let mut moves = false;
        let frame = self.frame();
        frame.op().reads(frame.code, |operand| {
            moves |= operand.reg().is_some() && operand.read(self.registers()) != row
        });
        let is_asked = self.form(base_of(&self.heap, row)) == Some(Form::Root);
        !moves || is_asked && !self.has_loop_for(row, Access::ByPosition)
    }

    fn is_plain(&self, value: Value) -> bool {
        are_alike(&self.heap, value, value)
    }

    fn native_on_runs(&mut self, name: &str, items: Runs, kind: Kind) -> Tried {
        let (part, once) = (items.part, if items.has_faces() { Part::Faces } else { items.part });
        let answer = match (name, part) {
            ("len", _) if let Some(length) = items.length => Value::size(length),
            ("len", Part::Items) => self.ask_runs("_total", items, Part::Counts, &[])?,
            ("len", _) => self.ask_runs("_length", items, Part::Counts, &[])?,
            ("list" | "tuple", _) if !matches!(kind, Kind::List | Kind::Tuple) => {
                self.row_of_runs(items, if name == "list" { Kind::List } else { Kind::Tuple })
            }
            ("collections.Counter", _) if kind == Kind::View => self.row_of_runs(items, Kind::Dict),
            (_, Part::Pairs | Part::Blocks) => return Ok(Did::Nothing),
            ("set" | "frozenset", _) if items.has_faces() => {
                self.row_of_runs(items.members(), if name == "set" { Kind::Set } else { Kind::FrozenSet })
            }
            ("ways.distinct", Part::Items) => self.ask_runs("_has_no_repeat", items, Part::Counts, &[])?,
            ("sum" | "max" | "min", _) if items.has_faces() && items.falls.is_none() => {
                return Err(self.needs(items.source, Need::All).into());
            }
            ("sum", _) => {
                self.ask_runs("_total", items, if part == Part::Items { Part::Products } else { once }, &[])?
            }
            ("max" | "min", _) => {
                let row = self.row_of_runs(items.in_any_order(once), Kind::List);
                self.extreme_of_row(row, name == "max", true)?
            }
            ("set", _) => self.ask_runs("_as_set", items, part, &[])?,
            _ => return Ok(Did::Nothing),
        };
        Ok(Did::Gave(answer))
    }

    fn method_of_runs(&mut self, name: &str, row: Value, runs: Runs, rest: &[Value]) -> Tried {
        let part = match (kind_of(&self.heap, row), name, rest) {
            (Kind::List | Kind::Tuple, "count", &[face]) if runs.part == Part::Items => {
                return self.count_of_face(runs, face);
            }
            (Kind::Dict, "most_common", &[] | &[_]) if runs.is_scrambled => {
                return self.most_common(row, runs, rest.first().copied());
            }
            (Kind::Dict, "keys", []) => Part::Faces,
            (Kind::Dict, "values", []) => Part::Counts,
            (Kind::Dict, "items", []) => Part::Pairs,
            _ => return Ok(Did::Nothing),
        };
        Ok(Did::Gave(self.view_of_counter(row, runs.with(part))))
    }

    /// It holds the `Counter`, which then cannot be made real, and so cannot change behind its back.
    fn view_of_counter(&mut self, counter: Value, runs: Runs) -> Value {
        let items = self.row_of_runs(runs, Kind::List);
        let fields = [self.stream(items), kind_field(Kind::View), counter];
        Form::Row.make(&mut self.heap, &fields)
    }

    /// Ties go by the order, so only the counts are known.
    fn most_common(&mut self, row: Value, runs: Runs, most: Option<Value>) -> Tried {
        let most = most.map_or(Ok(Value::NONE), |most| self.needed(most))?;
        if most != Value::NONE && most.as_small().is_none_or(|most| most < 0) {
            return Ok(Did::Nothing);
        }
        let counts = self.ask_runs("_greatest_few", runs, Part::Counts, &[most])?;
        let mut pairs = Vec::new();
        for count in self.heap.items(self.needed(counts)?).to_vec() {
            let face = self.unnamed_face(row);
            pairs.push(self.holder_with(Kind::Tuple, row, &[face, count]));
        }
        Ok(self.build_holder(BuildKind::List, row, &pairs))
    }

    pub(in crate::folds) fn unnamed_face(&mut self, folded: Value) -> Value {
        let origin = self.heap.field(base_of(&self.heap, folded), 0);
        Form::Face.make(&mut self.heap, &[origin])
    }

    /// A reader that asks about the face which it has just been given need not wait for the row's end.
    fn count_of_face(&mut self, runs: Runs, wanted: Value) -> Tried {
        if self.form(runs.source) == Some(Form::Feed)
            && let Some([face, count]) = self.newest_run(runs.source)
            && (face == wanted
                || self.is_plain(face) && self.is_plain(wanted) && ops::equal(&self.heap, face, wanted)?)
        {
            self.note_lookup()?;
            return Ok(Did::Gave(Value::small(count.as_small().unwrap_or(0).abs())));
        } else if !self.is_plain(self.needed(wanted)?) {
            return Ok(Did::Nothing);
        }
        self.ask_runs("_count_of_face", runs, Part::Pairs, &[wanted]).map(Did::Gave)
    }

    /// For `sorted(row)` or `row.sort()`: whether the greatest is to come first.
    pub(super) fn direction_of_sort(&self, row: Value, call: &Call<'_>) -> Option<bool> {
        let sorts = match call.native {
            Some(_) => call.name == "sorted",
            None => call.name == "sort" && kind_of(&self.heap, row) == Kind::List,
        };
        (sorts && call.arguments[..] == [row]).then_some(())?;
        call.keywords.iter().try_fold(false, |falls, (name, value)| match self.heap.text(name) {
            "reverse" => value.as_bool(),
            "key" => (*value == Value::NONE).then_some(falls),
            _ => None,
        })
    }

    fn sort_runs(&mut self, row: Value, items: Runs, falls: bool, call: &Call<'_>) -> Tried {
        if items.part == Part::Counts && call.native.is_some() {
            let counts = self.row_of_runs(items.in_any_order(Part::Counts), Kind::List);
            let sorted = self.view("_in_order", self.stream(counts), &[Value::bool(falls), Value::NONE])?;
            return Ok(Did::Gave(self.row(sorted, Kind::List)));
        } else if !items.has_faces() {
            return Ok(Did::Nothing);
        }
        let wanted = if falls { Stage::Falling } else { Stage::Rising };
        if items.falls != Some(falls) && self.stage_of(row).is_some_and(|stage| stage < wanted) {
            return Err(Halt::from(FoldLesson::Pools(vec![(self.origin(row), wanted)])).into());
        }
        let sorted =
            items.falls.map(|fell| Runs { is_scrambled: false, is_backwards: fell != falls, ..items });
        self.put_sorted(row, call, sorted)
    }

    pub(super) fn put_sorted(&mut self, row: Value, call: &Call<'_>, sorted: Option<Runs>) -> Tried {
        let Some(sorted) = sorted.map(|runs| self.row_of_runs(runs, Kind::List)) else {
            return Ok(Did::Nothing);
        };
        if call.native.is_some() {
            return Ok(Did::Gave(sorted));
        }
        self.heap.check_writable(row)?;
        self.heap.set_field(row, row::STREAM, self.stream(sorted));
        Ok(Did::Gave(Value::NONE))
    }

    pub(super) fn slice_of_runs(&mut self, runs: Runs, kind: Kind, bounds: &[Value]) -> Tried {
        let [start, stop, step] = [self.needed(bounds[0])?, self.needed(bounds[1])?, self.needed(bounds[2])?];
        let slice = match runs.length {
            _ if !runs.is_sorted() => return Ok(Did::Nothing),
            _ if [start, stop, step] == [Value::NONE, Value::NONE, Value::small(-1)] => {
                let is_free = self.form(runs.source) == Some(Form::Pool);
                let falls = runs.falls.map(|falls| falls != is_free);
                Runs { falls, is_backwards: runs.is_backwards == is_free, ..runs }
            }
            Some(length)
                if step == Value::NONE
                    && [start, stop].iter().all(|&it| it == Value::NONE || it.is_small()) =>
            {
                let within =
                    |at: i64| (if at < 0 { at + length as i64 } else { at }).clamp(0, length as i64) as usize;
                let start = start.as_small().map_or(0, within);
                self.runs_between(runs, start, stop.as_small().map_or(length, within).max(start))
            }
            _ => return Ok(Did::Nothing),
        };
        Ok(Did::Gave(self.row_of_runs(slice, kind)))
    }

    fn runs_between(&mut self, runs: Runs, start: usize, stop: usize) -> Runs {
        let (skipped, length) =
            (if runs.is_backwards { runs.length.unwrap_or(0) - stop } else { start }, stop - start);
        let (source, earlier) = self
            .as_view("_runs_between", runs.source)
            .map_or((runs.source, 0), |(source, ends)| (source, ends[0].as_size()));
        let source = self.any_view("_runs_between", source, &[earlier + skipped, length].map(Value::size));
        Runs { source, length: Some(length), ..runs }
    }
}
