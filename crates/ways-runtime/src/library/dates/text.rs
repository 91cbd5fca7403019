//! Dates as text and back. Names are English, and the time of day is always midnight.

use super::gregorian::{
    DAY_NAMES, MONTH_NAMES, abbreviated, iso_week_date, ordinal_of, weekday, year_month_day,
};
use crate::{Fault, Heap, Kind, Outcome, Value};

/// The `str` or the `repr` of a date or a timedelta.
pub(crate) fn write_date(heap: &Heap, value: Value, as_repr: bool, out: &mut String) {
    let days = heap.days(value);
    let text = if value.is(Kind::Date) {
        let [year, month, day] = year_month_day(days);
        if as_repr {
            format!("datetime.date({year}, {month}, {day})")
        } else {
            format!("{year:04}-{month:02}-{day:02}")
        }
    } else {
        match (as_repr, days) {
            (true, 0) => "datetime.timedelta(0)".into(),
            (true, _) => format!("datetime.timedelta(days={days})"),
            (false, 0) => "0:00:00".into(),
            (false, 1 | -1) => format!("{days} day, 0:00:00"),
            (false, _) => format!("{days} days, 0:00:00"),
        }
    };
    out.push_str(&text);
}

/// `date.strftime(spec)`, as on Linux: `%-d` drops the padding, and `%Y` has none.
pub(crate) fn write_strftime(heap: &Heap, date: Value, spec: &str, out: &mut String) -> Outcome<()> {
    // No code gives more than 16 bytes for each of its own.
    heap.afford(2 * spec.len())?;
    write_codes(heap.days(date), spec, out)
}

enum Field {
    Text(&'static str),
    /// A number, and the width that zeros fill it to.
    Number(i64, usize),
    /// A number that a space fills to a width of two.
    Spaced(i64),
    Codes(&'static str),
}

fn write_codes(ordinal: i64, spec: &str, out: &mut String) -> Outcome<()> {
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
            characters.next().filter(|&code| is_padded || code != 'f').and_then(|code| field(ordinal, code));
        rest = characters.as_str();
        match field {
            Some(Field::Text(text)) => out.push_str(text),
            Some(Field::Number(n, width)) if is_padded => out.push_str(&format!("{n:0width$}")),
            Some(Field::Spaced(n)) if is_padded => out.push_str(&format!("{n:2}")),
            Some(Field::Number(n, _) | Field::Spaced(n)) => out.push_str(&n.to_string()),
            Some(Field::Codes(codes)) => write_codes(ordinal, codes, out)?,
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

fn field(ordinal: i64, code: char) -> Option<Field> {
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
        'H' | 'M' | 'S' => Number(0, 2),
        'I' => Text("12"),
        'p' => Text("AM"),
        'f' => Text("000000"),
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
