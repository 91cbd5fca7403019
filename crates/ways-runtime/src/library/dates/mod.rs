//! `datetime.date`, `datetime.timedelta` and the `calendar` module. Times of day are in `clock.rs`.

pub(super) mod clock;
mod gregorian;
mod text;

use crate::classes::Nature;
use crate::classes::making::new_class;
use crate::objects::Moment;
use ways_math::{Integer, Rational};

use super::numbers::exact;
use super::receiver::check_receiver;
use super::{Arguments, Native, native};
use crate::objects::MICROSECONDS_A_DAY;
use crate::ops::{self, CompareOp::LessOrEqual};
use crate::{ExceptionType, Fault, Heap, Kind, Outcome, Value};
use gregorian::{is_leap, month_length, ordinal_of, weekday, year_month_day};
use text::IsoDate;

pub(super) use gregorian::{DAY_NAMES, MONTH_NAMES, YEARS, abbreviated};
pub(crate) use text::{write_date, write_strftime};

pub(super) const NATIVES: &[Native] = &[
    native("datetime.date", "year, month, day", date).a_type(),
    native("type.date.fromordinal", "ordinal, /", from_ordinal),
    native("type.date.fromisoformat", "date_string, /", from_iso_format),
    native("type.date.fromisocalendar", "year, week, day", from_iso_calendar),
    native("type.date.today", "", today),
    native("type.date.fromtimestamp", "timestamp, /", |_, _| Err(Fault::unsupported("`date.fromtimestamp`"))),
    native("date.toordinal", "self, /", |heap, args| Ok(Value::small(receiver(heap, args)?))),
    native("date.weekday", "self, /", |heap, args| Ok(Value::small(weekday(receiver(heap, args)?)))),
    native("date.isoweekday", "self, /", |heap, args| Ok(Value::small(weekday(receiver(heap, args)?) + 1))),
    native("date.isocalendar", "self, /", iso_calendar),
    native("date.isoformat", "self, /", iso_format),
    native("date.replace", "self, /, year?, month?, day?", replace),
    native("date.strftime", "self, /, format", strftime),
    native("date.ctime", "self, /", ctime),
    native("date.timetuple", "self, /", time_tuple),
    native(
        "datetime.timedelta",
        "days?, seconds?, microseconds?, milliseconds?, minutes?, hours?, weeks?",
        time_delta,
    )
    .a_type(),
    native("timedelta.total_seconds", "self, /", total_seconds),
    native("calendar.isleap", "year", |heap, args| Ok(Value::bool(is_leap(like_year(heap, args[0])?)))),
    native("calendar.leapdays", "y1, y2", leap_days),
    native("calendar.monthrange", "year, month", month_range),
    native("calendar.weekday", "year, month, day", calendar_weekday),
];

/// An attribute of a date, a time, a timedelta or their types that is no method.
pub(crate) fn date_field(heap: &mut Heap, value: Value, name: &str) -> Option<Value> {
    if value.kind() == Kind::Native {
        return match (Native::of(value).name, name) {
            ("datetime.date", "min") => heap.date(1).ok(),
            ("datetime.date", "max") => heap.date(ordinal_of(*YEARS.end(), 12, 31)).ok(),
            _ => None,
        };
    }
    let place = |names: &[&str]| names.iter().position(|&other| other == name);
    let (days, rest) = (heap.days(value), heap.time_of_day(value));
    Some(Value::small(match value.is(Kind::Date).then(|| heap.moment(value)) {
        None => {
            [days, rest / clock::SECOND, rest % clock::SECOND][place(&["days", "seconds", "microseconds"])?]
        }
        Some(Moment::Date | Moment::DateTime) if let Some(at) = place(&["year", "month", "day"]) => {
            year_month_day(days)[at]
        }
        Some(Moment::Date) => return None,
        Some(_) if name == "tzinfo" => return Some(Value::NONE),
        Some(_) => clock::parts(rest)[place(&["hour", "minute", "second", "microsecond"])?],
    }))
}

/// The ordinal of the date whose method is called.
fn receiver(heap: &Heap, args: Arguments) -> Outcome<i64> {
    check_receiver(heap, args[0], Kind::Date)?;
    Ok(heap.days(args[0]))
}

fn three_integers(heap: &Heap, args: Arguments) -> Outcome<[i64; 3]> {
    Ok([heap.expect_index(args[0])?, heap.expect_index(args[1])?, heap.expect_index(args[2])?])
}

fn checked_ordinal([year, month, day]: [i64; 3]) -> Outcome<i64> {
    if !YEARS.contains(&year) {
        Err(Fault::value_error(format!("year {year} is out of range")))
    } else if !(1..=12).contains(&month) {
        Err(Fault::value_error("month must be in 1..12"))
    } else if !(1..=month_length(year, month)).contains(&day) {
        Err(Fault::value_error("day is out of range for month")
            .help("`calendar.monthrange(year, month)[1]` is the number of days in a month"))
    } else {
        Ok(ordinal_of(year, month, day))
    }
}

fn date(heap: &mut Heap, args: Arguments) -> Outcome {
    heap.date(checked_ordinal(three_integers(heap, args)?)?)
}

/// A date that is asked for and does not exist is a `ValueError`, where arithmetic gives an `OverflowError`.
fn date_at(heap: &mut Heap, ordinal: i64) -> Outcome {
    heap.date(ordinal).map_err(|_| Fault::value_error("the date must be in the years 1 to 9999"))
}

fn from_ordinal(heap: &mut Heap, args: Arguments) -> Outcome {
    date_at(heap, heap.expect_index(args[0])?)
}

fn from_iso_format(heap: &mut Heap, args: Arguments) -> Outcome {
    let text = args[0];
    let text = heap.expect_text(&text)?;
    match text::read_iso_date(text) {
        Some(IsoDate::YearMonthDay(parts)) => heap.date(checked_ordinal(parts)?),
        Some(IsoDate::YearWeekDay(parts)) => week_date(heap, parts),
        // CPython takes any ten bytes that start with a date, and ignores the rest.
        None if text.len() == 10
            && text
                .get(..8)
                .is_some_and(|start| !start.contains('-') && text::read_iso_date(start).is_some()) =>
        {
            Err(Fault::unsupported("text after a date").help("cut it off: `text[:8]`"))
        }
        None => Err(Fault::value_error(format!("Invalid isoformat string: '{text}'"))
            .help("write the year, month and day as in '2024-03-09'")),
    }
}

fn from_iso_calendar(heap: &mut Heap, args: Arguments) -> Outcome {
    week_date(heap, three_integers(heap, args)?)
}

fn week_date(heap: &mut Heap, parts: [i64; 3]) -> Outcome {
    let [year, week, day] = parts;
    let ordinal = gregorian::ordinal_of_iso_week_date(parts).ok_or_else(|| {
        Fault::value_error(format!("there is no day {day} of week {week} in the year {year}"))
    })?;
    date_at(heap, ordinal)
}

fn today(_: &mut Heap, _: Arguments) -> Outcome {
    Err(Fault::unsupported("`date.today`")
        .help("an answer must not depend on the day it is asked: write the date, as `date(2024, 3, 9)`"))
}

fn time_tuple(_: &mut Heap, _: Arguments) -> Outcome {
    Err(Fault::unsupported("`date.timetuple`").help("the day of the year is `int(day.strftime(\"%j\"))`"))
}

fn iso_calendar(heap: &mut Heap, args: Arguments) -> Outcome {
    let [year, week, day] = gregorian::iso_week_date(receiver(heap, args)?).map(Value::small);
    let fields = ["year", "week", "weekday"].map(|field| heap.str(field));
    let record_type = new_class(heap, "datetime.IsoCalendarDate", &fields, Nature::RECORD);
    Ok(heap.make(Kind::Record, 0, &[record_type, year, week, day]))
}

fn iso_format(heap: &mut Heap, args: Arguments) -> Outcome {
    receiver(heap, args)?;
    let mut text = String::new();
    write_date(heap, args[0], false, &mut text);
    Ok(heap.str(&text))
}

fn replace(heap: &mut Heap, args: Arguments) -> Outcome {
    let mut parts = year_month_day(receiver(heap, args)?);
    for (index, part) in parts.iter_mut().enumerate() {
        *part = args[index + 1].given().map_or(Ok(*part), |new| heap.expect_index(new))?;
    }
    heap.date(checked_ordinal(parts)?)
}

fn strftime(heap: &mut Heap, args: Arguments) -> Outcome {
    receiver(heap, args)?;
    let mut text = String::new();
    write_strftime(heap, args[0], heap.expect_text(&args[1])?, &mut text)?;
    Ok(heap.str(&text))
}

fn ctime(heap: &mut Heap, args: Arguments) -> Outcome {
    let [year, ..] = year_month_day(receiver(heap, args)?);
    let mut text = String::new();
    write_strftime(heap, args[0], &format!("%a %b %e %T {year:04}"), &mut text)?;
    Ok(heap.str(&text))
}

fn time_delta(heap: &mut Heap, args: Arguments) -> Outcome {
    const SECOND: i128 = clock::SECOND as i128;
    const UNITS: [i128; 7] =
        [MICROSECONDS_A_DAY, SECOND, 1, 1000, 60 * SECOND, 3600 * SECOND, 7 * MICROSECONDS_A_DAY];
    if let (Some(days), 1) = (args[0].as_small(), args.values.len()) {
        return heap.time_delta(i128::from(days) * MICROSECONDS_A_DAY);
    }
    let mut microseconds = Rational::ZERO;
    for (&amount, unit) in args.values.iter().zip(UNITS).filter(|(amount, _)| amount.given().is_some()) {
        let amount = heap.unwrapped(amount);
        if !amount.kind().is_integer() && !amount.is(Kind::Float) {
            let name = heap.type_name(amount);
            return Err(Fault::type_error(format!("unsupported type for timedelta component: {name}")));
        }
        microseconds += exact(heap, amount)? * Rational::from(unit);
    }
    heap.nearest_time_delta(&microseconds)
}

fn total_seconds(heap: &mut Heap, args: Arguments) -> Outcome {
    check_receiver(heap, args[0], Kind::TimeDelta)?;
    let seconds = Rational::from(heap.microseconds(args[0])) / Rational::from(clock::SECOND);
    Ok(heap.float(seconds.to_f64().value()))
}

/// A year that has the same calendar as the given one, which may be any integer.
fn like_year(heap: &Heap, year: Value) -> Outcome<i64> {
    if matches!(year.kind(), Kind::Float | Kind::Fraction) || year.is_made() {
        return Err(
            Fault::unsupported("a year that is no integer").help("divide with `//`, or write `int(...)`")
        );
    }
    Ok(2000
        + match year.as_small() {
            Some(year) => year % 400,
            None => heap.expect_integer(year)? % 400i64,
        })
}

fn leap_days(heap: &mut Heap, args: Arguments) -> Outcome {
    let before = |year: Value| {
        let like = like_year(heap, year)?;
        // Every 400 years have 97.
        Outcome::<Integer>::Ok(
            (heap.expect_integer(year)? - like) / 400i64 * 97i64 + gregorian::leap_years_before(like),
        )
    };
    let count = before(args[1])? - before(args[0])?;
    Ok(heap.integer(&count))
}

fn month_range(heap: &mut Heap, args: Arguments) -> Outcome {
    if !ops::compare(heap, LessOrEqual, Value::ONE, args[1])?
        || !ops::compare(heap, LessOrEqual, args[1], Value::small(12))?
    {
        return Err(Fault::raise_about(ExceptionType::IllegalMonthError, args[1]));
    }
    let (year, month) = (like_year(heap, args[0])?, heap.expect_index(args[1])?);
    let first = checked_ordinal([year, month, 1])?;
    Ok(heap.tuple(&[weekday(first), month_length(year, month)].map(Value::small)))
}

fn calendar_weekday(heap: &mut Heap, args: Arguments) -> Outcome {
    let [_, month, day] = three_integers(heap, args)?;
    Ok(Value::small(weekday(checked_ordinal([like_year(heap, args[0])?, month, day])?)))
}
