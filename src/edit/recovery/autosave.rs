//! The autosave thread. It runs independently of UI frames, so edits are written even if the UI hangs.

use std::path::PathBuf;
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender, channel};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use super::autosave_directory::{AutosaveDirectory, AutosaveHeader, DocumentSnapshot, OrphanedAutosave};
use crate::edit::documents::store::DocumentStore;
use crate::edit::jobs::job_queue::{RepaintCallback, catch_panic};
use crate::format::Error;

/// Edits within this interval are coalesced into one write.
const DEBOUNCE_DELAY: Duration = Duration::from_secs(1);
/// The worker pauses this many times as long as a write took, which limits writing to 10% of the time.
const BACKOFF_FACTOR: u32 = 9;
const RETRY_INTERVAL: Duration = Duration::from_secs(5);
/// How long a terminating process waits for a flush, since the disk may be unresponsive.
const FLUSH_TIMEOUT: Duration = Duration::from_secs(60);

enum WorkerMessage {
    Snapshots(Vec<DocumentSnapshot>),
    /// Orphaned autosaves that were recovered. They are deleted once this editor has written its own.
    Recovered(Vec<OrphanedAutosave>),
    Flush(Sender<()>),
    Shutdown,
}

pub struct Autosaver {
    sender: Sender<WorkerMessage>,
    error_receiver: Receiver<Error>,
    thread: Option<JoinHandle<()>>,
    /// The revisions last sent to the worker.
    sent_revisions: Vec<(AutosaveHeader, u64)>,
}

impl Autosaver {
    /// Starts the worker for `directory`. If it is `None`, autosave is disabled.
    pub fn new(directory: Option<PathBuf>, repaint_callback: RepaintCallback) -> Self {
        let ((sender, receiver), (error_sender, error_receiver)) = (channel(), channel());
        let report_error = move |error| {
            let _ = error_sender.send(error);
            repaint_callback();
        };
        let thread = directory.map(|directory| {
            std::thread::spawn(move || AutosaveWorker::new(directory).run_event_loop(&receiver, report_error))
        });
        Self { sender, error_receiver, thread, sent_revisions: Vec::new() }
    }

    /// Sends copy-on-write snapshots of the unsaved documents in `store` to the worker, if any have changed.
    pub fn send_snapshots(&mut self, store: &DocumentStore) {
        let take_snapshot = |file| {
            Some(DocumentSnapshot {
                version: store.version(&file)?,
                header: AutosaveHeader { base: store.fingerprint(&file), file },
            })
        };
        let snapshots: Vec<_> = store.unsaved_paths().into_iter().filter_map(take_snapshot).collect();
        let revisions: Vec<_> =
            snapshots.iter().map(|snapshot| (snapshot.header.clone(), snapshot.version.revision)).collect();
        if revisions != self.sent_revisions {
            self.sent_revisions = revisions;
            let _ = self.sender.send(WorkerMessage::Snapshots(snapshots));
        }
    }

    pub fn adopt_orphans(&self, recovered_orphans: Vec<OrphanedAutosave>) {
        let _ = self.sender.send(WorkerMessage::Recovered(recovered_orphans));
    }

    pub fn take_errors(&self) -> Vec<Error> {
        self.error_receiver.try_iter().collect()
    }

    /// Returns a callback, usable from any thread, that writes the autosaves immediately and blocks until they are
    /// written.
    pub fn create_flush_callback(&self) -> impl Fn() + Send + use<> {
        let sender = self.sender.clone();
        move || {
            let (done_sender, done_receiver) = channel();
            drop(sender.send(WorkerMessage::Flush(done_sender)));
            let _ = done_receiver.recv_timeout(FLUSH_TIMEOUT);
        }
    }
}

/// Flushes the pending autosaves. This also runs during a panic, so the latest edits are written.
impl Drop for Autosaver {
    fn drop(&mut self) {
        let _ = self.sender.send(WorkerMessage::Shutdown);
        let _ = self.thread.take().map(JoinHandle::join);
    }
}

struct AutosaveWorker {
    directory: AutosaveDirectory,
    snapshots: Vec<DocumentSnapshot>,
    recovered_orphans: Vec<OrphanedAutosave>,
    next_write_time: Instant,
}

impl AutosaveWorker {
    fn new(directory: PathBuf) -> Self {
        Self {
            directory: AutosaveDirectory::new(directory),
            snapshots: Vec::new(),
            recovered_orphans: Vec::new(),
            next_write_time: Instant::now(),
        }
    }

    fn run_event_loop(mut self, receiver: &Receiver<WorkerMessage>, report_error: impl Fn(Error)) {
        // Use a private pool, so that serializing a large map does not block the UI's use of the global one.
        let pool = rayon::ThreadPoolBuilder::new().num_threads(1).build().ok();
        let (mut deadline, mut last_cause): (Option<Instant>, _) = (None, None);
        loop {
            let message = match deadline {
                Some(deadline) => receiver.recv_timeout(deadline.saturating_duration_since(Instant::now())),
                None => receiver.recv().map_err(RecvTimeoutError::from),
            };
            match message {
                Ok(WorkerMessage::Snapshots(snapshots)) => {
                    self.directory.remove_stale(&snapshots);
                    self.snapshots = snapshots;
                }
                Ok(WorkerMessage::Recovered(orphans)) => self.recovered_orphans.extend(orphans),
                trigger => {
                    let error = match &pool {
                        Some(pool) => pool.install(|| self.write_snapshots()),
                        None => self.write_snapshots(),
                    };
                    deadline = error.is_some().then(|| self.next_write_time.max(Instant::now() + RETRY_INTERVAL));
                    // A failure that repeats on every retry is reported once.
                    let cause = error.as_ref().map(|error| (error.file.clone(), std::mem::discriminant(&*error.kind)));
                    if let Some(error) = error.filter(|_| cause != last_cause) {
                        report_error(error);
                    }
                    last_cause = cause;
                    match trigger {
                        Ok(WorkerMessage::Flush(done_sender)) => _ = done_sender.send(()),
                        Err(RecvTimeoutError::Timeout) => {}
                        _ => return,
                    }
                    continue;
                }
            }
            deadline = deadline.or(Some(self.next_write_time.max(Instant::now() + DEBOUNCE_DELAY)));
        }
    }

    /// Writes all outdated autosaves and returns the last error, if any. One failure does not prevent the other writes.
    fn write_snapshots(&mut self) -> Option<Error> {
        let (start, mut error) = (Instant::now(), None::<Error>);
        for snapshot in &self.snapshots {
            if !self.directory.is_up_to_date(snapshot) {
                error = catch_panic(&snapshot.header.file, || self.directory.write_snapshot(snapshot))
                    .flatten()
                    .err()
                    .or(error);
            }
        }
        self.next_write_time = Instant::now() + start.elapsed() * BACKOFF_FACTOR;
        if error.is_none() {
            for orphan in self.recovered_orphans.drain(..) {
                orphan.delete_files();
            }
        }
        error
    }
}
