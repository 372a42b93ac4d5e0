use super::*;
use crate::{BigUint, reference};

fn rewound(pattern: &Pattern, generations: u64) -> Result<Pattern, ScanError> {
    pattern.rewound(generations, &Scan::default())
}

#[test]
fn a_rewind_runs_forward_to_the_pattern_or_names_what_meets() {
    let (mut rng, mut outcomes) = (Rng::with_seed(1), [0; 2]);
    let names = ["glider", "glider", "lwss", "block", "blinker", "pentadecathlon"];
    for rule in ["B3/S23", "B3/S23:T70,70", "B3/S23:P90,90"].into_iter().cycle().take(36) {
        let mut pattern = Pattern::empty(rule.parse().unwrap());
        for (x, y) in [(-25, -25), (0, -25), (-25, 0), (0, 0)] {
            let object = life(rng.choice(names).unwrap()).advance(rng.u8(..30)).unwrap();
            pattern = pattern.union(&at(
                &object.transformed(any_transform(&mut rng)),
                x + rng.i64(0..5),
                y + rng.i64(0..5),
            ));
        }
        let wanted = rng.u64(1..150);
        let reached = match rewound(&pattern, wanted) {
            Ok(_) => wanted,
            Err(ScanError::Collision { generations, objects }) => {
                let generations = generations.try_into().unwrap();
                assert!(
                    !objects.is_empty() && rewound(&pattern, generations + 1).is_err(),
                    "{rule}"
                );
                generations
            }
            Err(error) => panic!("{error}"),
        };
        outcomes[usize::from(reached == wanted)] += 1;
        let earlier = cells_of(&rewound(&pattern, reached).unwrap());
        assert_eq!(reference::advance(pattern.rule(), &earlier, 0, reached), cells_of(&pattern));
    }
    assert!(outcomes.iter().all(|&count| count >= 5), "{outcomes:?}");
}

#[test]
fn a_refusal_says_what_prevents_it() {
    let (glider, block) = (life("glider").translated(20, 20), life("block"));
    let message = |pattern: Pattern| {
        rewound(&pattern.union(&life("xs4_252").translated(50, 0)), 100).unwrap_err().to_string()
    };
    assert!(
        message(glider.union(&block))
            .ends_with("the block at (0, 0) and the glider at (20, 20) would have met")
    );
    assert_eq!(
        message(glider.union(&life("r-pentomino"))),
        "cannot rewind: 5 of the cells belong to nothing that repeats by itself, the first at (1, 0)"
    );
}

#[test]
fn a_rewind_of_any_length_undoes_a_run() {
    let start = life("glider").union(&life("queen-bee-shuttle").translated(-50, 0));
    let generations = BigUint::from(10_u8).pow(30) + 7_u8;
    let earlier =
        start.advance(generations.clone()).unwrap().rewound(generations, &Scan::default()).unwrap();
    assert_eq!((&earlier, earlier.generation()), (&start, &BigUint::ZERO));
}

#[test]
fn a_loop_goes_back_as_a_whole_where_its_parts_do_not() {
    // A glider that two pentadecathlons pass to and fro.
    let shuttle = life("2bo4bo$2ob4ob2o$2bo4bo$16bo$17b2o8bo4bo$16b2o7b2ob4ob2o$27bo4bo!");
    assert_eq!(shuttle.advance(60_u8).unwrap(), shuttle);
    for loops in [shuttle.clone(), tiled(&shuttle, 1024, 20)] {
        assert_eq!(rewound(&loops, 100).unwrap(), loops.advance(20_u8).unwrap());
    }
}

#[test]
fn marks_stay_where_they_are() {
    let marked = read("2C3.D$2C!", "LifeHistory");
    let with_glider = |shift: i64| marked.union(&life("glider").translated(shift, 20 + shift));
    assert_eq!(rewound(&with_glider(0), 8).unwrap(), with_glider(-2));
}
