//! Evaluates grid detection and fits its weights, on labelled sheets. See `docs/inspector.md`.
#![allow(clippy::unwrap_used, reason = "unwraps assert invariants of generated data; bad input returns an `Error`")]

mod accuracy;
mod ambiguity;
mod augmentation;
mod cell_block;
mod corpus;
mod cross_validation;
#[cfg(test)]
mod edge_cases;
mod error;
mod synthesis;
mod training;
mod weights_file;

use std::path::PathBuf;
use std::process::ExitCode;

use clap::{Args, Parser};

use crate::corpus::load_tables;
use crate::error::Error;

/// Evaluates the inspector's grid detection and fits its weights.
#[derive(Parser)]
#[command(name = "inspector_training")]
enum Command {
    /// Measures the accuracy of the current weights. Fails if it is below 90% on the original sheets.
    Evaluate(EvaluationArgs),
    /// Measures the accuracy on each source with weights that are fitted without that source.
    CrossValidate(EvaluationArgs),
    /// Fits the weights to all sheets and rewrites src/inspect/grid/weights.rs.
    Fit {
        /// CSV files that list the labelled sheets.
        #[arg(required = true)]
        tables: Vec<PathBuf>,
    },
}

#[derive(Args)]
struct EvaluationArgs {
    /// CSV files that list the labelled sheets.
    #[arg(required = true)]
    tables: Vec<PathBuf>,
    /// The seed of the generated sheet variants. Training uses seed 1.
    #[arg(long, default_value_t = 2)]
    seed: u64,
}

fn run_command(command: Command) -> Result<(), Error> {
    match command {
        Command::Evaluate(args) => accuracy::evaluate_current_weights(&load_tables(&args.tables)?, args.seed),
        Command::CrossValidate(args) => cross_validation::cross_validate(&load_tables(&args.tables)?, args.seed),
        Command::Fit { tables } => {
            let examples = training::create_examples(&load_tables(&tables)?)?;
            weights_file::write_weights(&training::fit_weights(examples.iter().collect())?)
        }
    }
}

fn main() -> ExitCode {
    match run_command(Command::parse()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        }
    }
}
