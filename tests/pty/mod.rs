//! Runs a program in a pseudo-terminal, and reads its screen. xtask uses this too.

use std::ffi::OsStr;
use std::io::{Read, Write};
use std::sync::mpsc::{self, Receiver};
use std::time::{Duration, Instant};

use portable_pty::{Child, CommandBuilder, MasterPty, PtySize};

/// Only there so that a fault fails instead of hanging.
const PATIENCE: Duration = Duration::from_secs(120);

pub struct Pty {
    pub child: Box<dyn Child + Send + Sync>,
    pub master: Box<dyn MasterPty + Send>,
    pub terminal: vt100::Parser,
    /// All that the program has written.
    pub raw: Vec<u8>,
    keyboard: Box<dyn Write + Send>,
    output: Receiver<Vec<u8>>,
}

impl Pty {
    pub fn spawn(argv: &[impl AsRef<OsStr>], (cols, rows): (u16, u16)) -> Self {
        let pair = portable_pty::native_pty_system()
            .openpty(PtySize { rows, cols, ..PtySize::default() })
            .unwrap();
        let mut command =
            CommandBuilder::from_argv(argv.iter().map(|word| word.as_ref().to_owned()).collect());
        command.cwd(std::env::current_dir().unwrap());
        command.env("TERM", "xterm-256color");
        // The screen must not depend on the language and the settings of whoever runs this.
        command.env("LC_ALL", "C");
        command.env("XDG_CONFIG_HOME", "/nonexistent");
        command.env_remove("MOJISCOPE_LANG");
        command.env_remove("NO_COLOR");
        let child = pair.slave.spawn_command(command).unwrap();
        let (mut reader, (sender, output)) =
            (pair.master.try_clone_reader().unwrap(), mpsc::channel());
        std::thread::spawn(move || {
            let mut buffer = [0; 1 << 16];
            while let Ok(count @ 1..) = reader.read(&mut buffer) {
                let _ = sender.send(buffer[..count].to_vec());
            }
        });
        let terminal = vt100::Parser::new(rows.try_into().unwrap(), cols.try_into().unwrap(), 0);
        let keyboard = pair.master.take_writer().unwrap();
        Self { child, master: pair.master, terminal, raw: Vec::new(), keyboard, output }
    }

    pub fn send(&mut self, keys: &str) {
        self.keyboard.write_all(keys.as_bytes()).unwrap();
    }

    #[track_caller]
    pub fn wait_until(&mut self, is_ready: impl Fn(&Self) -> bool) {
        let deadline = Instant::now() + PATIENCE;
        while !is_ready(self) {
            let Ok(bytes) =
                self.output.recv_timeout(deadline.saturating_duration_since(Instant::now()))
            else {
                panic!("it never came; the screen is:\n{}", self.terminal.screen().contents());
            };
            self.terminal.process(&bytes);
            self.raw.extend(bytes);
        }
    }

    #[track_caller]
    pub fn wait_for(&mut self, text: &str) {
        self.wait_until(|pty| {
            pty.terminal.screen().rows(0, u16::MAX).any(|row| row.contains(text))
        });
    }

    /// Whether the inspector has ended a frame, and begun no other.
    pub fn is_between_frames(&self) -> bool {
        self.raw.ends_with(b"\x1B[?2026l")
    }
}

impl Drop for Pty {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}
