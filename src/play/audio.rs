//! Playback of music and sound effects.

use std::collections::BTreeMap;
use std::io::Cursor;
use std::sync::Arc;
use std::time::Duration;

use rodio::decoder::{Decoder, DecoderError};
use rodio::mixer::Mixer;
use rodio::{ChannelCount, DeviceSinkBuilder, MixerDeviceSink, Player, Sample, SampleRate};

use crate::error::{Error, PlayError};
use crate::format::Source;
use crate::model::AssetPath;

type EncodedAudio = Arc<[u8]>;

pub struct AudioOutput {
    pub audio_player: AudioPlayer,
    _device: MixerDeviceSink,
}

impl AudioOutput {
    pub fn open() -> Option<Self> {
        let mut device = DeviceSinkBuilder::open_default_sink()
            .inspect_err(|error| log::warn!("audio output is unavailable: {error}"))
            .ok()?;
        device.log_on_drop(false);
        Some(Self { audio_player: AudioPlayer::new(device.mixer().clone()), _device: device })
    }
}

/// Plays audio into a mixer, which need not be connected to a device.
pub struct AudioPlayer {
    mixer: Mixer,
    /// The encoded bytes of each file, or `None` if its error has already been reported.
    files: BTreeMap<AssetPath, Option<EncodedAudio>>,
    /// The current music track. Dropping the player stops playback.
    music: Option<(AssetPath, Player)>,
}

impl AudioPlayer {
    fn new(mixer: Mixer) -> Self {
        Self { mixer, files: BTreeMap::new(), music: None }
    }

    /// Starts `music` and `sounds`, and returns any new errors. An unchanged `music` path keeps playing across maps.
    pub fn play(&mut self, source: &dyn Source, music: Option<&AssetPath>, sounds: &[AssetPath]) -> Vec<Error> {
        let mut errors = Vec::new();
        if self.music.as_ref().map(|(path, _)| path) != music {
            self.music = music.map(|path| {
                let player = Player::connect_new(&self.mixer);
                match self.decode(source, path, Decoder::new_looped) {
                    Ok(Some(decoded)) => player.append(decoded),
                    Ok(None) => {}
                    Err(error) => errors.push(error),
                }
                (path.clone(), player)
            });
        }
        for path in sounds {
            match self.decode(source, path, Decoder::new) {
                Ok(Some(decoded)) => self.mixer.add(SoundStream::new(decoded)),
                Ok(None) => {}
                Err(error) => errors.push(error),
            }
        }
        errors
    }

    fn decode<T>(
        &mut self,
        source: &dyn Source,
        path: &AssetPath,
        decoder: fn(Cursor<EncodedAudio>) -> Result<T, DecoderError>,
    ) -> Result<Option<T>, Error> {
        // The entry stays `None` if reading or decoding fails.
        let bytes = match self.files.insert(path.clone(), None) {
            Some(None) => return Ok(None),
            Some(Some(bytes)) => bytes,
            None => source.bytes(path)?.into(),
        };
        let decoded = decoder(Cursor::new(bytes.clone()))
            .map_err(|error| Error::new(path, PlayError::InvalidAudio { reason: error.to_string() }))?;
        self.files.insert(path.clone(), Some(bytes));
        Ok(Some(decoded))
    }
}

/// A sound effect that is decoded while it plays, so memory does not depend on its duration.
///
/// It reports one span: Vorbis starts with an empty packet, which the mixer would treat as the end of the stream.
struct SoundStream {
    decoder: Decoder<Cursor<EncodedAudio>>,
    channels: ChannelCount,
    sample_rate: SampleRate,
}

impl SoundStream {
    fn new(decoder: Decoder<Cursor<EncodedAudio>>) -> Self {
        Self { channels: rodio::Source::channels(&decoder), sample_rate: rodio::Source::sample_rate(&decoder), decoder }
    }
}

impl Iterator for SoundStream {
    type Item = Sample;

    fn next(&mut self) -> Option<Sample> {
        self.decoder.next()
    }
}

impl rodio::Source for SoundStream {
    fn current_span_len(&self) -> Option<usize> {
        None
    }

    fn channels(&self) -> ChannelCount {
        self.channels
    }

    fn sample_rate(&self) -> SampleRate {
        self.sample_rate
    }

    fn total_duration(&self) -> Option<Duration> {
        self.decoder.total_duration()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::format::{Disk, load_project};

    fn create_test_player() -> (AudioPlayer, impl Iterator<Item = rodio::Sample>) {
        let (mixer, output) = rodio::mixer::mixer(1.try_into().unwrap(), 8000.try_into().unwrap());
        (AudioPlayer::new(mixer), output)
    }

    #[test]
    fn sample_sounds_are_audible_and_music_loops() {
        let project = load_project(&Disk, &Disk::locate("maps/project.ron")).unwrap();
        for sound in project.audio_paths() {
            let (mut audio_player, output) = create_test_player();
            assert!(audio_player.play(&Disk, None, std::slice::from_ref(sound)).is_empty());
            assert!(output.take(8000).any(|sample| sample.abs() > 0.01), "{sound}");
        }
        let (mut audio_player, output) = create_test_player();
        assert!(audio_player.play(&Disk, project.title.music.as_ref(), &[]).is_empty());
        assert!(output.skip(8000 * 40).take(8000).any(|sample| sample.abs() > 0.01));
    }

    #[test]
    fn long_sound_effect_plays_to_end() {
        // 8-bit stereo PCM at 44.1 kHz.
        let data_size = 60 * 2 * 44_100_u32;
        let format = [16, 0x0002_0001, 44_100, 2 * 44_100, 0x0008_0002].map(u32::to_le_bytes);
        let header: [&[u8]; 6] = [
            b"RIFF",
            &(36 + data_size).to_le_bytes(),
            b"WAVEfmt ",
            format.as_flattened(),
            b"data",
            &data_size.to_le_bytes(),
        ];
        let (path, bytes) = (AssetPath::new("long.wav"), [header.concat(), vec![200; data_size as usize]].concat());
        let (mut audio_player, output) = create_test_player();
        assert!(
            audio_player.play(&crate::format::MemorySource([(path.clone(), bytes)].into()), None, &[path]).is_empty()
        );
        let audible_count = output.take(8000 * 62).filter(|sample| sample.abs() > 0.01).count();
        assert!(audible_count.abs_diff(8000 * 60) < 800, "{audible_count}");
    }

    #[test]
    fn invalid_audio_file_is_reported_once() {
        let (mut audio_player, _output) = create_test_player();
        let invalid_path = Disk::locate("Cargo.toml");
        let errors = audio_player.play(&Disk, Some(&invalid_path), &[invalid_path.clone(), invalid_path.clone()]);
        std::assert_matches!(&errors[..], [error] if error.to_string().contains("Cargo.toml: is not an Ogg"));
    }
}
