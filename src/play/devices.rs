//! Optional audio output and gamepad input.

use super::input::state::Buttons;
use super::world::World;
use crate::error::Error;

/// The audio and gamepad devices, polled once per frame. Each is a no-op if its feature (`audio`, `gamepad`) or its
/// hardware is absent. Dropping this stops playback.
pub struct Devices {
    #[cfg(feature = "audio")]
    audio_output: Option<super::audio::AudioOutput>,
    #[cfg(feature = "gamepad")]
    gamepads: Option<super::input::gamepad::Gamepads>,
}

impl Devices {
    /// Opens the default audio output and the gamepad backend.
    pub fn open() -> Self {
        Self {
            #[cfg(feature = "audio")]
            audio_output: super::audio::AudioOutput::open(),
            #[cfg(feature = "gamepad")]
            gamepads: super::input::gamepad::Gamepads::open(),
        }
    }

    /// Returns the buttons held on any gamepad.
    pub fn buttons(&mut self) -> Buttons {
        #[cfg(feature = "gamepad")]
        if let Some(gamepads) = &mut self.gamepads {
            return gamepads.buttons();
        }
        Buttons::default()
    }

    /// Plays the music of `world` and drains its sound queue. Returns one error per unplayable file, on its first use
    /// only.
    #[cfg_attr(not(feature = "audio"), expect(unused_variables))]
    pub fn play(&mut self, world: &mut World) -> Vec<Error> {
        let sounds = world.take_sounds();
        #[cfg(feature = "audio")]
        if let Some(audio_output) = &mut self.audio_output {
            return audio_output.audio_player.play(world.source(), world.music.as_ref(), &sounds);
        }
        Vec::new()
    }
}
