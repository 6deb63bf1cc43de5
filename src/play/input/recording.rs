//! Parses input recordings such as `down:30 up+left:8 action:1 wait:60 click@160,120:1`.

use std::fmt;
use std::str::FromStr;

use super::state::Controls;
use crate::geometry::PixelPoint;
use crate::message::{Quoted, define_messages};
use crate::model::Button;

/// A sequence of input snapshots, each with its duration in ticks.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Recording(pub Vec<(Controls, u32)>);

/// The error for an invalid token in a recording.
#[derive(Debug)]
pub struct RecordingError {
    token: Quoted,
    reason: RecordingTokenError,
}

impl fmt::Display for RecordingError {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}: {}", self.token, self.reason)
    }
}

impl std::error::Error for RecordingError {}

define_messages! {
    #[derive(Debug)]
    enum RecordingTokenError {
        MissingTickCount => "expected an input, a colon and a number of ticks, as in down:30",
        InvalidTickCount { text: Quoted } => "expected a number of ticks, found {text}",
        InvalidClick => "expected click@X,Y, where X and Y are integers",
        UnknownInput { name: Quoted, buttons: Vec<&'static str> } =>
            "unknown input {name}; expected one of {buttons}, wait or click@X,Y",
    }
}

impl Recording {
    /// Returns the controls of each tick, in order.
    pub fn iter_ticks(&self) -> impl Iterator<Item = Controls> {
        self.0.iter().flat_map(|&(controls, ticks)| std::iter::repeat_n(controls, ticks as usize))
    }
}

impl FromStr for Recording {
    type Err = RecordingError;

    fn from_str(text: &str) -> Result<Self, RecordingError> {
        let parse = |token: &str| parse_token(token).map_err(|reason| RecordingError { token: token.into(), reason });
        text.split_whitespace().map(parse).collect::<Result<_, _>>().map(Self)
    }
}

fn parse_token(token: &str) -> Result<(Controls, u32), RecordingTokenError> {
    let (names, ticks) = token.split_once(':').ok_or(RecordingTokenError::MissingTickCount)?;
    let ticks = ticks.parse().map_err(|_| RecordingTokenError::InvalidTickCount { text: ticks.into() })?;
    Ok((
        names
            .split('+')
            .try_fold(Controls::default(), |combined, name| parse_control(name).map(|controls| combined | controls))?,
        ticks,
    ))
}

fn parse_control(name: &str) -> Result<Controls, RecordingTokenError> {
    if let Some(coordinates) = name.strip_prefix("click@") {
        let position =
            coordinates.split_once(',').and_then(|(x, y)| Some(PixelPoint::new(x.parse().ok()?, y.parse().ok()?)));
        return Ok(Controls {
            pointer: Some(position.ok_or(RecordingTokenError::InvalidClick)?),
            ..Controls::default()
        });
    }
    match Button::ALL.into_iter().find(|button| button.name().eq_ignore_ascii_case(name)) {
        None if name != "wait" => {
            Err(RecordingTokenError::UnknownInput { name: name.into(), buttons: Button::ALL.map(Button::name).into() })
        }
        button => Ok(Controls::holding(button)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tokens_repeat_for_tick_count() {
        let ticks: Vec<_> = "up+left:2 wait:1 click@3,4:1".parse::<Recording>().unwrap().iter_ticks().collect();
        let (diagonal, idle) = (Controls::holding([Button::Up, Button::Left]), Controls::default());
        assert_eq!(ticks, [diagonal, diagonal, idle, Controls { pointer: Some((3, 4).into()), ..idle }]);
    }

    #[test]
    fn parse_error_names_invalid_token() {
        for token in ["down", "down:-1", "jump:3", "up+:3", "click@4:1"] {
            assert!(format!("up:1 {token}").parse::<Recording>().unwrap_err().to_string().contains(token));
        }
    }
}
