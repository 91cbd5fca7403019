//! Dates as text and back. Names are English.

use super::clock::{SECOND, parts};
use super::gregorian::{
    DAY_NAMES, MONTH_NAMES, abbreviated, iso_week_date, ordinal_of, weekday, year_month_day,
};
use crate::objects::Moment;
use crate::{Fault, Heap, Kind, Outcome, Value};

/// The `str` or the `repr` of a date, a time or a timedelta.
pub(crate) fn write_date(heap: &Heap, value: Value, as_repr: bool, out: &mut String) {
    let (days, rest) = (heap.days(value), heap.time_of_day(value));
    let [hour, minute, second, microsecond] = parts(rest);
    let after_hour = format!(
        ":{minute:02}:{second:02}{}",
        if microsecond > 0 { format!(".{microsecond:06}") } else { String::new() }
    );
    let Some(moment) = value.is(Kind::Date).then(|| heap.moment(value)) else {
        let named = [("days", days), ("seconds", rest / SECOND), ("microseconds", microsecond)];
        let named =
            Vec::from_iter(named.iter().filter(|it| it.1 != 0).map(|(name, n)| format!("{name}={n}")));
        return out.push_str(&match (as_repr, days) {
            (true, _) if named.is_empty() => "datetime.timedelta(0)".into(),
            (true, _) => format!("datetime.timedelta({})", named.join(", ")),
            (false, 0) => format!("{hour}{after_hour}"),
            (false, _) => format!("{days} day{}, {hour}{after_hour}", if days.abs() == 1 { "" } else { "s" }),
        });
    };
    let [year, month, day] = year_month_day(days);
    let length = if microsecond > 0 { 7 } else { 5 + usize::from(second > 0) };
    let (numbers, date) =
        ([year, month, day, hour, minute, second, microsecond], format!("{year:04}-{month:02}-{day:02}"));
    let (shown, text) = match moment {
        Moment::Date => (0..3, date),
        Moment::DateTime => (0..length, format!("{date} {hour:02}{after_hour}")),
        Moment::Time => (3..length, format!("{hour:02}{after_hour}")),
    };
    let arguments = || Vec::from_iter(numbers[shown].iter().map(i64::to_string)).join(", ");
    out.push_str(&if as_repr {
        format!("datetime.{}({})", heap.type_name(value), arguments())
    } else {
        text
    });
}

/// `date.strftime(spec)`, as on Linux: `%-d` drops the padding, and `%Y` has none.
pub(crate) fn write_strftime(heap: &Heap, date: Value, spec: &str, out: &mut String) -> Outcome<()> {
    // No code gives more than 16 bytes for each of its own.
    heap.afford(2 * spec.len())?;
    let ordinal = if heap.moment(date) == Moment::Time { ordinal_of(1900, 1, 1) } else { heap.days(date) };
    write_codes([ordinal, heap.time_of_day(date)], spec, out)
}

enum Field {
    Text(&'static str),
    /// A number, and the width that zeros fill it to.
    Number(i64, usize),
    /// A number that a space fills to a width of two.
    Spaced(i64),
    Codes(&'static str),
}

fn write_codes(moment: [i64; 2], spec: &str, out: &mut String) -> Outcome<()> {
    // CPython cuts the format short there on some platforms.
    if spec.contains('\0') {
        return Err(Fault::unsupported("a NUL in a date format"));
    }
    let mut rest = spec;
    while let Some((plain, after)) = rest.split_once('%') {
        out.push_str(plain);
        let is_padded = !after.starts_with('-');
        let mut characters = after[usize::from(!is_padded)..].chars();
        let field =
            characters.next().filter(|&code| is_padded || code != 'f').and_then(|code| field(moment, code));
        rest = characters.as_str();
        match field {
            Some(Field::Text(text)) => out.push_str(text),
            Some(Field::Number(n, width)) if is_padded => out.push_str(&format!("{n:0width$}")),
            Some(Field::Spaced(n)) if is_padded => out.push_str(&format!("{n:2}")),
            Some(Field::Number(n, _) | Field::Spaced(n)) => out.push_str(&n.to_string()),
            Some(Field::Codes(codes)) => write_codes(moment, codes, out)?,
            None => {
                let code = &after[..after.len() - rest.len()];
                return Err(Fault::unsupported(&format!("the date format `%{code}`"))
                    .help("the usual ones are `%d`, `%m`, `%Y`, `%A` and `%B`, and `%%` is a percent sign"));
            }
        }
    }
    out.push_str(rest);
    Ok(())
}

fn field([ordinal, time_of_day]: [i64; 2], code: char) -> Option<Field> {
    let [hour, minute, second, microsecond] = parts(time_of_day);
    use Field::*;
    let [year, month, day] = year_month_day(ordinal);
    let (from_monday, from_sunday) = (weekday(ordinal), weekday(ordinal + 1));
    let days_gone = ordinal - ordinal_of(year, 1, 1);
    Some(match code {
        'A' => Text(DAY_NAMES[from_monday as usize]),
        'a' => Text(abbreviated(DAY_NAMES[from_monday as usize])),
        'B' => Text(MONTH_NAMES[month as usize]),
        'b' | 'h' => Text(abbreviated(MONTH_NAMES[month as usize])),
        'd' => Number(day, 2),
        'e' => Spaced(day),
        'm' => Number(month, 2),
        'Y' => Number(year, 1),
        'y' => Number(year % 100, 2),
        'C' => Number(year / 100, 1),
        'j' => Number(days_gone + 1, 3),
        'u' => Number(from_monday + 1, 1),
        'w' => Number(from_sunday, 1),
        'U' => Number((days_gone + 7 - from_sunday) / 7, 2),
        'W' => Number((days_gone + 7 - from_monday) / 7, 2),
        'G' => Number(iso_week_date(ordinal)[0], 1),
        'g' => Number(iso_week_date(ordinal)[0] % 100, 2),
        'V' => Number(iso_week_date(ordinal)[1], 2),
        'H' => Number(hour, 2),
        'M' => Number(minute, 2),
        'S' => Number(second, 2),
        'I' => Number((hour + 11) % 12 + 1, 2),
        'p' => Text(if hour < 12 { "AM" } else { "PM" }),
        'f' => Number(microsecond, 6),
        'R' => Codes("%H:%M"),
        'z' | 'Z' => Text(""),
        'F' => Codes("%Y-%m-%d"),
        'D' | 'x' => Codes("%m/%d/%y"),
        'T' | 'X' => Codes("%H:%M:%S"),
        'c' => Codes("%a %b %e %T %Y"),
        'n' => Text("\n"),
        't' => Text("\t"),
        '%' => Text("%"),
        _ => return None,
    })
}

/// The three numbers of an ISO 8601 date, not yet checked.
pub(super) enum IsoDate {
    YearMonthDay([i64; 3]),
    YearWeekDay([i64; 3]),
}

/// `2024-03-09` or `2024-W10-6`, with both dashes or with none. A week alone means its Monday.
pub(super) fn read_iso_date(text: &str) -> Option<IsoDate> {
    let shape: String =
        text.chars().map(|letter| if letter.is_ascii_digit() { '0' } else { letter }).collect();
    let digits: Vec<i64> = text.chars().filter_map(|letter| letter.to_digit(10)).map(i64::from).collect();
    let number = |digits: &[i64]| digits.iter().fold(0, |n, digit| 10 * n + digit);
    let parts = || {
        [number(&digits[..4]), number(&digits[4..6]), if digits.len() > 6 { number(&digits[6..]) } else { 1 }]
    };
    match shape.as_str() {
        "0000-00-00" | "00000000" => Some(IsoDate::YearMonthDay(parts())),
        "0000-W00-0" | "0000W000" | "0000-W00" | "0000W00" => Some(IsoDate::YearWeekDay(parts())),
        _ => None,
    }
}
