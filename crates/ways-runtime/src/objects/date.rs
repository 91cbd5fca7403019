//! Dates, times and timedeltas. Each is a number of days and of further microseconds. A date counts its days from 1, for
//! 1 January of the year 1.

use ways_math::Rational;
use ways_math::exact::round_half_even;

use crate::{Fault, Heap, Kind, Outcome, Value};

/// 31 December 9999.
const LAST_ORDINAL: i128 = 3_652_059;
const MOST_DAYS: i128 = 999_999_999;
pub(crate) const MICROSECONDS_A_DAY: i128 = 86_400_000_000;

/// The type of a value of kind `Date`. A `time` is on day 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Moment {
    Date,
    DateTime,
    Time,
}

impl Heap {
    pub fn moment(&self, date: Value) -> Moment {
        [Moment::Date, Moment::DateTime, Moment::Time][self.detail(date) as usize]
    }

    /// The ordinal of a date, or the whole days of a timedelta.
    #[inline]
    pub(crate) fn days(&self, value: Value) -> i64 {
        self.field(value, 0).as_small().unwrap_or_default()
    }

    /// The microseconds beyond those days.
    pub(crate) fn time_of_day(&self, value: Value) -> i64 {
        self.field(value, 1).as_small().unwrap_or_default()
    }

    /// Both together.
    pub(crate) fn microseconds(&self, value: Value) -> i128 {
        i128::from(self.days(value)) * MICROSECONDS_A_DAY + i128::from(self.time_of_day(value))
    }

    pub(crate) fn date(&mut self, ordinal: i64) -> Outcome {
        self.moment_at(Moment::Date, i128::from(ordinal) * MICROSECONDS_A_DAY)
    }

    pub(crate) fn moment_at(&mut self, moment: Moment, microseconds: i128) -> Outcome {
        let [days, rest] = split(microseconds);
        if !(1..=LAST_ORDINAL).contains(&days) {
            return Err(Fault::overflow("date value out of range"));
        }
        Ok(self.make(Kind::Date, moment as u32, &[days, rest].map(|part| Value::small(part as i64))))
    }

    pub(crate) fn time_delta(&mut self, microseconds: i128) -> Outcome {
        let [days, rest] = split(microseconds);
        if !(-MOST_DAYS..=MOST_DAYS).contains(&days) {
            return Err(Fault::overflow(format!("a timedelta may have at most {MOST_DAYS} days")));
        }
        Ok(self.make(Kind::TimeDelta, 0, &[days, rest].map(|part| Value::small(part as i64))))
    }

    pub(crate) fn nearest_time_delta(&mut self, microseconds: &Rational) -> Outcome {
        self.time_delta(i128::try_from(round_half_even(microseconds)).unwrap_or(i128::MAX))
    }
}

fn split(microseconds: i128) -> [i128; 2] {
    [microseconds.div_euclid(MICROSECONDS_A_DAY), microseconds.rem_euclid(MICROSECONDS_A_DAY)]
}
