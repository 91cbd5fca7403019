//! Dates and timedeltas. Each is a number of days: a date counts them from 1, for 1 January of the year 1.

use ways_math::Rational;
use ways_math::exact::round_half_even;

use crate::{ExceptionType, Fault, Heap, Kind, Outcome, Value};

/// 31 December 9999.
const LAST_ORDINAL: i64 = 3_652_059;
const MOST_DAYS: i64 = 999_999_999;
pub(crate) const MICROSECONDS_A_DAY: u64 = 86_400_000_000;

impl Heap {
    /// The ordinal of a date, or the length of a timedelta.
    #[inline]
    pub(crate) fn days(&self, value: Value) -> i64 {
        self.field(value, 0).as_small().unwrap_or_default()
    }

    pub(crate) fn date(&mut self, ordinal: i64) -> Outcome {
        if !(1..=LAST_ORDINAL).contains(&ordinal) {
            return Err(Fault::raise(ExceptionType::OverflowError, "date value out of range"));
        }
        Ok(self.make(Kind::Date, 0, &[Value::small(ordinal)]))
    }

    pub(crate) fn time_delta(&mut self, days: i64) -> Outcome {
        if !(-MOST_DAYS..=MOST_DAYS).contains(&days) {
            let message = format!("a timedelta may have at most {MOST_DAYS} days");
            return Err(Fault::raise(ExceptionType::OverflowError, message));
        }
        Ok(self.make(Kind::TimeDelta, 0, &[Value::small(days)]))
    }

    pub(crate) fn exact_time_delta(&mut self, days: &Rational) -> Outcome {
        let whole = self.time_delta(i64::try_from(days.floor()).unwrap_or(i64::MAX))?;
        if !days.is_int() {
            return Err(Fault::unsupported("a `timedelta` that is no whole number of days")
                .help("count hours, minutes or seconds as plain integers"));
        }
        Ok(whole)
    }

    /// Rounds to microseconds first, as Python does.
    pub(crate) fn nearest_time_delta(&mut self, days: &Rational) -> Outcome {
        let microseconds = round_half_even(&(days * Rational::from(MICROSECONDS_A_DAY)));
        self.exact_time_delta(&Rational::from_parts(microseconds, MICROSECONDS_A_DAY.into()))
    }
}
