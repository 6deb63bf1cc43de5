//! Tokenizes rows into runs without resolving the tokens, so that batches of rows can be parsed in parallel.

use rustc_hash::FxHashMap;

use crate::error::{CellError, Context, Error, Location};
use crate::geometry::{CellPoint, CellSize};
use crate::model::{AssetPath, Cell, CellGrid};

/// An invalid token in a row.
pub struct RowError<'a> {
    pub token: &'a str,
    pub position: (usize, u32),
    pub kind: CellError,
}

impl RowError<'_> {
    /// Converts to an error in the file `path` with the contents `text`. `context` describes the owner of the rows.
    pub fn into_file_error(self, path: &AssetPath, text: &str, context: Context) -> Error {
        let cell = Context::Cell { x: self.position.0 as i64, y: self.position.1.into() };
        Error::with_location(
            path,
            Location::from_context(context.with_child(cell)).with_span(text, self.token),
            self.kind,
        )
    }
}

/// Splits `token` into its cell and the optional run length after `*`.
pub fn split_run(token: &str) -> (&str, Option<&str>) {
    match token.bytes().rposition(|byte| byte == b'*') {
        Some(separator_index) => (&token[..separator_index], Some(&token[separator_index + 1..])),
        None => (token, None),
    }
}

/// Splits like `str::split_whitespace`, with a fast path for an ASCII token followed by one space.
pub fn split_tokens(mut rest: &str) -> impl Iterator<Item = &str> {
    const BYTE_LOW_BITS: u128 = u128::MAX / 255;
    // Finds the first space, control or non-ASCII byte in a 16-byte block without per-byte branches.
    let find_delimiter = |(block_index, block): (usize, &[u8; 16])| {
        let bytes = u128::from_le_bytes(*block);
        let delimiter_mask = (bytes.wrapping_sub(BYTE_LOW_BITS * u128::from(b'!')) | bytes) & (BYTE_LOW_BITS * 0x80);
        (delimiter_mask != 0).then(|| 16 * block_index + delimiter_mask.trailing_zeros() as usize / 8)
    };
    std::iter::from_fn(move || {
        let token;
        (token, rest) = match rest.as_bytes().as_chunks().0.iter().enumerate().find_map(find_delimiter) {
            Some(end @ 1..) if rest.as_bytes()[end] == b' ' => (&rest[..end], &rest[end + 1..]),
            _ => rest.trim_start().split_once(char::is_whitespace).unwrap_or((rest.trim_start(), "")),
        };
        (!token.is_empty()).then_some(token)
    })
}

/// Rows stored as one index per token, which uses far less memory than their text or their cells.
pub struct RunLengthRows {
    size: CellSize,
    /// The cell and run length of each distinct token.
    run_table: Vec<(Cell, usize)>,
    /// The index of each row, and its tokens as indices into `run_table`.
    rows: Vec<(i32, Vec<u32>)>,
}

impl RunLengthRows {
    /// Replaces each cell with `replacements[cell.index()]`, if that entry exists.
    pub fn remap_cells(&mut self, replacements: &[Cell]) {
        for (cell, _) in &mut self.run_table {
            *cell = *replacements.get(cell.index()).unwrap_or(cell);
        }
    }

    pub fn into_grid(self) -> CellGrid {
        // Most runs are short, so a fixed-size fill is faster than a variable-length loop.
        const FILL_BLOCK_SIZE: usize = 8;
        let (mut grid, mut cells) =
            (CellGrid::new(self.size), vec![Cell::EMPTY; self.size.width as usize + FILL_BLOCK_SIZE]);
        for (y, run_indices) in self.rows {
            let mut end = 0;
            for (cell, count) in run_indices.into_iter().map(|run_index| self.run_table[run_index as usize]) {
                cells[end..end + FILL_BLOCK_SIZE].fill(cell);
                cells[end + FILL_BLOCK_SIZE..end + count.max(FILL_BLOCK_SIZE)].fill(cell);
                end += count;
            }
            grid.write_row(CellPoint::new(0, y), &cells[..end]);
        }
        grid
    }
}

/// A tokenized range of the rows of a layer.
pub struct RowBatch<'a> {
    /// The cells are indices into `tokens`, by [`Cell::index`].
    pub runs: RunLengthRows,
    /// Each distinct non-empty token, with the column and row of its first occurrence.
    pub tokens: Vec<(&'a str, (usize, u32))>,
    /// The error that ended parsing. Its position is after all of `tokens`.
    pub error: Option<RowError<'a>>,
}

impl<'a> RowBatch<'a> {
    /// Tokenizes a block of `size` cells that starts at `first_row` of its layer.
    pub fn parse_rows(first_row: u32, size: CellSize, mut rows: impl Iterator<Item = (u32, &'a str)>) -> Self {
        let (mut runs, mut tokens) = (RunLengthRows { size, run_table: Vec::new(), rows: Vec::new() }, Vec::new());
        let (mut run_cache, mut run_indices) = (FxHashMap::default(), Vec::new());
        let parse_row = |(y, row)| {
            let mut x = 0;
            run_indices.clear();
            for token in split_tokens(row) {
                let position = (x, y);
                let create_error = |kind| RowError { token, position, kind };
                let check_run_length = |count| match count <= size.width as usize - position.0 {
                    true => Ok(count),
                    false => Err(create_error(CellError::RowTooLong { column_count: size.width })),
                };
                let (run_index, count) = match run_cache.get(token) {
                    Some(&(run_index, count)) => (run_index, check_run_length(count)?),
                    None => {
                        let (name, count) = split_run(token);
                        let count = count.map_or(Some(1), |count| count.parse().ok().filter(|&count| count > 0));
                        let count_error = || create_error(CellError::InvalidRunLength { token: token.into() });
                        let count = check_run_length(count.ok_or_else(count_error)?)?;
                        tokens.extend((name != ".").then_some((token, position)));
                        let cell = if name == "." { Cell::EMPTY } else { Cell::from_number(tokens.len() as u32) };
                        runs.run_table.push((cell, count));
                        *run_cache.entry(token).or_insert((runs.run_table.len() as u32 - 1, count))
                    }
                };
                run_indices.push(run_index);
                x += count;
            }
            runs.rows.push(((y - first_row) as i32, run_indices.clone()));
            Ok(())
        };
        let error = rows.try_for_each(parse_row).err();
        Self { runs, tokens, error }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn split_tokens_matches_split_whitespace() {
        let fragments =
            [" ", " ", " ", "\t", "\u{b}", "\u{3000}", "\0", "町", "!", ".", "town12.3", "abcdefghijklmnopq"];
        let mut rng = fastrand::Rng::with_seed(0);
        for length in (0..40).cycle().take(4000) {
            let row: String = (0..length).map(|_| fragments[rng.usize(..fragments.len())]).collect();
            assert!(split_tokens(&row).eq(row.split_whitespace()), "{row:?}");
        }
    }
}
