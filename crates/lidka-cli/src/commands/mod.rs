//! One module for each command.

mod census;
mod completions;
mod diff;
mod edit;
mod find;
pub mod identify;
mod list;
mod man;
mod merge;
mod objects;
mod play;
mod render;
mod run;

use anyhow::Result;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Play in the terminal; `lidka` alone does this with a random board
    Play(Box<play::Play>),
    /// Run a pattern for some generations, then describe or save it
    Run(Box<run::Run>),
    /// Draw a pattern as a PNG, an SVG or an animated GIF
    Render(Box<render::Render>),
    /// Say what a pattern is, or what it becomes
    Identify(Box<identify::Identify>),
    /// Count, list or draw the objects in a pattern
    Objects(Box<objects::Objects>),
    /// Find every copy of one pattern in another, or replace them
    Find(Box<find::Find>),
    /// Crop, turn, move, convert or rewind a pattern
    Edit(Box<edit::Edit>),
    /// Say what changed between two patterns
    Diff(Box<diff::Diff>),
    /// Search random soups, and count the objects that they leave
    Census(Box<census::Census>),
    /// Add census files together
    Merge(merge::Merge),
    /// List or search the patterns and rules that are known by name
    List(list::List),
    /// Print a script that completes commands and options in a shell
    Completions(completions::Completions),
    /// Write the manual pages
    Man(man::Man),
}

impl Command {
    pub fn execute(self) -> Result<()> {
        match self {
            Self::Play(play) => play.execute(),
            Self::Render(render) => render.execute(),
            Self::Run(run) => run.execute(),
            Self::Identify(identify) => identify.execute(),
            Self::Objects(objects) => objects.execute(),
            Self::Find(find) => find.execute(),
            Self::Edit(edit) => edit.execute(),
            Self::Diff(diff) => diff.execute(),
            Self::Census(census) => census.execute(),
            Self::Merge(merge) => merge.execute(),
            Self::List(list) => list.execute(),
            Self::Completions(completions) => completions.execute(),
            Self::Man(man) => man.execute(),
        }
    }
}
