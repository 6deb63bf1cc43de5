//! Tests of opening, saving, reloading, overwriting and recovery.

mod external_changes;
mod format_1_state;
mod open_save;
mod overwrite_policy;
mod recovery;
mod reload;
mod relocation;
mod round_trip;
mod transactions;
