//! `datetime.datetime` and `datetime.time`, without time zones.

use super::gregorian::{ordinal_of, year_month_day};
use super::text::{self, IsoDate, write_date};
use super::{checked_ordinal, receiver, strftime};
use crate::library::system::{read_clock, since_1970};
use crate::library::{Arguments, Native, native};
use crate::objects::{MICROSECONDS_A_DAY, Moment};
use crate::{Fault, Heap, Outcome, Value};

pub(in crate::library) const NATIVES: &[Native] = &[
    native(
        "datetime.datetime",
        "year, month, day, hour?, minute?, second?, microsecond?, tzinfo?",
        |heap, args| changed(heap, Moment::DateTime, [0; 7], args.values),
    )
    .a_type(),
    native("datetime.time", "hour?, minute?, second?, microsecond?, tzinfo?", |heap, args| {
        time(heap, 0, args.values)
    })
    .a_type(),
    native("type._datetime.now", "tz?", now).meets_world(),
    native("type._datetime.today", "", now).meets_world(),
    native("type._datetime.combine", "date, time", combine),
    native("type._datetime.fromordinal", "ordinal, /", |heap, args| {
        let date = super::from_ordinal(heap, args)?;
        heap.moment_at(Moment::DateTime, heap.microseconds(date))
    }),
    native("type._datetime.fromisoformat", "date_string, /", from_iso_format),
    native("type._datetime.strptime", "date_string, format, /", |_, _| {
        Err(Fault::unsupported("`datetime.strptime`")
            .help("use `fromisoformat`, or split the text and give `datetime` the numbers"))
    }),
    native("_datetime.date", "self, /", |heap, args| heap.date(receiver(heap, args)?)),
    native("_datetime.time", "self, /", |heap, args| {
        receiver(heap, args).and_then(|_| time(heap, heap.time_of_day(args[0]), &[]))
    }),
    native(
        "_datetime.replace",
        "self, /, year?, month?, day?, hour?, minute?, second?, microsecond?, tzinfo?",
        replace,
    ),
    native("_datetime.isoformat", "self, /, sep?", iso_format),
    native("_time.replace", "self, /, hour?, minute?, second?, microsecond?, tzinfo?", |heap, args| {
        receiver(heap, args).and_then(|_| time(heap, heap.time_of_day(args[0]), &args.values[1..]))
    }),
    native("_time.isoformat", "self, /", iso_format),
    native("_time.strftime", "self, /, format", strftime),
];

pub(super) const SECOND: i64 = 1_000_000;
/// Each part of a time: its name, how many make one of the part before, and its microseconds.
const PARTS: [(&str, i64, i64); 4] = [
    ("hour", 24, 3600 * SECOND),
    ("minute", 60, 60 * SECOND),
    ("second", 60, SECOND),
    ("microsecond", SECOND, 1),
];

pub(super) fn parts(time_of_day: i64) -> [i64; 4] {
    PARTS.map(|(_, count, size)| time_of_day / size % count)
}

fn all_parts(ordinal: i64, time_of_day: i64) -> [i64; 7] {
    let ([year, month, day], [hour, minute, second, microsecond]) =
        (year_month_day(ordinal), parts(time_of_day));
    [year, month, day, hour, minute, second, microsecond]
}

/// The moment with these parts, or with those of `values` that were given. After them comes the time zone.
fn changed(heap: &mut Heap, moment: Moment, mut parts: [i64; 7], values: &[Value]) -> Outcome {
    if values.get(parts.len()).is_some_and(|zone| zone.some().is_some()) {
        return Err(Fault::unsupported("a time zone").help("add its offset as a `timedelta`"));
    }
    for (part, value) in parts.iter_mut().zip(values) {
        *part = value.given().map_or(Ok(*part), |value| heap.expect_index(value))?;
    }
    let mut microseconds = i128::from(checked_ordinal([parts[0], parts[1], parts[2]])?) * MICROSECONDS_A_DAY;
    for (&part, (name, count, size)) in parts[3..].iter().zip(PARTS) {
        if !(0..count).contains(&part) {
            return Err(Fault::value_error(format!("{name} must be in 0..{}", count - 1)));
        }
        microseconds += i128::from(part * size);
    }
    heap.moment_at(moment, microseconds)
}

fn time(heap: &mut Heap, time_of_day: i64, values: &[Value]) -> Outcome {
    changed(heap, Moment::Time, all_parts(1, time_of_day), &[&[Value::UNBOUND; 3], values].concat())
}

fn replace(heap: &mut Heap, args: Arguments) -> Outcome {
    changed(
        heap,
        Moment::DateTime,
        all_parts(receiver(heap, args)?, heap.time_of_day(args[0])),
        &args.values[1..],
    )
}

/// In UTC.
fn now(heap: &mut Heap, args: Arguments) -> Outcome {
    let since = read_clock(heap, since_1970)?.as_micros() as i128;
    let now =
        heap.moment_at(Moment::DateTime, i128::from(ordinal_of(1970, 1, 1)) * MICROSECONDS_A_DAY + since)?;
    let zone = [&[Value::UNBOUND; 7], args.values].concat();
    changed(heap, Moment::DateTime, all_parts(heap.days(now), heap.time_of_day(now)), &zone)
}

fn combine(heap: &mut Heap, args: Arguments) -> Outcome {
    if !matches!([0, 1].map(|index| heap.type_name(args[index])), ["date" | "datetime", "time"]) {
        return Err(Fault::type_error("combine() takes a date and a time"));
    }
    changed(heap, Moment::DateTime, all_parts(receiver(heap, args)?, heap.time_of_day(args[1])), &[])
}

/// `2024-03-09`, perhaps with one character and `14:30`, `14:30:05` or `14:30:05.250000` after it.
fn from_iso_format(heap: &mut Heap, args: Arguments) -> Outcome {
    const SHAPE: &str = "00:00:00.000000";
    let text = heap.expect_text(&args[0])?.to_owned();
    let (date, time) = (text.get(..10).and_then(text::read_iso_date), text.get(11..).unwrap_or(""));
    let shape: String = time.chars().map(|it| if it.is_ascii_digit() { '0' } else { it }).collect();
    let (Some(IsoDate::YearMonthDay([year, month, day])), 10 | 16 | 19 | 26, true) =
        (date, text.len(), SHAPE.starts_with(&shape))
    else {
        return Err(
            Fault::unsupported("this form of a date and a time").help("write it as in '2024-03-09 14:30:05'")
        );
    };
    let mut parts = [year, month, day, 0, 0, 0, 0];
    parts[3..]
        .iter_mut()
        .zip(time.split([':', '.']))
        .for_each(|(part, digits)| *part = digits.parse().unwrap_or(0));
    changed(heap, Moment::DateTime, parts, &[])
}

fn iso_format(heap: &mut Heap, args: Arguments) -> Outcome {
    receiver(heap, args)?;
    let (mut text, separator) = (String::new(), args[1].given().unwrap_or(Value::char('T')));
    write_date(heap, args[0], false, &mut text);
    let separator = Some(heap.expect_text(&separator)?).filter(|it| it.chars().count() == 1);
    let text = text.replace(' ', separator.ok_or_else(|| Fault::type_error("sep must be one character"))?);
    Ok(heap.str(&text))
}
