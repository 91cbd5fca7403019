//! Named tuples: `collections.namedtuple` makes a `RecordType`, and calling that makes a `Record`.

use smallvec::{SmallVec, smallvec};

use super::receiver::receiver;
use super::{Arguments, Native, native};
use crate::library::Iterates::Wholly;
use crate::library::Sight::{Nothing, Shape};
use crate::ops::truthy;
use crate::{Fault, Heap, Kind, Outcome, Value, iterate, show, unicode};

pub(super) const NATIVES: &[Native] = &[
    native("collections.namedtuple", "typename, field_names, *, rename?, defaults?, module?", namedtuple),
    native("namedtuple._make", "self, /, iterable", make).sees(&[Shape]).iterates(Wholly),
    native("namedtuple._replace", "self, /, **fields", replace).sees(&[Shape, Nothing]),
    native("namedtuple._asdict", "self, /", asdict).sees(&[Shape]),
];

const NAME: usize = 0;
const FIELDS: usize = 1;
const DEFAULTS: usize = 2;

const KEYWORDS: &str = "False None True and as assert async await break class continue def del elif else except \
    finally for from global if import in is lambda nonlocal not or pass raise return try while with yield";

/// The payload of a record: its type, and then its items.
type Payload = SmallVec<[Value; 12]>;

fn flaw_in_name(name: &str) -> Option<&'static str> {
    if !unicode::is_identifier(name) {
        return Some("Type names and field names must be valid identifiers");
    }
    KEYWORDS
        .split(' ')
        .any(|keyword| keyword == name)
        .then_some("Type names and field names cannot be a keyword")
}

fn flaw_in_field(name: &str, earlier: &[String]) -> Option<&'static str> {
    flaw_in_name(name)
        .or(name.starts_with('_').then_some("Field names cannot start with an underscore"))
        .or(earlier.iter().any(|other| other == name).then_some("Encountered duplicate field name"))
}

fn as_string(heap: &Heap, value: Value) -> Outcome<String> {
    let mut text = String::new();
    show::write_str(heap, value, &mut text)?;
    Ok(text)
}

fn namedtuple(heap: &mut Heap, arguments: Arguments) -> Outcome {
    iterate::check_not_lazy(&[arguments[1], arguments.named(1)])?;
    let name = as_string(heap, arguments[0])?;
    if let Some(flaw) = flaw_in_name(&name) {
        return Err(Fault::value_error(format!("{flaw}: '{name}'")));
    }
    let mut fields: Vec<String> = match heap.as_text(&arguments[1]) {
        Some(text) => {
            let words = text.split(|c| c == ',' || unicode::is_space(c));
            words.filter(|word| !word.is_empty()).map(str::to_owned).collect()
        }
        None => {
            let fields = iterate::collect(heap, arguments[1])?;
            fields.into_iter().map(|field| as_string(heap, field)).collect::<Outcome<_>>()?
        }
    };
    let renames = arguments.named(0).given().is_some_and(|rename| truthy(heap, rename));
    for index in 0..fields.len() {
        match flaw_in_field(&fields[index], &fields[..index]) {
            Some(_) if renames => fields[index] = format!("_{index}"),
            Some(flaw) => return Err(Fault::value_error(format!("{flaw}: '{}'", fields[index]))),
            None => {}
        }
    }
    let defaults =
        arguments.named(1).some().map_or(Ok(Vec::new()), |defaults| iterate::collect(heap, defaults))?;
    if defaults.len() > fields.len() {
        return Err(Fault::type_error("Got more default values than field names"));
    }
    let fields: Vec<Value> = fields.iter().map(|field| heap.str(field)).collect();
    let payload = [heap.str(&name), heap.tuple(&fields), heap.tuple(&defaults)];
    Ok(heap.make(Kind::RecordType, 0, &payload))
}

fn fields_of(heap: &Heap, record_type: Value) -> &[Value] {
    heap.items(heap.field(record_type, FIELDS))
}

fn place_of(heap: &Heap, record_type: Value, name: Value) -> Option<usize> {
    fields_of(heap, record_type).iter().position(|field| heap.text(field) == heap.text(&name))
}

/// A call of a `RecordType`. Each keyword is a name, of kind `Str`, and a value.
pub fn make_record(
    heap: &mut Heap,
    record_type: Value,
    values: &[Value],
    keywords: &[(Value, Value)],
) -> Outcome {
    let fields = fields_of(heap, record_type);
    if values.len() > fields.len() {
        let problem = format!("takes {} arguments but {} were given", fields.len(), values.len());
        return Err(bad_call(heap, record_type, &problem));
    }
    let mut payload: Payload = smallvec![Value::UNBOUND; 1 + fields.len()];
    payload[0] = record_type;
    let items = &mut payload[1..];
    items[..values.len()].copy_from_slice(values);
    for &(keyword, value) in keywords {
        let problem = match place_of(heap, record_type, keyword) {
            Some(place) if items[place] == Value::UNBOUND => {
                items[place] = value;
                continue;
            }
            Some(_) => "got multiple values for argument",
            None => "got an unexpected keyword argument",
        };
        return Err(bad_call(heap, record_type, &format!("{problem} '{}'", heap.text(&keyword))));
    }
    for (item, &default) in
        items.iter_mut().rev().zip(heap.items(heap.field(record_type, DEFAULTS)).iter().rev())
    {
        *item = item.given().unwrap_or(default);
    }
    if let Some(place) = items.iter().position(|&item| item == Value::UNBOUND) {
        return Err(bad_call(
            heap,
            record_type,
            &format!("is missing the argument '{}'", heap.text(&fields[place])),
        ));
    }
    Ok(heap.make(Kind::Record, 0, &payload))
}

#[cold]
fn bad_call(heap: &Heap, record_type: Value, problem: &str) -> Fault {
    let name = heap.text(&heap.payload(record_type)[NAME]);
    let fields: Vec<&str> = fields_of(heap, record_type).iter().map(|field| heap.text(field)).collect();
    Fault::type_error(format!("{name}() {problem}"))
        .help(format!("it is called as `{name}({})`", fields.join(", ")))
}

fn make(heap: &mut Heap, arguments: Arguments) -> Outcome {
    let owner = receiver(heap, arguments, &[Kind::RecordType, Kind::Record])?;
    let record_type = if owner.is(Kind::Record) { heap.field(owner, 0) } else { owner };
    let items = iterate::collect(heap, arguments[1])?;
    match fields_of(heap, record_type).len() {
        wanted if wanted == items.len() => make_record(heap, record_type, &items, &[]),
        wanted => Err(Fault::type_error(format!("Expected {wanted} arguments, got {}", items.len()))),
    }
}

fn replace(heap: &mut Heap, arguments: Arguments) -> Outcome {
    let mut payload = Payload::from_slice(heap.payload(receiver(heap, arguments, &[Kind::Record])?));
    for (name, value) in arguments.named(0).given().into_iter().flat_map(|fields| heap.table_entries(fields))
    {
        let place = place_of(heap, payload[0], name).ok_or_else(|| {
            Fault::value_error(format!("Got unexpected field names: ['{}']", heap.text(&name)))
        })?;
        payload[1 + place] = value;
    }
    Ok(heap.make(Kind::Record, 0, &payload))
}

fn asdict(heap: &mut Heap, arguments: Arguments) -> Outcome {
    let record = receiver(heap, arguments, &[Kind::Record])?;
    let length = heap.items(record).len();
    let dict = heap.table(Kind::Dict, length);
    for index in 0..length {
        heap.table_set(dict, fields_of(heap, heap.field(record, 0))[index], heap.items(record)[index])?;
    }
    Ok(dict)
}
