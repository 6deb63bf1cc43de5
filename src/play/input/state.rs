//! Device-independent input state.

use std::ops::BitOr;

use crate::geometry::PixelPoint;
use crate::model::{Button, Facing};

/// A set of buttons.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Buttons(u8);

impl Buttons {
    /// Returns `true` if the set contains `button`.
    pub fn contains(self, button: Button) -> bool {
        self.0 >> button as u8 & 1 == 1
    }
}

impl FromIterator<Button> for Buttons {
    fn from_iter<I: IntoIterator<Item = Button>>(buttons: I) -> Self {
        Self(buttons.into_iter().fold(0, |bits, button| bits | 1 << button as u8))
    }
}

impl BitOr for Buttons {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

/// A snapshot of the buttons and pointer.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Controls {
    /// The buttons that are held.
    pub buttons: Buttons,
    /// The pointer position in game screen pixels, or `None` if the pointer button is up.
    pub pointer: Option<PixelPoint>,
}

impl Controls {
    /// Creates a snapshot with `buttons` held and no pointer.
    pub fn holding(buttons: impl IntoIterator<Item = Button>) -> Self {
        Self { buttons: buttons.into_iter().collect(), pointer: None }
    }
}

impl BitOr for Controls {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self { buttons: self.buttons | other.buttons, pointer: self.pointer.or(other.pointer) }
    }
}

/// The input passed to a scene in one tick: how many ticks each button and the pointer have been held.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Input {
    held_ticks: [u32; Button::ALL.len()],
    pointer: Option<(PixelPoint, u32)>,
}

impl Input {
    /// Advances the hold counters by one tick using `controls`.
    pub fn advance(&mut self, controls: Controls) {
        for (ticks, button) in self.held_ticks.iter_mut().zip(Button::ALL) {
            *ticks = if controls.buttons.contains(button) { ticks.saturating_add(1) } else { 0 };
        }
        let ticks = self.pointer.map_or(0, |(_, ticks)| ticks);
        self.pointer = controls.pointer.map(|position| (position, ticks.saturating_add(1)));
    }

    /// Returns the number of ticks that `button` has been held, including this one, or 0 if it is up.
    pub fn held(&self, button: Button) -> u32 {
        self.held_ticks[button as usize]
    }

    /// Returns `true` if `button` was pressed in this tick.
    pub fn pressed(&self, button: Button) -> bool {
        self.held(button) == 1
    }

    /// Returns the screen position of the pointer if its button was pressed in this tick.
    pub fn click(&self) -> Option<PixelPoint> {
        self.pointer.filter(|&(_, ticks)| ticks == 1).map(|(position, _)| position)
    }

    /// Returns `true` if the action button or the pointer button was pressed in this tick.
    pub fn confirms(&self) -> bool {
        self.pressed(Button::Action) || self.click().is_some()
    }

    /// Returns the held directions, at most one per axis, with the most recently pressed first.
    pub fn directions(&self) -> [Option<Facing>; 2] {
        // The first four `Button` variants are in the same order as the `Facing` variants.
        let get_held_ticks = |direction: Facing| self.held_ticks[direction as usize];
        let find_latest = |directions: [Facing; 2]| {
            directions
                .into_iter()
                .filter(|&direction| get_held_ticks(direction) > 0)
                .min_by_key(|&direction| get_held_ticks(direction))
        };
        let mut directions = [[Facing::Left, Facing::Right], [Facing::Up, Facing::Down]].map(find_latest);
        directions.sort_by_key(|direction| (direction.is_none(), direction.map(get_held_ticks)));
        directions
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn pressed_is_true_only_on_first_tick() {
        let mut input = Input::default();
        let presses = [true, true, true, false, true].map(|is_down| {
            input.advance(Controls::holding(is_down.then_some(Button::Action)));
            input.pressed(Button::Action)
        });
        assert_eq!(presses, [true, false, false, false, true]);
    }

    #[test]
    fn directions_prefer_latest_press() {
        let mut input = Input::default();
        input.advance(Controls::holding([Button::Left]));
        input.advance(Controls::holding([Button::Left, Button::Right]));
        input.advance(Controls::holding([Button::Left, Button::Right, Button::Down]));
        assert_eq!(input.directions(), [Some(Facing::Down), Some(Facing::Right)]);
    }
}
