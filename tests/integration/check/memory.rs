//! Tests that the memory usage of `check` is linear in the door count.

use mapchip::model::{AssetPath, Assets, Project};

use crate::support::game::{create_setup, format_map, format_object, format_object_layer};
use crate::support::memory::{measure_peak_bytes, run_in_child_process};

/// Returns the peak heap usage in bytes of checking a map in which each of `door_count` doors targets the next.
fn measure_check_bytes(door_count: i32) -> usize {
    let create_door = |index: i32| {
        let action = format!("(when: Touch, effect: Go(object: \"d{}\"))", (index + 1) % door_count);
        format_object(&format!("d{index}"), [2 + index % 40 * 2, 2 + index / 40 * 2, 1, 1], &action)
    };
    let doors: Vec<_> = (0..door_count).map(create_door).collect();
    let layout = vec![".".repeat(84); (4 + door_count / 20) as usize].join("/").replacen('.', "@", 1);
    let setup = create_setup(Project::default(), &[&format_map(&layout, &format_object_layer(&doors), "")]);
    measure_peak_bytes(|| {
        assert_eq!(mapchip::check::check(&*setup.source, &Assets::default(), None, &[AssetPath::new("0.map.ron")]), []);
    })
}

#[test]
fn check_memory_scales_linearly_with_door_count() {
    run_in_child_process(|| {
        let [small, large] = [400, 1600].map(measure_check_bytes);
        assert!(large < 6 * small, "{small} and {large} bytes");
    });
}
