//! `run --show`, `render`, and `play` in a terminal. The player's own tests are beside it in
//! `src/view/play`, and keep their screens in `snapshots/`.

mod picture;
mod print;
mod render;
mod show;
#[cfg(unix)]
mod terminal;
