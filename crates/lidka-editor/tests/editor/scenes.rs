use lidka::Pattern;
use lidka::picture::Theme;
use lidka_editor::{Camera, Editor, Point, Scene, ZoomLimits};

const STAMP: [u8; 3] = [1, 2, 3];

fn editor(rule: &str) -> Editor {
    let cells = Pattern::from_cells([(0, 0), (5, -3), (-4, 6)]);
    let camera = Camera::new(ZoomLimits::default(), 640, 480).with_hexagons();
    let mut editor = Editor::new(cells.with_rule(rule.parse().unwrap()).unwrap(), camera);
    editor.pan([13, -27]);
    editor
}

fn cell(x: i64, y: i64) -> Point {
    Point { x: x.into(), y: y.into() }
}

/// The pixel at which a front end draws the middle of a cell.
fn middle_of(scene: &Scene, cell: &Point) -> [i64; 2] {
    let [column, row] = scene.sample_of(cell).unwrap().map(|place| f64::from(place) + 0.5);
    let along = if scene.is_hexagonal { column - row / 2.0 } else { column };
    let pitch = f64::from(scene.pitch);
    [scene.origin[0] + pitch * along, scene.origin[1] + pitch * row].map(|pixel| pixel as i64)
}

fn colour_of(scene: &Scene, cell: &Point) -> [u8; 4] {
    let [column, row] = scene.sample_of(cell).unwrap();
    scene.rgba.as_chunks().0[(row * scene.size()[0] + column) as usize]
}

#[test]
fn the_pointer_picks_the_cell_that_is_drawn_under_it() {
    for rule in ["B3/S23", "B2/S34H"] {
        let editor = editor(rule);
        let scene = editor.scene(Theme::Dark, STAMP);
        for (x, y, _) in editor.pattern().cells().unwrap() {
            assert_eq!(editor.camera().cell_at(middle_of(&scene, &cell(x, y))), cell(x, y));
            assert_eq!(colour_of(&scene, &cell(x, y))[3], u8::MAX);
            assert_eq!(colour_of(&scene, &cell(x + 1, y))[3], 0);
        }
        for corner in [[0, 0], [639, 0], [0, 479], [639, 479]] {
            assert!(scene.sample_of(&editor.camera().cell_at(corner)).is_some(), "{corner:?}");
        }
    }
}

#[test]
fn a_hexagon_has_tips_and_touches_its_six_neighbours() {
    let editor = editor("B2/S34H");
    let [x, y] = middle_of(&editor.scene(Theme::Dark, STAMP), &cell(0, 0));
    let at = |dx, dy| editor.camera().cell_at([x + dx, y + dy]);
    assert_eq!([at(0, -9), at(0, 8)], [cell(0, 0), cell(0, 0)]);
    assert_eq!(
        [at(-6, -10), at(6, -10), at(-10, 0), at(10, 0), at(-6, 10), at(6, 10)],
        [cell(-1, -1), cell(0, -1), cell(-1, 0), cell(1, 0), cell(0, 1), cell(1, 1)]
    );
}

#[test]
fn hexagons_follow_a_pan_and_stay_under_a_zoom() {
    let mut editor = editor("B2/S34H");
    let [x, y] = middle_of(&editor.scene(Theme::Dark, STAMP), &cell(5, -3));
    editor.pan([10, 100]);
    editor.zoom_about([x - 10, y - 100], 1);
    assert_eq!(editor.camera().cell_at([x - 10, y - 100]), cell(5, -3));
}

#[test]
fn a_stamp_shows_where_it_would_land_even_on_a_small_board() {
    let mut editor = editor("B3/S23:T16,16");
    editor.pick_up(&Pattern::from_cells([(0, 0), (11, 0)])).unwrap();
    let (scene, frame) = (editor.scene(Theme::Dark, STAMP), editor.stamp_frame().unwrap());
    assert_eq!(colour_of(&scene, &Point { x: frame.x + 11, y: frame.y })[..3], STAMP);
}
