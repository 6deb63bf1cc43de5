//! RFC 3339 timestamps for log records.

use std::time::{SystemTime, UNIX_EPOCH};

const SECONDS_PER_DAY: u64 = 86_400;

/// Formats `time` in UTC with milliseconds. A time before 1970 is formatted as the Unix epoch.
pub fn format_timestamp(time: SystemTime) -> String {
    let elapsed = time.duration_since(UNIX_EPOCH).unwrap_or_default();
    let (year, month, day) = compute_date(elapsed.as_secs() / SECONDS_PER_DAY);
    let seconds = elapsed.as_secs() % SECONDS_PER_DAY;
    let (hour, minute, second) = (seconds / 3600, seconds / 60 % 60, seconds % 60);
    format!("{year}-{month:02}-{day:02}T{hour:02}:{minute:02}:{second:02}.{:03}Z", elapsed.subsec_millis())
}

/// Returns the Gregorian year, month and day that is `day_count` days after 1970-01-01.
fn compute_date(mut day_count: u64) -> (u64, u64, u64) {
    let (mut year, mut month) = (1970_u64, 1);
    loop {
        let is_leap_year = year.is_multiple_of(4) && (!year.is_multiple_of(100) || year.is_multiple_of(400));
        let month_length = match month {
            2 => 28 + u64::from(is_leap_year),
            4 | 6 | 9 | 11 => 30,
            _ => 31,
        };
        if day_count < month_length {
            return (year, month, day_count + 1);
        }
        day_count -= month_length;
        (year, month) = if month == 12 { (year + 1, 1) } else { (year, month + 1) };
    }
}

#[test]
fn timestamp_follows_gregorian_calendar() {
    let cases = [
        (0, "1970-01-01T00:00:00.000Z"),
        (951_868_799_007, "2000-02-29T23:59:59.007Z"),
        (1_798_761_599_999, "2026-12-31T23:59:59.999Z"),
        (4_107_542_400_000, "2100-03-01T00:00:00.000Z"),
    ];
    for (millis, expected) in cases {
        assert_eq!(format_timestamp(UNIX_EPOCH + std::time::Duration::from_millis(millis)), expected);
    }
}
