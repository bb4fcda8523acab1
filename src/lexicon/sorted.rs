//! Searches an embedded table in place, so that nothing is parsed at start-up.

use std::str::Lines;

/// The rows whose first cell is `key`. `table` is ASCII: a header, then tab-separated rows sorted by their first cell.
pub(super) fn rows_of(table: &'static str, key: &str) -> impl Iterator<Item = &'static str> {
    rows_from(table, key).take_while(move |row| first_cell(row).eq(key.bytes()))
}

/// The rows from the first whose first cell is not below `key`.
pub(super) fn rows_from(table: &'static str, key: &str) -> Lines<'static> {
    let rows = table.split_once('\n').map_or("", |(_header, rows)| rows);
    // Both stay at the start of a row, and close in on the first one that is not below the key.
    let (mut low, mut high) = (0, rows.len());
    while low < high {
        let start = rows[..low.midpoint(high)].rfind('\n').map_or(0, |newline| newline + 1);
        let row = &rows[start..];
        if first_cell(row).lt(key.bytes()) {
            low = row.find('\n').map_or(rows.len(), |newline| start + newline + 1);
        } else {
            high = start;
        }
    }
    rows[low..].lines()
}

fn first_cell(row: &str) -> impl Iterator<Item = u8> {
    row.bytes().take_while(|&byte| byte != b'\t')
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_key_finds_all_its_rows_and_no_others() {
        let found = |key| rows_of("key\tvalue\nA\t1\nAB\t2\nAB\t3\nAB\t4\nC\t5", key).collect::<Vec<_>>();
        assert_eq!(found("A"), ["A\t1"]);
        assert_eq!(found("AB"), ["AB\t2", "AB\t3", "AB\t4"]);
        assert_eq!(found("C"), ["C\t5"]);
        assert!(["", "key", "AA", "B", "D", "A\t1"].iter().all(|key| found(key).is_empty()));
    }
}
