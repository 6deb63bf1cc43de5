//! Tests of the game loop, the scene stack, saving and text rendering.

use std::sync::{Arc, Mutex};
use std::time::Duration;

use mapchip::format::{Disk, Error, load_project, project_to_ron};
use mapchip::model::{AssetPath, Button, Font, Project};
use mapchip::play::{Controls, FontCache, Game, GameScene, Input, Next, Painter, Setup, Start, World};
use mapchip::render::cpu::render;

use crate::support::game::{create_setup, format_map, format_object, format_object_layer, play_keys, start_game};

struct BattleScene(Arc<Mutex<Vec<&'static str>>>);

impl GameScene for BattleScene {
    fn name(&self) -> &str {
        "battle"
    }

    fn enter(&mut self, _world: &mut World) -> Result<(), Error> {
        self.0.lock().unwrap().push("enter");
        Ok(())
    }

    fn update(&mut self, _world: &mut World, input: &Input) -> Result<Next, Error> {
        Ok(if input.confirms() { Next::Switch("game_over".into()) } else { Next::Stay })
    }

    fn draw<'a>(&'a self, _world: &'a World, painter: &mut Painter<'a>) {
        self.0.lock().unwrap().push(if painter.list.draws.is_empty() { "draw alone" } else { "draw over the map" });
    }

    fn leave(&mut self, _world: &mut World) {
        self.0.lock().unwrap().push("leave");
    }
}

#[test]
fn custom_scene_is_pushed_over_map_scene() {
    let trigger = format_object_layer(&[format_object("", [1, 0, 1, 1], r#"(when: Touch, effect: Scene("battle"))"#)]);
    let (mut game, log) = (start_game(&[&format_map("@..", &trigger, "")]), Arc::new(Mutex::new(Vec::new())));
    let shared_log = log.clone();
    game.add_scene("battle", move || BattleScene(shared_log.clone()));
    assert_eq!((play_keys(&mut game, "right:99"), game.scene()), ((1, 0), Some("battle")));
    game.frame();
    play_keys(&mut game, "action:1");
    assert_eq!(
        (game.scene(), &log.lock().unwrap()[..]),
        (Some("game_over"), &["enter", "draw over the map", "leave"][..])
    );
    play_keys(&mut game, "wait:1 action:1 down:1 action:1");
    assert_eq!(game.scene(), None, "the title's last item quits");
}

#[test]
fn saved_game_is_restored_in_new_session() {
    let directory = tempfile::tempdir().unwrap();
    let save_path = AssetPath::new(directory.path().join("game.save"));
    let map_text = format_map(
        "@..",
        &format_object_layer(&[format_object("", [1, 0, 1, 1], r#"(when: Touch, sets: ["been"])"#)]),
        "",
    );
    let launch_game = || {
        let project = Project { start: Some(AssetPath::new("0.map.ron")), ..Project::default() };
        Game::new(Setup {
            start: Start::Title,
            save_file: Some(save_path.clone()),
            ..create_setup(project, &[&map_text])
        })
        .unwrap()
    };
    play_keys(&mut launch_game(), "action:1 right:20 menu:1 down:1 action:1");
    let mut game = launch_game();
    assert_eq!(play_keys(&mut game, "action:1"), (2, 0));
    assert!(game.world().switches().contains("been"));
    assert_eq!(play_keys(&mut game, "menu:1 up:1 action:1 down:1 action:1"), (0, 0), "a new game starts afresh");
    assert!(game.world().switches().is_empty());

    std::fs::write(&save_path, "(map: 7").unwrap();
    let error = launch_game().tick(Controls::holding([Button::Action])).unwrap_err();
    assert!(error.to_string().contains("game.save:1:") && error.to_string().contains("is not a saved game"));
}

#[test]
fn button_press_between_ticks_is_buffered() {
    let mut game = start_game(&[&format_map("@.", "", "")]);
    game.advance(Duration::from_millis(2), Controls::holding([Button::Menu])).unwrap();
    assert_eq!(game.scene(), Some("field"));
    game.advance(Duration::from_millis(100), Controls::default()).unwrap();
    assert_eq!(game.scene(), Some("pause"));
}

#[test]
fn pause_menu_dims_map_and_debug_overlay_toggles() {
    let mut game = start_game(&[&format_map(&format!("@{0}{1}", ".".repeat(19), "/.".repeat(15)), "", "")]);
    let baseline = render(&game.frame());
    play_keys(&mut game, "debug:9");
    assert_ne!(render(&game.frame()), baseline);
    play_keys(&mut game, "wait:1 debug:1");
    assert_eq!(render(&game.frame()), baseline);
    play_keys(&mut game, "menu:1");
    let [before, after] = [baseline, render(&game.frame())].map(|image| image.pixels()[300].straight().g);
    assert!(after > 0 && after < before / 2);
}

#[test]
fn text_wraps_at_spaces_and_splits_long_words() {
    let font_cache = FontCache::new(&Disk, &Font::default()).unwrap();
    let lines = font_cache.wrap_text("one two three\n\nabcdefghij", font_cache.measure_width("1234567"));
    assert_eq!(lines, ["one two", "three", "", "abcdefg", "hij"]);
}

#[test]
fn invalid_font_error_includes_file_name() {
    let error = FontCache::new(&Disk, &Font { file: Some(AssetPath::new("Cargo.toml")), size: 12 }).err().unwrap();
    assert!(error.to_string().starts_with("Cargo.toml: is not a TrueType"));
}

fn render_text(font: &Font, text: &str) -> mapchip::bitmap::Bitmap<mapchip::bitmap::Premultiplied> {
    let font_cache = FontCache::new(&Disk, font).unwrap();
    let mut painter = Painter::new(euclid::rect(0, 0, 64, 64).to_box2d(), &font_cache);
    painter.text(text, (0, 0).into(), mapchip::bitmap::Color::WHITE);
    render(&painter.list)
}

#[test]
fn builtin_font_renders_japanese() {
    for (size, width) in [(10, 12), (12, 12), (15, 12), (16, 16), (24, 24), (33, 32), (48, 48)] {
        let font = Font { file: None, size };
        assert_eq!(FontCache::new(&Disk, &font).unwrap().measure_width("村"), width, "at {size}");
        let missing_glyph = render_text(&font, "\u{e123}");
        for glyph in "村森魔剣あヴー、。「」！？（）・…〜～０Ａ　".split_inclusive(|_| true) {
            assert_ne!(render_text(&font, glyph), missing_glyph, "{glyph} at {size}");
        }
    }
    let font_cache = FontCache::new(&Disk, &Font::default()).unwrap();
    assert_eq!(
        font_cache.wrap_text("こんにちは。村です", 60),
        ["こんにち", "は。村です"],
        "no line starts with a full stop"
    );
}

#[test]
#[ignore = "needs Debian's fonts-vlgothic"]
fn project_font_overrides_builtin_fonts() {
    let project_font =
        Font { file: Some(AssetPath::new("/usr/share/fonts/truetype/vlgothic/VL-Gothic-Regular.ttf")), size: 12 };
    assert_ne!(render_text(&project_font, "村"), render_text(&project_font, "森"));
    assert_ne!(render_text(&project_font, "村"), render_text(&Font::default(), "村"));
}

#[test]
fn sample_project_matches_serializer_output() {
    let path = Disk::locate("maps/project.ron");
    let serialized = project_to_ron(&path, &load_project(&Disk, &path).unwrap()).unwrap();
    assert!(serialized.lines().eq(std::fs::read_to_string(&path).unwrap().lines()), "{serialized}");
}
