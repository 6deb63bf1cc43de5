//! Tests of the repository itself: its layers, its manual and its licence notices.

mod layers;
mod manual;
mod notices;
