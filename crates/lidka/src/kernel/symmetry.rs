//! The turns and mirrors that leave a rule as it is.

use crate::pattern::Transform;
use crate::rule::{Family, Rule, TruthTable};

/// Only the identity is known for a rule that is not a two-state table, Generations or Larger than Life.
pub(crate) fn symmetries(rule: &Rule) -> Vec<Transform> {
    Transform::ALL.into_iter().filter(|&transform| is_unchanged_by(rule, transform)).collect()
}

fn is_unchanged_by(rule: &Rule, transform: Transform) -> bool {
    let image = |x: i32, y: i32| {
        let [x, y] = transform.of_point([x.into(), y.into()]);
        (x as i32, y as i32)
    };
    match rule.family() {
        Family::TwoState([table, _]) | Family::Generations { table, .. } => (0..TruthTable::SIZE)
            .all(|index| {
                let turned = (0..9).fold(0, |turned, bit| {
                    let (x, y) = image(bit % 3 - 1, bit / 3 - 1);
                    turned | (index >> bit & 1) << (3 * y + x + 4)
                });
                table.get(index) == table.get(turned)
            }),
        Family::LargerThanLife(wide) => {
            let reach = wide.reach().0.max(wide.reach().1);
            let mut places = (-reach..=reach).flat_map(|y| (-reach..=reach).map(move |x| (x, y)));
            places.all(|(x, y)| wide.weight(x, y) == wide.weight(image(x, y).0, image(x, y).1))
        }
        _ => transform == Transform::Identity,
    }
}
