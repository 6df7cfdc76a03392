//! A private PostgreSQL server, which listens only on a Unix socket in a temporary directory.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::{Arc, Mutex, PoisonError, Weak};
use std::time::{Duration, Instant};
use std::{env, fs, thread};

use tempfile::TempDir;

const STARTUP_TIMEOUT: Duration = Duration::from_secs(300);

pub struct Server {
    program_directory: PathBuf,
    directory: TempDir,
    process: Child,
}

impl Server {
    /// The server that concurrent tests share, or `None` if PostgreSQL is not installed. It stops
    /// when the last of them drops it.
    pub fn acquire() -> Option<Arc<Self>> {
        static SHARED: Mutex<Weak<Server>> = Mutex::new(Weak::new());
        let Some(program_directory) = find_program_directory() else {
            // Unlike `eprintln!`, this is not captured.
            std::io::stderr()
                .write_all(b"SKIPPED: the tests of PostgreSQL need `initdb`\n")
                .unwrap();
            return None;
        };
        let mut shared = SHARED.lock().unwrap_or_else(PoisonError::into_inner);
        let server = shared.upgrade().unwrap_or_else(|| Self::start(program_directory).into());
        *shared = Arc::downgrade(&server);
        Some(server)
    }

    pub fn socket_directory(&self) -> &Path {
        self.directory.path()
    }

    fn start(program_directory: PathBuf) -> Self {
        let directory = tempfile::tempdir().unwrap();
        let log_path = directory.path().join("log");
        let mut initdb = build_command(&program_directory.join("initdb"), directory.path());
        initdb.args(["--username=test", "--auth=trust", "--encoding=UTF8", "--locale=C"]);
        let output = initdb.arg("--no-sync").output().unwrap();
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));

        let mut postgres = build_command(&program_directory.join("postgres"), directory.path());
        postgres.args(["--listen_addresses=", "--port=5432", "--fsync=off", "--jit=off"]);
        postgres.args(["--timezone=America/New_York", "-k"]).arg(directory.path());
        let process = postgres.stderr(fs::File::create(&log_path).unwrap()).spawn().unwrap();
        let mut server = Self { program_directory, directory, process };
        let deadline = Instant::now() + STARTUP_TIMEOUT;
        while !server.is_ready() {
            let is_running = server.process.try_wait().unwrap().is_none();
            let log = fs::read_to_string(&log_path).unwrap();
            assert!(is_running && Instant::now() < deadline, "PostgreSQL did not start:\n{log}");
            thread::sleep(Duration::from_millis(20));
        }
        server
    }

    /// The last line of the lock file is the server's status.
    fn is_ready(&self) -> bool {
        fs::read_to_string(self.directory.path().join("data/postmaster.pid"))
            .is_ok_and(|text| text.trim_end().ends_with("ready"))
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        let mut pg_ctl =
            build_command(&self.program_directory.join("pg_ctl"), self.directory.path());
        let status = pg_ctl.args(["stop", "--mode=immediate", "--no-wait"]).status();
        if !status.is_ok_and(|status| status.success()) {
            _ = self.process.kill();
        }
        _ = self.process.wait();
    }
}

/// Debian installs the server's programs outside `PATH`.
fn find_program_directory() -> Option<PathBuf> {
    let versions = fs::read_dir("/usr/lib/postgresql").into_iter().flatten().flatten();
    let path = env::var_os("PATH").unwrap_or_default();
    env::split_paths(&path)
        .chain(versions.map(|version| version.path().join("bin")))
        .find(|directory| directory.join("initdb").exists())
}

fn build_command(program: &Path, directory: &Path) -> Command {
    let mut command = Command::new(program);
    command.current_dir(directory).env("PGDATA", directory.join("data")).stdout(Stdio::null());
    #[cfg(unix)]
    if query_id(&["-u"]) == 0 {
        use std::os::unix::process::CommandExt;

        // PostgreSQL refuses to run as root.
        let [user, group] = ["-u", "-g"].map(|option| query_id(&[option, "nobody"]));
        std::os::unix::fs::chown(directory, Some(user), Some(group)).unwrap();
        command.uid(user).gid(group);
    }
    command
}

#[cfg(unix)]
fn query_id(arguments: &[&str]) -> u32 {
    let output = Command::new("id").args(arguments).output().unwrap();
    // macOS prints the id of `nobody` as -2.
    String::from_utf8(output.stdout).unwrap().trim().parse::<i64>().unwrap() as u32
}
