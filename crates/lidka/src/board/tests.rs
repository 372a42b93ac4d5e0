use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;

/// The next generation as a beginner would write it.
fn stepped_by_hand(board: &Board) -> Board {
    let mut next = board.clone();
    for y in 0..board.height() {
        for x in 0..board.width() {
            next.set(x, y, board[(x, y)].next(board.living_neighbours(x, y))).unwrap();
        }
    }
    next
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 48, rng_seed: RngSeed::Fixed(1), ..Default::default() })]

    #[test]
    fn a_step_applies_the_cell_rule_everywhere_even_between_edits(
        width in prop_oneof![1..4_usize, 1..200_usize],
        height in prop_oneof![1..4_usize, 1..140_usize],
        edges in prop_oneof![Just(Edges::Dead), Just(Edges::Wrapped)],
        seed: u64,
        edits: [Option<(usize, usize, bool)>; 4],
    ) {
        let mut board = Board::random(width, height, seed)?.with_edges(edges);
        for edit in edits {
            if let Some((x, y, is_alive)) = edit {
                board.set(x % width, y % height, is_alive.into())?;
            }
            let expected = stepped_by_hand(&board);
            board.step();
            prop_assert_eq!(&board, &expected);
        }
        prop_assert_eq!(board.generation(), 4);
        prop_assert_eq!(board.to_pattern().population(), board.population().into());
        prop_assert_eq!(board.to_string().parse::<Board>()?.with_edges(edges), board);
    }
}

#[test]
fn new_edges_apply_from_the_next_step() {
    let mut board = Board::random(8, 8, 1).unwrap();
    board.step();
    let mut board = board.with_edges(Edges::Wrapped);
    let expected = stepped_by_hand(&board);
    board.step();
    assert_eq!(board, expected);
    assert_eq!(board.to_pattern().rule().to_string(), "B3/S23:T8,8");
    assert_eq!(board.to_pattern().generation(), &2_u8.into());
}

#[test]
fn a_pattern_fills_a_board_of_its_own_size_wherever_it_was() {
    let corner = Pattern::from_cells([(-900, 70), (-899, 70), (-900, 72)]);
    assert_eq!(Board::from_pattern(2, 3, &corner).unwrap().to_string(), "OO\n..\nO.");
    assert!(matches!(Board::from_pattern(2, 2, &corner), Err(BoardError::DoesNotFit(_))));
    assert_eq!(Board::from_pattern(2, 2, &Pattern::default()), Board::new(2, 2));
}

#[test]
fn a_pattern_of_another_rule_is_refused() {
    let pattern = Pattern::empty("B36/S23".parse().unwrap());
    assert!(matches!(Board::from_pattern(9, 9, &pattern), Err(BoardError::NotLife(_))));
}

#[test]
fn impossible_sizes_are_refused() {
    for (width, height) in [(0, 5), (5, 0), (Board::MAX_SIDE + 1, 1), (1, usize::MAX)] {
        assert_eq!(Board::new(width, height), Err(BoardError::BadSize(width, height)));
        assert_eq!(Board::random(width, height, 1), Err(BoardError::BadSize(width, height)));
    }
}

#[test]
fn there_is_nothing_off_the_board() {
    let mut board = Board::new(4, 3).unwrap().with_edges(Edges::Wrapped);
    assert_eq!(board.get(4, 0), None);
    assert_eq!(board.set(0, 3, Cell::Alive), Err(BoardError::OffTheBoard(0, 3)));
    assert_eq!(board.neighbours(usize::MAX, 0), []);
}

#[test]
fn a_picture_may_be_indented_and_spaced() {
    assert_eq!("\n  . *\r\n  o .\r\n".parse::<Board>().unwrap().to_string(), ".O\nO.");
}

#[test]
fn a_faulty_picture_is_refused_with_its_cause() {
    assert_eq!(".0.".parse::<Board>(), Err(BoardError::NotACell('0')));
    assert_eq!("OO\nO".parse::<Board>(), Err(BoardError::UnevenRow { y: 1, cells: 1, width: 2 }));
    assert_eq!("".parse::<Board>(), Err(BoardError::BadSize(0, 0)));
}

#[test]
fn a_board_comes_back_whole_from_its_pattern() {
    for edges in [Edges::Dead, Edges::Wrapped] {
        let mut board = Board::random(70, 9, 1).unwrap().with_edges(edges);
        while !board.run_toward(5, Duration::ZERO).unwrap() {}
        let copy = Board::from_grid(&board.to_pattern()).unwrap();
        assert_eq!((copy.generation(), copy), (5, board));
    }
    let klein_bottle = Pattern::empty("B3/S23:K9*,9".parse().unwrap());
    assert!(matches!(Board::from_grid(&klein_bottle), Err(BoardError::NotLife(_))));
}
