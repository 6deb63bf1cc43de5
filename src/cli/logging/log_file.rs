//! The editor's log file, which is bounded in size and shared between processes.

use std::fs::{self, File};
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

const FILE_NAME: &str = "mapchip.log";
const ROTATED_FILE_NAME: &str = "mapchip.old.log";
/// The maximum size of each of the two files.
const MAX_FILE_BYTES: usize = 1 << 20;

/// A writer that appends each buffer as one record, under a file lock.
pub struct LogFile {
    file: File,
    rotated_path: PathBuf,
}

impl LogFile {
    /// Opens the log file in `directory`, creating both if necessary.
    pub fn open(directory: &Path) -> io::Result<Self> {
        fs::create_dir_all(directory)?;
        // Windows cannot truncate a file that is open in append mode.
        let file =
            File::options().read(true).write(true).create(true).truncate(false).open(directory.join(FILE_NAME))?;
        Ok(Self { file, rotated_path: directory.join(ROTATED_FILE_NAME) })
    }

    fn append_record(&mut self, record: &[u8]) -> io::Result<()> {
        if self.file.seek(SeekFrom::End(0))? + record.len() as u64 > MAX_FILE_BYTES as u64 {
            // Copy and truncate instead of renaming, so that other processes' handles still refer to the current file.
            // If the copy fails, the old records are dropped in favour of the new ones.
            let _ = self.copy_to_rotated_file();
            self.file.set_len(0)?;
            self.file.rewind()?;
        }
        self.file.write_all(record)
    }

    fn copy_to_rotated_file(&mut self) -> io::Result<u64> {
        self.file.rewind()?;
        io::copy(&mut (&self.file).take(MAX_FILE_BYTES as u64), &mut File::create(&self.rotated_path)?)
    }
}

impl Write for LogFile {
    fn write(&mut self, record: &[u8]) -> io::Result<usize> {
        // A file system without locks is still logged to.
        let is_locked = self.file.lock().is_ok();
        let result = self.append_record(&record[..record.len().min(MAX_FILE_BYTES)]);
        if is_locked {
            self.file.unlock()?;
        }
        result.map(|()| record.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn concurrent_writers_lose_no_record_across_rotation() {
        const RECORD_BYTES: usize = 1000;
        const RECORDS_PER_WRITER: usize = 800;
        let directory = tempfile::tempdir().unwrap();
        let records = ["a", "b"].map(|letter| letter.repeat(RECORD_BYTES - 1) + "\n");
        std::thread::scope(|scope| {
            for record in &records {
                let mut log_file = LogFile::open(directory.path()).unwrap();
                scope.spawn(move || {
                    for _ in 0..RECORDS_PER_WRITER {
                        log_file.write_all(record.as_bytes()).unwrap();
                    }
                });
            }
        });
        let text = [ROTATED_FILE_NAME, FILE_NAME].map(|name| fs::read_to_string(directory.path().join(name)).unwrap());
        let text = text.concat();
        for record in &records {
            assert_eq!(text.split_inclusive('\n').filter(|line| line == record).count(), RECORDS_PER_WRITER);
        }
    }

    #[test]
    fn oversized_records_do_not_exceed_size_limit() {
        let directory = tempfile::tempdir().unwrap();
        let mut log_file = LogFile::open(directory.path()).unwrap();
        for _ in 0..3 {
            log_file.write_all(&vec![b'a'; MAX_FILE_BYTES + 1]).unwrap();
        }
        for name in [FILE_NAME, ROTATED_FILE_NAME] {
            assert_eq!(fs::metadata(directory.path().join(name)).unwrap().len(), MAX_FILE_BYTES as u64);
        }
    }

    #[test]
    fn reopening_appends_to_existing_records() {
        let directory = tempfile::tempdir().unwrap();
        let state_directory = directory.path().join("state");
        for record in ["first\n", "second\n"] {
            LogFile::open(&state_directory).unwrap().write_all(record.as_bytes()).unwrap();
        }
        assert_eq!(fs::read_to_string(state_directory.join(FILE_NAME)).unwrap(), "first\nsecond\n");
    }
}
