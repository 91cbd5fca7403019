//! The Gregorian calendar, carried back to the year 1. An ordinal counts days from 1, for its first Monday.

use std::ops::RangeInclusive;

pub(in crate::library) const YEARS: RangeInclusive<i64> = 1..=9999;

pub(in crate::library) const DAY_NAMES: [&str; 7] =
    ["Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday"];

/// Months count from 1.
pub(in crate::library) const MONTH_NAMES: [&str; 13] = [
    "",
    "January",
    "February",
    "March",
    "April",
    "May",
    "June",
    "July",
    "August",
    "September",
    "October",
    "November",
    "December",
];

const DAYS_BEFORE_MONTH: [i64; 13] = [0, 31, 59, 90, 120, 151, 181, 212, 243, 273, 304, 334, 365];
const DAYS_IN_400_YEARS: i64 = 146_097;

pub(in crate::library) fn abbreviated(name: &str) -> &str {
    name.get(..3).unwrap_or(name)
}

pub(super) fn is_leap(year: i64) -> bool {
    year % 4 == 0 && (year % 100 != 0 || year % 400 == 0)
}

/// How many leap years there are from the year 1 until just before this one.
pub(super) fn leap_years_before(year: i64) -> i64 {
    (year - 1).div_euclid(4) - (year - 1).div_euclid(100) + (year - 1).div_euclid(400)
}

/// The month may be 13, for the length of the year.
fn days_before_month(year: i64, month: i64) -> i64 {
    DAYS_BEFORE_MONTH[month as usize - 1] + i64::from(month > 2 && is_leap(year))
}

pub(super) fn month_length(year: i64, month: i64) -> i64 {
    days_before_month(year, month + 1) - days_before_month(year, month)
}

pub(super) fn ordinal_of(year: i64, month: i64, day: i64) -> i64 {
    365 * (year - 1) + leap_years_before(year) + days_before_month(year, month) + day
}

pub(super) fn year_month_day(ordinal: i64) -> [i64; 3] {
    // Each guess is right, or one too low.
    let mut year = (ordinal - 1) * 400 / DAYS_IN_400_YEARS + 1;
    year += i64::from(ordinal >= ordinal_of(year + 1, 1, 1));
    let day_of_year = ordinal - ordinal_of(year, 1, 0);
    let mut month = day_of_year / 32 + 1;
    month += i64::from(day_of_year > days_before_month(year, month + 1));
    [year, month, day_of_year - days_before_month(year, month)]
}

/// 0 for Monday.
pub(super) fn weekday(ordinal: i64) -> i64 {
    (ordinal - 1).rem_euclid(7)
}

/// The year, week and day of ISO 8601, in which a week belongs to the year of its Thursday.
pub(super) fn iso_week_date(ordinal: i64) -> [i64; 3] {
    let thursday = ordinal - weekday(ordinal) + 3;
    let [year, ..] = year_month_day(thursday);
    [year, (thursday - ordinal_of(year, 1, 1)) / 7 + 1, weekday(ordinal) + 1]
}

/// The reverse of [`iso_week_date`], or `None` if there is no such day.
pub(super) fn ordinal_of_iso_week_date([year, week, day]: [i64; 3]) -> Option<i64> {
    if !YEARS.contains(&year) || !(1..=53).contains(&week) || !(1..=7).contains(&day) {
        return None;
    }
    let in_first_week = ordinal_of(year, 1, 4);
    let ordinal = in_first_week - weekday(in_first_week) + 7 * (week - 1) + day - 1;
    (iso_week_date(ordinal) == [year, week, day]).then_some(ordinal)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_day_converts_both_ways() {
        let mut ordinal = 0;
        for (year, month) in YEARS.flat_map(|year| (1..=12).map(move |month| (year, month))) {
            for day in 1..=month_length(year, month) {
                ordinal += 1;
                assert_eq!(ordinal_of(year, month, day), ordinal);
                assert_eq!(year_month_day(ordinal), [year, month, day]);
                assert_eq!(ordinal_of_iso_week_date(iso_week_date(ordinal)), Some(ordinal));
            }
        }
        assert_eq!(ordinal, 3_652_059);
    }

    #[test]
    fn a_week_belongs_to_the_year_of_its_thursday() {
        assert_eq!(iso_week_date(ordinal_of(2021, 1, 3)), [2020, 53, 7]);
        assert_eq!(iso_week_date(ordinal_of(2024, 12, 30)), [2025, 1, 1]);
        assert_eq!(ordinal_of_iso_week_date([2021, 53, 1]), None);
    }
}
