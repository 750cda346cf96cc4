//! Running a program in a scratch folder, for its time or its peak memory.

use std::{
    fs,
    path::PathBuf,
    process::{Command, Stdio},
    time::Instant,
};
use wait4::Wait4;

pub const TEAMCTL: &str = env!("CARGO_BIN_EXE_teamctl");
pub const RUNS: usize = 15;
/// A child inherits its parent's peak, so a fresh, small copy of this program does the measuring.
pub const PEAK_MODE: &str = "--peak";

pub struct Site {
    pub program: String,
    pub root: PathBuf,
    home: tempfile::TempDir,
}

impl Site {
    /// The folder is under `target/`, since a temporary folder may be in memory, where syncs are free.
    pub fn new(program: &str) -> Self {
        let home = tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR")).unwrap();
        let site = Self {
            program: program.into(),
            root: home.path().join("project"),
            home,
        };
        site.write(
            "../.gitconfig",
            "[user]\nname = Bench\nemail = bench@example.invalid\n[gc]\nauto = 0\n[maintenance]\nauto = false\n",
        );
        site.write(
            "../.config/peas/config.toml",
            "[updates]\nenabled = false\n",
        );
        site.write("README", "");
        site.git("init -q -b main");
        site
    }

    pub fn keep(self) -> PathBuf {
        self.home.keep().join("project")
    }

    pub fn write(&self, path: &str, text: &str) {
        fs::create_dir_all(self.root.join(path).parent().unwrap()).unwrap();
        fs::write(self.root.join(path), text).unwrap();
    }

    pub fn take(&self, path: &str) -> String {
        let text = fs::read_to_string(self.root.join(path)).unwrap();
        fs::remove_file(self.root.join(path)).unwrap();
        text
    }

    pub fn command(&self, program: &str, line: &str) -> Command {
        let mut command = Command::new(program);
        command
            .env_clear()
            .env("PATH", std::env::var_os("PATH").unwrap())
            .env("HOME", self.home.path())
            .current_dir(&self.root);
        let (line, input) = line.split_once(" < ").map_or((line, None), |(line, path)| {
            (line, Some(self.root.join(path)))
        });
        command
            .args(shlex::split(line).unwrap())
            .stdin(input.map_or(Stdio::null(), |path| fs::File::open(path).unwrap().into()));
        command
    }

    pub fn git(&self, line: &str) {
        assert!(self.command("git", line).status().unwrap().success());
    }

    /// Waits for seeding to reach the disk, so that no measured sync pays for it.
    pub fn settle(&self) {
        assert!(self.command("sync", "").status().unwrap().success());
    }

    /// Milliseconds from start to exit, with the output read to its end.
    pub fn time(&self, line: &str) -> f64 {
        self.time_in(".", line)
    }

    /// The same, from another folder.
    pub fn time_in(&self, folder: &str, line: &str) -> f64 {
        let mut command = self.command(&self.program, line);
        command.current_dir(self.root.join(folder));
        let started = Instant::now();
        let output = command
            .output()
            .unwrap_or_else(|error| panic!("{}: {error}", self.program));
        let elapsed = started.elapsed().as_secs_f64() * 1e3;
        assert!(
            output.status.success(),
            "{} {line}: {}{}",
            self.program,
            String::from_utf8_lossy(&output.stdout),
            String::from_utf8_lossy(&output.stderr)
        );
        elapsed
    }

    pub fn run(&self, line: &str) {
        self.time(line);
    }

    /// Peak resident memory in MiB.
    pub fn peak(&self, line: &str) -> f64 {
        let (own, program) = (
            std::env::current_exe().unwrap(),
            shlex::try_quote(&self.program).unwrap(),
        );
        let output = self
            .command(
                own.to_str().unwrap(),
                &format!("{PEAK_MODE} {program} {line}"),
            )
            .output()
            .unwrap();
        String::from_utf8(output.stdout)
            .unwrap()
            .trim()
            .parse::<f64>()
            .expect(line)
            / f64::from(1 << 20)
    }

    pub fn median(&self, line: impl Fn(usize) -> String) -> f64 {
        median((0..RUNS).map(|run| self.time(&line(run))).collect())
    }
}

pub fn print_peak(command: &[String]) {
    let usage = Command::new(&command[0])
        .args(&command[1..])
        .stdout(Stdio::null())
        .spawn()
        .unwrap()
        .wait4()
        .unwrap();
    assert!(usage.status.success());
    println!("{}", usage.rusage.maxrss);
}

pub fn median(mut times: Vec<f64>) -> f64 {
    times.sort_by(f64::total_cmp);
    times[times.len() / 2]
}

pub fn figure(value: f64) -> String {
    if value < 100.0 {
        format!("{value:.1}")
    } else {
        format!("{value:.0}")
    }
}

pub fn row<T: AsRef<str>>(cells: &[T]) {
    println!(
        "| {} |",
        cells
            .iter()
            .map(AsRef::as_ref)
            .collect::<Vec<_>>()
            .join(" | ")
    );
}

pub fn header(cells: &[&str]) {
    row(cells);
    println!("|{}", "---|".repeat(cells.len()));
}
