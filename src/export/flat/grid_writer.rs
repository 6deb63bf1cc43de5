//! Streams a list of numbers, which has the same syntax in RON and JSON.

use std::io::{self, Write};

const BUFFER_CAPACITY: usize = 1 << 18;
/// A longer run is formatted in parts, which bounds the buffer.
const MAX_RUN_LENGTH: usize = 1 << 16;

/// Merges equal neighbours into runs, and formats each run by copying its first number.
pub struct GridWriter<'a> {
    output: &'a mut dyn Write,
    buffer: Vec<u8>,
    run_value: u32,
    run_length: usize,
    is_first_run: bool,
}

impl<'a> GridWriter<'a> {
    pub fn new(output: &'a mut dyn Write) -> Self {
        Self { output, buffer: vec![b'['], run_value: 0, run_length: 0, is_first_run: true }
    }

    /// Appends `value`, `count` times.
    #[inline]
    pub fn push_run(&mut self, value: u32, count: usize) -> io::Result<()> {
        if count > 0 && value != self.run_value {
            self.format_run()?;
            self.run_value = value;
        }
        self.run_length += count;
        Ok(())
    }

    pub fn finish(mut self) -> io::Result<()> {
        self.format_run()?;
        self.buffer.push(b']');
        self.output.write_all(&self.buffer)
    }

    fn format_run(&mut self) -> io::Result<()> {
        while self.run_length > 0 {
            let (start, count) = (self.buffer.len(), self.run_length.min(MAX_RUN_LENGTH));
            self.run_length -= count;
            write!(self.buffer, ",{}", self.run_value)?;
            let end = start + (self.buffer.len() - start) * count;
            while self.buffer.len() < end {
                let length = (self.buffer.len() - start).min(end - self.buffer.len());
                self.buffer.extend_from_within(start..start + length);
            }
            if std::mem::take(&mut self.is_first_run) {
                self.buffer.remove(start);
            }
            if self.buffer.len() >= BUFFER_CAPACITY {
                self.output.write_all(&self.buffer)?;
                self.buffer.clear();
            }
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn expanded_runs_match_serde_json_output() {
        let long_runs = [(7, 3), (7, 200_000), (0, 0), (7, 1), (u32::MAX, 70_000), (0, 1)];
        for runs in [&[][..], &[(0, 1)], &[(5, 0), (12, 5), (0, 2)], &long_runs] {
            let mut actual = Vec::new();
            let mut writer = GridWriter::new(&mut actual);
            for &(value, count) in runs.iter() {
                writer.push_run(value, count).unwrap();
            }
            writer.finish().unwrap();
            let values: Vec<_> = runs.iter().flat_map(|&(value, count)| std::iter::repeat_n(value, count)).collect();
            assert!(actual == serde_json::to_vec(&values).unwrap(), "{runs:?}");
        }
    }
}
