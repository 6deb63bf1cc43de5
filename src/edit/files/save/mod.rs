//! Saving of documents: the checks before a save, the write on a worker thread, and the update of the editor after it.

pub(in crate::edit) mod completion;
pub(in crate::edit) mod request;
pub(in crate::edit) mod transaction;
