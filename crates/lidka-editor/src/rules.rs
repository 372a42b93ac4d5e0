//! What rules and boards are called.

use lidka::rule::Topology;
use lidka::{Grid, Rule};

/// A rule's common name, such as `Star Wars`, or else its rule string. The grid is left out.
pub fn rule_name(rule: &Rule) -> String {
    let text = rule.to_string();
    let text = text.strip_suffix(&rule.grid().to_string()).unwrap_or(&text);
    Rule::named().find(|(_, known)| *known == text).map_or(text, |(name, _)| name).into()
}

/// A grid in words, such as `Wrapped 60×30`.
pub fn board_name(grid: Grid) -> String {
    let edges = match grid.topology() {
        _ if !grid.is_bounded() => return "Endless".into(),
        Topology::Plane => "Bounded",
        Topology::TORUS => "Wrapped",
        Topology::Torus { .. } => "Shifted torus",
        Topology::KleinBottle { .. } => "Klein bottle",
        Topology::CrossSurface => "Cross-surface",
        Topology::Sphere => "Sphere",
    };
    let [width, height] = [grid.width(), grid.height()]
        .map(|side| side.map_or("∞".into(), |side| side.to_string()));
    format!("{edges} {width}×{height}")
}
