//! Launches the application on a private X display and drives its window with xdotool.

use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};
use std::sync::Arc;
use std::thread::sleep;
use std::time::Duration;

use mapchip::bitmap::{Bitmap, Color, decode};
use mapchip::export::write_bitmap;
use mapchip::format::Disk;
use mapchip::internal::iter_points;
use mapchip::model::{AssetPath, Map};

use super::documents::load_map;
use super::images::read_image;
use super::program::EXECUTABLE;

type ScreenPoint = (i32, i32);

/// Initial zoom factor for a map with 16-pixel tiles at this window size.
const INITIAL_ZOOM: i32 = 2;

/// Polls `condition` and panics with `description` on timeout. The timeout is one minute because software rendering is
/// slow under load.
pub fn wait_until(description: &str, mut condition: impl FnMut() -> bool) {
    assert!(
        (0..300).any(|_| condition() || {
            sleep(Duration::from_millis(200));
            false
        }),
        "never happened: {description}"
    );
}

pub struct Desktop {
    pub home_directory: tempfile::TempDir,
    display: String,
    window_id: String,
    /// The application, window manager and X server, in shutdown order.
    processes: Vec<Child>,
}

impl Desktop {
    pub fn new() -> Self {
        // By default the X server resets when its last client disconnects, which drops clients that are still
        // connecting.
        let mut server = Command::new("Xvfb")
            .args(["-noreset", "-displayfd", "1", "-screen", "0", "1280x720x24"])
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        let display_number = BufReader::new(server.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        let mut desktop = Self {
            home_directory: tempfile::tempdir().unwrap(),
            display: format!(":{display_number}"),
            window_id: String::new(),
            processes: vec![server],
        };
        // Cloud shadows would alter the pixels, so pre-create a transparent image. Copying the sample keeps existing
        // files.
        let clouds_path = AssetPath::new(desktop.home_directory.path().join("mapchip-sample/assets/art/clouds.png"));
        write_bitmap(&clouds_path, &Bitmap::from_pixel((1, 1).into(), Color::CLEAR)).unwrap();
        // Disable window decorations so that window coordinates equal screen coordinates.
        let config_path = desktop.home_directory.path().join("openbox.xml");
        let rule = r#"<applications><application class="*"><decor>no</decor></application></applications>"#;
        std::fs::write(
            &config_path,
            format!(r#"<openbox_config xmlns="http://openbox.org/3.4/rc">{rule}</openbox_config>"#),
        )
        .unwrap();
        let window_manager = desktop
            .create_command("openbox")
            .arg("--config-file")
            .arg(config_path)
            .stderr(Stdio::null())
            .spawn()
            .unwrap();
        desktop.processes.insert(0, window_manager);
        wait_until("the window manager starts", || {
            desktop.create_command("xdotool").arg("get_num_desktops").output().unwrap().status.success()
        });
        desktop
    }

    pub fn create_command(&self, program: &str) -> Command {
        let mut command = Command::new(program);
        command
            .env_clear()
            .envs(std::env::vars_os().filter(|(name, _)| name == "PATH"))
            .current_dir(self.home_directory.path());
        command
            .env("DISPLAY", &self.display)
            .env("HOME", self.home_directory.path())
            .env("XDG_RUNTIME_DIR", self.home_directory.path())
            .env("WINIT_X11_SCALE_FACTOR", "1");
        command
    }

    pub fn run_xdotool(&self, arguments: &str) -> String {
        String::from_utf8_lossy(&self.create_command("xdotool").args(arguments.split(' ')).output().unwrap().stdout)
            .trim()
            .to_owned()
    }

    pub fn launch_app(&mut self, arguments: &[&str], title: &str) {
        // With SIGXFSZ ignored, a write beyond `set_file_size_limit` returns an error, as on a full disk.
        let shell_arguments = ["-c", r#"trap '' XFSZ; exec "$0" "$@""#, EXECUTABLE];
        let app_process = self.create_command("sh").args(shell_arguments).args(arguments).spawn().unwrap();
        self.processes.insert(0, app_process);
        self.wait_for_title(title);
        self.window_id = self.run_xdotool("getactivewindow");
        sleep(Duration::from_secs(1));
    }

    pub fn wait_for_title(&self, prefix: &str) {
        wait_until(prefix, || self.run_xdotool("getactivewindow getwindowname").starts_with(prefix));
    }

    pub fn quit_app(&mut self) {
        self.press_key("ctrl+q");
        self.wait_for_exit();
    }

    pub fn kill_app(&mut self) {
        self.processes[0].kill().unwrap();
        self.processes.remove(0).wait().unwrap();
    }

    pub fn set_file_size_limit(&self, bytes: &str) {
        let arguments = [format!("--pid={}", self.processes[0].id()), format!("--fsize={bytes}:")];
        assert!(self.create_command("prlimit").args(arguments).status().unwrap().success());
    }

    pub fn wait_for_exit(&mut self) {
        wait_until("the program ends", || self.processes[0].try_wait().unwrap().is_some());
        assert!(self.processes.remove(0).wait().unwrap().success());
    }

    pub fn press_key(&self, key: &str) {
        self.run_xdotool(&format!("key {key} sleep 0.5"));
    }

    pub fn click_at(&self, position: ScreenPoint) {
        self.drag_mouse(position, position);
    }

    pub fn drag_mouse(&self, (x, y): ScreenPoint, (to_x, to_y): ScreenPoint) {
        self.run_xdotool(&format!(
            "mousemove {x} {y} sleep 0.4 mousedown 1 sleep 0.1 mousemove {to_x} {to_y} sleep 0.1 mouseup 1 sleep 0.6"
        ));
    }

    /// Returns the screen position at which all opaque pixels of `image` match.
    pub fn find_image(&self, image: &Bitmap) -> ScreenPoint {
        let opaque_pixels: Vec<_> =
            iter_points(image.bounds()).filter(|&position| image.get(position).unwrap().a == 255).collect();
        let mut match_position = None;
        wait_until("the picture shows", || {
            let screen = self.capture_screenshot();
            match_position = iter_points(screen.bounds()).find(|&origin| {
                opaque_pixels.iter().all(|&position| screen.get(origin + position.to_vector()) == image.get(position))
            });
            match_position.is_some()
        });
        match_position.unwrap().to_tuple()
    }

    /// Locates a region of a saved map on the canvas by matching the output of `render`. Returns a function that maps
    /// cell coordinates to the screen position of the cell's center.
    pub fn locate_cells(
        &self,
        map_name: &str,
        (x, y): ScreenPoint,
        (columns, rows): ScreenPoint,
    ) -> impl Fn(ScreenPoint) -> ScreenPoint + use<> {
        let region = format!("{},{},{},{}", x * 16, y * 16, columns * 16, rows * 16);
        let mut render_command = self.create_command(EXECUTABLE);
        render_command.arg("render").arg(&*self.get_map_path(map_name)).args([
            "-o",
            "part.png",
            "--region",
            &region,
            "--scale",
            &INITIAL_ZOOM.to_string(),
        ]);
        assert!(render_command.status().unwrap().success());
        let (left, top) = self.find_image(&read_image(self.home_directory.path().join("part.png")));
        move |cell| (left + ((cell.0 - x) * 16 + 8) * INITIAL_ZOOM, top + ((cell.1 - y) * 16 + 8) * INITIAL_ZOOM)
    }

    pub fn get_map_path(&self, map_name: &str) -> AssetPath {
        Disk::locate(self.home_directory.path().join(format!("mapchip-sample/maps/{map_name}.map.ron")))
    }

    pub fn load_saved_map(&self, map_name: &str) -> Arc<Map> {
        load_map(&self.get_map_path(map_name))
    }

    pub fn capture_screenshot(&self) -> Bitmap {
        decode(&self.create_command("import").args(["-window", &self.window_id, "png24:-"]).output().unwrap().stdout)
            .unwrap()
    }
}

impl Drop for Desktop {
    fn drop(&mut self) {
        for process in &mut self.processes {
            // SIGTERM lets the X server remove its socket.
            let _ = Command::new("kill").arg(process.id().to_string()).status();
            let _ = process.wait();
        }
    }
}
