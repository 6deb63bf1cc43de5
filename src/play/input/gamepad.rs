//! Maps gamepad buttons and the left stick to game buttons.

use gilrs::{Axis, Button as Pad, EventType, Gilrs};

use super::state::Buttons;
use crate::model::Button;

/// The stick deflection, from 0.0 to 1.0, above which a direction counts as pressed.
const STICK_THRESHOLD: f32 = 0.5;
const BUTTON_BINDINGS: [(Pad, Button); 9] = [
    (Pad::DPadDown, Button::Down),
    (Pad::DPadLeft, Button::Left),
    (Pad::DPadRight, Button::Right),
    (Pad::DPadUp, Button::Up),
    (Pad::South, Button::Action),
    (Pad::East, Button::Menu),
    (Pad::Start, Button::Menu),
    (Pad::West, Button::Run),
    (Pad::Select, Button::Debug),
];

pub struct Gamepads(Gilrs);

impl Gamepads {
    /// Initializes gamepad input, including hot-plugging. Returns `None` if the backend is unavailable.
    pub fn open() -> Option<Self> {
        Gilrs::new().inspect_err(|error| log::warn!("gamepad input is unavailable: {error}")).ok().map(Self)
    }

    pub fn buttons(&mut self) -> Buttons {
        let mut all = Buttons::default();
        // A press and its release may both occur between two frames.
        while let Some(event) = self.0.next_event() {
            if let EventType::ButtonPressed(pressed_button, _) = event.event {
                all = all | map_buttons(|button| button == pressed_button, (0.0, 0.0));
            }
        }
        self.0.gamepads().fold(all, |all, (_, pad)| {
            all | map_buttons(
                |button| pad.is_pressed(button),
                (pad.value(Axis::LeftStickX), pad.value(Axis::LeftStickY)),
            )
        })
    }
}

fn map_buttons(is_down: impl Fn(Pad) -> bool, (x, y): (f32, f32)) -> Buttons {
    let stick = [(-y, Button::Down), (-x, Button::Left), (x, Button::Right), (y, Button::Up)];
    let stick_buttons =
        stick.into_iter().filter(|&(deflection, _)| deflection > STICK_THRESHOLD).map(|(_, button)| button);
    BUTTON_BINDINGS
        .into_iter()
        .filter(|&(pad, _)| is_down(pad))
        .map(|(_, button)| button)
        .chain(stick_buttons)
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn stick_below_threshold_is_ignored() {
        assert_eq!(
            map_buttons(|pad| pad == Pad::South, (0.2, 0.9)),
            [Button::Action, Button::Up].into_iter().collect()
        );
    }
}
