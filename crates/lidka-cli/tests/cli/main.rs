//! End-to-end tests of the real binary, in one program so that it is linked once.

mod census;
#[cfg(unix)]
mod game;
mod gpu;
mod help;
mod identify;
mod list;
mod loading;
#[cfg(unix)]
mod manual;
mod objects;
mod pictures;
mod run;
#[cfg(target_os = "linux")]
mod stopping;
mod support;
#[cfg(unix)]
mod terminal;
