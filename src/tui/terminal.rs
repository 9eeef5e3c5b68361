//! Taking the terminal, and giving it back on every way out.

use std::io::{self, Write};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::Sender;

use crossterm::event::{self, Event, MouseEvent, MouseEventKind};
use crossterm::{cursor, execute, terminal};

use super::tasks::Message;

static TAKEN: AtomicBool = AtomicBool::new(false);

/// Gives the terminal back when dropped.
pub struct Terminal {
    mouse: bool,
}

impl Terminal {
    pub fn take(mouse: bool, inbox: &Sender<Message>) -> io::Result<Self> {
        let default_hook = std::panic::take_hook();
        // A worker's panic ends the program too, or the interface would draw on a restored screen.
        std::panic::set_hook(Box::new(move |info| {
            let _no_more_frames = io::stdout().lock();
            give_back();
            default_hook(info);
            std::process::exit(101);
        }));
        #[cfg(unix)]
        unix::watch(inbox.clone())?;
        let terminal = Self { mouse };
        terminal.enter()?;
        let inbox = inbox.clone();
        std::thread::spawn(move || forward_input(&inbox));
        Ok(terminal)
    }

    fn enter(&self) -> io::Result<()> {
        let mut out = io::stdout().lock();
        terminal::enable_raw_mode()?;
        TAKEN.store(true, Ordering::SeqCst);
        // Without wrapping, a glyph that the terminal draws too wide cannot spill into the next row.
        execute!(out, terminal::EnterAlternateScreen, terminal::DisableLineWrap, cursor::Hide)?;
        // Old Windows consoles have no bracketed paste, and work without it.
        let _ = execute!(out, event::EnableBracketedPaste);
        if self.mouse {
            execute!(out, event::EnableMouseCapture)?;
        }
        Ok(())
    }

    pub fn write(bytes: &[u8]) -> io::Result<()> {
        let mut out = io::stdout().lock();
        if TAKEN.load(Ordering::SeqCst) {
            out.write_all(bytes)?;
        }
        out.flush()
    }

    /// Signals the whole job, as the terminal would, so that a pipe's writer stops too.
    #[cfg(unix)]
    pub fn request_suspension() -> io::Result<()> {
        give_back();
        Ok(rustix::process::kill_current_process_group(rustix::process::Signal::TSTP)?)
    }

    #[cfg(not(unix))]
    pub fn request_suspension() -> io::Result<()> {
        Ok(())
    }

    /// Returns when the process is continued.
    #[cfg(unix)]
    pub fn suspend(&self) -> io::Result<()> {
        give_back();
        // A session's own group has no shell above it that could continue it.
        if rustix::process::getsid(None)? != rustix::process::getpgrp() {
            signal_hook::low_level::emulate_default_handler(signal_hook::consts::SIGTSTP)?;
        }
        self.enter()
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        give_back();
    }
}

/// Errors are ignored: the terminal may be gone, and each step is worth trying.
fn give_back() {
    let mut out = io::stdout().lock();
    if TAKEN.swap(false, Ordering::SeqCst) {
        let _ = execute!(out, event::DisableMouseCapture);
        let _ = execute!(out, event::DisableBracketedPaste);
        let _ =
            execute!(out, terminal::EnableLineWrap, cursor::Show, terminal::LeaveAlternateScreen);
        let _ = terminal::disable_raw_mode();
    }
}

fn forward_input(inbox: &Sender<Message>) {
    loop {
        let message = match event::read() {
            Ok(Event::Mouse(MouseEvent { kind: MouseEventKind::Moved, .. })) => continue,
            Ok(event) => Message::Input(event),
            Err(error) => return drop(inbox.send(Message::InputFailed(error))),
        };
        if inbox.send(message).is_err() {
            return;
        }
    }
}

#[cfg(unix)]
mod unix {
    use std::io;
    use std::sync::mpsc::Sender;

    use rustix::event::{PollFd, PollFlags, poll};
    use signal_hook::consts::{SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGTSTP};
    use signal_hook::iterator::Signals;

    use super::{Message, give_back};

    /// Both threads end the process themselves: once the terminal has closed, the one that reads
    /// keys can spin forever.
    pub fn watch(inbox: Sender<Message>) -> io::Result<()> {
        let mut signals = Signals::new([SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGTSTP])?;
        std::thread::spawn(move || {
            for signal in &mut signals {
                if signal == SIGTSTP {
                    let _ = inbox.send(Message::Suspend);
                } else {
                    die_of(signal);
                }
            }
        });
        // A terminal can close without a SIGHUP reaching this process.
        std::thread::spawn(|| {
            let stdout = io::stdout();
            let mut watched = [PollFd::new(&stdout, PollFlags::empty())];
            while poll(&mut watched, None) == Err(rustix::io::Errno::INTR) {}
            if watched[0].revents().intersects(PollFlags::HUP | PollFlags::ERR) {
                die_of(SIGHUP);
            }
        });
        Ok(())
    }

    fn die_of(signal: i32) {
        let _no_more_frames = io::stdout().lock();
        give_back();
        let _ = signal_hook::low_level::emulate_default_handler(signal);
    }
}

#[cfg(all(test, unix))]
#[path = "../../tests/pty/mod.rs"]
#[expect(dead_code, reason = "the binary's tests use more of it")]
mod pty;

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    #[test]
    #[ignore = "the next test runs it in a terminal"]
    fn worker_panics() {
        let _terminal = Terminal::take(true, &std::sync::mpsc::channel().0).unwrap();
        std::thread::spawn(|| panic!("a worker's fault"));
        loop {
            std::thread::park();
        }
    }

    #[test]
    fn a_panic_on_any_thread_restores_the_terminal_and_ends_the_process() {
        let program = std::env::current_exe().unwrap();
        let argv = [program.to_str().unwrap(), "worker_panics", "--ignored", "--nocapture"];
        let mut pty = pty::Pty::spawn(&argv, (80, 200));
        pty.wait_for("a worker's fault");
        assert!(String::from_utf8_lossy(&pty.raw).contains("\x1B[?1049h"));
        assert!(!pty.terminal.screen().alternate_screen() && !pty.terminal.screen().hide_cursor());
        assert_eq!(pty.child.wait().unwrap().exit_code(), 101);
    }
}
