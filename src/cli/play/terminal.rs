use std::io::{self, Write};
use std::time::Instant;

use crossterm::event::{
    self, Event, KeyCode, KeyEvent, KeyEventKind, KeyModifiers, MouseButton, MouseEventKind,
};
use crossterm::{cursor, execute, queue, style, terminal};

use crate::cli::console::stdout_has_colour;
use crate::grid::Dir;
use crate::view::play::{Key, Player};

use super::watchdog::Watchdog;

/// The terminal in raw mode on its second screen. It is restored however the program ends.
pub struct Terminal {
    colour: bool,
    /// The lines on the screen; none when all must be drawn anew.
    shown: Vec<String>,
    _watchdog: Watchdog,
}

pub enum Input {
    Key(Key),
    Resized,
    Stop,
}

impl Terminal {
    pub fn enter() -> io::Result<Self> {
        let _watchdog = Watchdog::start(restore)?;
        // The message of a panic would be lost with the second screen, and a solver's
        // panic must not leave the game running on the first.
        let report = std::panic::take_hook();
        std::panic::set_hook(Box::new(move |panic| {
            restore();
            report(panic);
            std::process::exit(101);
        }));
        let entered = Self { colour: stdout_has_colour(), shown: Vec::new(), _watchdog };
        terminal::enable_raw_mode()?;
        execute!(
            io::stdout(),
            terminal::EnterAlternateScreen,
            terminal::DisableLineWrap,
            cursor::Hide,
            event::EnableMouseCapture,
        )?;
        Ok(entered)
    }

    /// Draws the lines that have changed.
    pub fn draw(&mut self, player: &mut Player) -> io::Result<()> {
        let (width, height) = terminal::size()?;
        let lines = player.screen(width.into(), height.into(), self.colour);
        let mut bytes = Vec::new();
        for (row, line) in (0..).zip(&lines) {
            if self.shown.get(usize::from(row)) != Some(line) {
                let clear = terminal::Clear(terminal::ClearType::CurrentLine);
                queue!(bytes, cursor::MoveTo(0, row), clear, style::Print(line))?;
            }
        }
        self.shown = lines;
        io::stdout().write_all(&bytes)?;
        io::stdout().flush()
    }

    /// Waits for a key or a resize, until `deadline` at most.
    pub fn read(&mut self, deadline: Instant) -> io::Result<Option<Input>> {
        loop {
            let wait = deadline.saturating_duration_since(Instant::now());
            if !event::poll(wait)? {
                return Ok(None);
            }
            let key = match event::read()? {
                Event::Key(key) if is_interrupt(key) => return Ok(Some(Input::Stop)),
                // Windows reports releases too.
                Event::Key(key) if key.kind != KeyEventKind::Release => keystroke(key),
                Event::Mouse(mouse) if mouse.kind == MouseEventKind::Down(MouseButton::Left) => {
                    Some(Key::Click(mouse.row.into(), mouse.column.into()))
                }
                Event::Mouse(mouse) if mouse.kind == MouseEventKind::Drag(MouseButton::Left) => {
                    Some(Key::Glide(mouse.row.into(), mouse.column.into()))
                }
                Event::Resize(..) => {
                    self.shown.clear();
                    return Ok(Some(Input::Resized));
                }
                _ => None,
            };
            if let Some(key) = key {
                return Ok(Some(Input::Key(key)));
            }
        }
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        restore();
    }
}

/// If this fails, the terminal is gone.
fn restore() {
    let _ = execute!(
        io::stdout(),
        event::DisableMouseCapture,
        cursor::Show,
        terminal::EnableLineWrap,
        terminal::LeaveAlternateScreen,
    );
    let _ = terminal::disable_raw_mode();
}

fn is_interrupt(key: KeyEvent) -> bool {
    key.modifiers.contains(KeyModifiers::CONTROL) && matches!(key.code, KeyCode::Char('c' | 'd'))
}

fn keystroke(key: KeyEvent) -> Option<Key> {
    let is_plain = !key.modifiers.contains(KeyModifiers::CONTROL);
    let arrow = if key.modifiers.contains(KeyModifiers::SHIFT) { Key::Draw } else { Key::Arrow };
    Some(match key.code {
        KeyCode::Up => arrow(Dir::UP),
        KeyCode::Down => arrow(Dir::DOWN),
        KeyCode::Left => arrow(Dir::LEFT),
        KeyCode::Right => arrow(Dir::RIGHT),
        KeyCode::Enter | KeyCode::Char(' ') => Key::Enter,
        KeyCode::Esc => Key::Escape,
        KeyCode::Tab => Key::Tab,
        KeyCode::Delete => Key::Erase,
        KeyCode::Backspace => Key::Char('u'),
        KeyCode::Char(letter) if is_plain => Key::Char(letter),
        _ => return None,
    })
}
