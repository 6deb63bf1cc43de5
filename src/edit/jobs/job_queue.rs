//! The job runner: runs tasks on worker threads, and yields their results as data on the UI thread.

use std::collections::VecDeque;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::sync::mpsc::{Receiver, RecvTimeoutError, channel};
use std::time::Duration;

use crate::error::EditorError;
use crate::format::Error;
use crate::model::{AssetPath, Assets};

/// Requests a UI repaint. Callable from any thread.
pub type RepaintCallback = Arc<dyn Fn() + Send + Sync>;

/// Runs `task` and converts a panic to an error about `path`, so that the user can still save their changes.
pub fn catch_panic<T>(path: &AssetPath, task: impl FnOnce() -> T) -> Result<T, Error> {
    catch_unwind(AssertUnwindSafe(task)).map_err(|payload| {
        let text = payload.downcast_ref::<String>().map(String::as_str).or(payload.downcast_ref::<&str>().copied());
        Error::new(path, EditorError::JobPanicked { payload: text.unwrap_or_default().to_owned() })
    })
}

/// Runs `task` on a new worker thread. Work that has a result for the editor uses a [`JobQueue`] instead.
pub fn spawn_worker(task: impl FnOnce() + Send + 'static) {
    std::thread::spawn(task);
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum JobKind {
    /// Writes no file, so it can be cancelled.
    Read,
    Write,
    /// Computes an edit from a snapshot. At most one runs, and no document changes until it completes.
    Edit,
}

/// The result of a job.
pub struct Completion<T> {
    /// `None` if the result was computed on the UI thread.
    pub kind: Option<JobKind>,
    /// The task's output, or else its error or panic.
    pub result: Result<T, Error>,
}

struct Job<T> {
    id: u64,
    kind: JobKind,
    path: AssetPath,
    receiver: Receiver<Result<T, Error>>,
}

/// Runs jobs whose output is a `T`. Dropping the queue discards the results of its jobs.
pub struct JobQueue<T> {
    /// The maximum cost, in cells, of an edit that runs synchronously. Such an edit takes a fraction of a frame.
    pub max_sync_cost: usize,
    /// How long to block for a background edit so that it appears in the same frame. Most complete in time, since cost
    /// estimates are upper bounds.
    pub sync_timeout: Option<Duration>,
    /// The `sync_timeout` of the edit that just started, until it is waited for.
    pending_timeout: Option<Duration>,
    running: Vec<Job<T>>,
    /// Outputs that needed no worker thread.
    ready: VecDeque<T>,
    next_job_id: u64,
    repaint_callback: RepaintCallback,
}

impl<T: Send + 'static> JobQueue<T> {
    pub fn new(repaint_callback: RepaintCallback) -> Self {
        Self {
            max_sync_cost: 256 * 256,
            sync_timeout: Some(Duration::from_millis(2)),
            pending_timeout: None,
            running: Vec::new(),
            ready: VecDeque::new(),
            next_job_id: 0,
            repaint_callback,
        }
    }

    pub fn repaint_callback(&self) -> RepaintCallback {
        self.repaint_callback.clone()
    }

    /// Runs `task` on a worker thread. `path` is shown in the status bar, and named in the error if `task` panics.
    pub fn spawn_job(
        &mut self,
        kind: JobKind,
        path: &AssetPath,
        task: impl FnOnce() -> Result<T, Error> + Send + 'static,
    ) {
        let (sender, receiver) = channel();
        let (job_path, repaint_callback) = (path.clone(), self.repaint_callback());
        spawn_worker(move || {
            // Sending fails if the job was cancelled.
            let _ = sender.send(catch_panic(&job_path, task).flatten());
            repaint_callback();
        });
        self.running.push(Job { id: self.next_job_id, kind, path: path.clone(), receiver });
        self.next_job_id += 1;
    }

    /// Runs `task` on `assets`: synchronously if `cost`, in cells, is at most `max_sync_cost`, otherwise on a worker
    /// thread. No action or other job changes the editor before the output is applied.
    pub fn run_edit(
        &mut self,
        assets: &Assets,
        path: &AssetPath,
        cost: usize,
        task: impl FnOnce(&Assets) -> T + Send + 'static,
    ) {
        if cost <= self.max_sync_cost {
            return self.push_output(task(assets));
        }
        let snapshot = assets.clone();
        self.spawn_job(JobKind::Edit, path, move || Ok(task(&snapshot)));
        self.pending_timeout = self.sync_timeout;
    }

    /// Adds an `output` that is already available. [`Self::take_immediate`] yields it.
    pub fn push_output(&mut self, output: T) {
        self.ready.push_back(output);
    }

    /// Returns the next result that belongs to the current action: a pushed output, or an edit that completes within
    /// `sync_timeout`.
    pub fn take_immediate(&mut self) -> Option<Completion<T>> {
        if self.is_editing() {
            let timeout = self.pending_timeout.take()?;
            return self.poll_completion(timeout);
        }
        self.ready.pop_front().map(|output| Completion { kind: None, result: Ok(output) })
    }

    /// Returns the result of the next job, or `None` if it does not complete within `timeout`.
    pub fn poll_completion(&mut self, timeout: Duration) -> Option<Completion<T>> {
        let index = self.find_next_job_index();
        match self.running.get(index)?.receiver.recv_timeout(timeout) {
            Err(RecvTimeoutError::Timeout) => None,
            received => Some(create_completion(&self.running.remove(index), received.ok())),
        }
    }

    /// Returns the output of the next job if it has completed. A failure is only logged, so this is for derived data.
    pub fn take_output(&mut self) -> Option<T> {
        self.poll_completion(Duration::ZERO)?.result.inspect_err(|error| log::error!("{error}")).ok()
    }

    /// Returns the index of the edit job if there is one, otherwise that of the oldest job.
    fn find_next_job_index(&self) -> usize {
        self.running.iter().position(|job| job.kind == JobKind::Edit).unwrap_or(0)
    }

    /// Blocks until the oldest job of `kind` completes. Returns `None` if there is no such job.
    pub fn wait_for_job(&mut self, kind: JobKind) -> Option<Completion<T>> {
        let job = self.running.remove(self.running.iter().position(|job| job.kind == kind)?);
        Some(create_completion(&job, job.receiver.recv().ok()))
    }

    pub fn cancel_jobs(&mut self, kind: JobKind) {
        self.running.retain(|job| job.kind != kind);
    }

    /// Returns the path that the next job processes, and whether that job can be cancelled.
    pub fn current_job(&self) -> Option<(&AssetPath, bool)> {
        self.running.get(self.find_next_job_index()).map(|job| (&job.path, job.kind != JobKind::Write))
    }

    /// Returns the id that the next spawned job gets. Ids increase.
    pub fn next_job_id(&self) -> u64 {
        self.next_job_id
    }

    /// Returns `true` if a job whose id is at least `first_id` is running.
    pub fn has_job_since(&self, first_id: u64) -> bool {
        self.running.last().is_some_and(|job| job.id >= first_id)
    }

    pub fn is_running(&self) -> bool {
        !self.running.is_empty()
    }

    pub fn is_editing(&self) -> bool {
        self.running.iter().any(|job| job.kind == JobKind::Edit)
    }

    pub fn is_writing(&self) -> bool {
        self.running.iter().any(|job| job.kind == JobKind::Write)
    }
}

/// `result` is `None` if the worker thread of `job` ended without sending one.
fn create_completion<T>(job: &Job<T>, result: Option<Result<T, Error>>) -> Completion<T> {
    let create_error = || Error::new(&job.path, EditorError::JobPanicked { payload: String::new() });
    Completion { kind: Some(job.kind), result: result.unwrap_or_else(|| Err(create_error())) }
}
