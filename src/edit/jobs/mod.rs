//! Background jobs, their results, and the queue of actions that wait for them.

pub(super) mod action_queue;
pub(super) mod continuation;
pub(super) mod job_queue;
pub(super) mod output;
pub(super) mod payloads;
