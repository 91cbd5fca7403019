//! Named tuples: `collections.namedtuple` makes a `Class`, and calling that makes a `Record`.

use crate::classes::making::{Payload, construct, new_class};
use crate::classes::{Nature, class};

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

const KEYWORDS: &str = "False None True and as assert async await break class continue def del elif else except \
    finally for from global if import in is lambda nonlocal not or pass raise return try while with yield";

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
    let module =
        arguments.named(2).some().map_or(Ok("__main__".to_owned()), |module| as_string(heap, module))?;
    let new = new_class(heap, &format!("{module}.{name}"), &fields, Nature::RECORD);
    heap.fresh(heap.field(new, class::DEFAULTS))[fields.len() - defaults.len()..].copy_from_slice(&defaults);
    Ok(new)
}

fn make(heap: &mut Heap, arguments: Arguments) -> Outcome {
    let owner = receiver(heap, arguments, &[Kind::Class, Kind::Record])?;
    let record_type = if owner.is(Kind::Record) { heap.field(owner, 0) } else { owner };
    if !heap.nature(record_type).contains(Nature::RECORD) {
        return Err(Fault::attribute_error("only a named tuple has `_make`"));
    }
    let items = iterate::collect(heap, arguments[1])?;
    match heap.field_names(record_type).len() {
        wanted if wanted == items.len() => construct(heap, record_type, &items, &[]),
        wanted => Err(Fault::type_error(format!("Expected {wanted} arguments, got {}", items.len()))),
    }
}

fn replace(heap: &mut Heap, arguments: Arguments) -> Outcome {
    let mut payload = Payload::from_slice(heap.payload(receiver(heap, arguments, &[Kind::Record])?));
    for (name, value) in arguments.named(0).given().into_iter().flat_map(|fields| heap.table_entries(fields))
    {
        let place = heap.position_of_field(payload[0], name).ok_or_else(|| {
            Fault::value_error(format!("Got unexpected field names: ['{}']", heap.text(&name)))
        })?;
        payload[place] = value;
    }
    Ok(heap.make(Kind::Record, 0, &payload))
}

fn asdict(heap: &mut Heap, arguments: Arguments) -> Outcome {
    let record = receiver(heap, arguments, &[Kind::Record])?;
    let length = heap.items(record).len();
    let dict = heap.table(Kind::Dict, length);
    for index in 0..length {
        heap.table_set(dict, heap.field_names(heap.field(record, 0))[index], heap.items(record)[index])?;
    }
    Ok(dict)
}
