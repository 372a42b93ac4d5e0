//! The names that people give to objects, and tables that show them.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use crate::format::catalogue::home_rule;
use crate::format::{Catalogue, Entry};
use crate::pattern::Pattern;
use crate::rule::Rule;
use crate::universe::Universe;

/// An object of a longer period is not run to see if it is one of the user's own.
const LONGEST_PERIOD_RUN: u64 = 1 << 16;

/// The common name of an object, such as `block` for `xs4_33`, from the standard [`Catalogue`].
///
/// An object of Conway's Life keeps its name in any rule where it has the same apgcode.
pub fn common_name(apgcode: &str, rule: &Rule) -> Option<&'static str> {
    Catalogue::standard().name_of(apgcode, rule)
}

impl Catalogue {
    /// The name of the object with this apgcode: that in the table, or else that of the user's own
    /// file of it, in any phase and orientation.
    pub fn name_of(&self, apgcode: &str, rule: &Rule) -> Option<&str> {
        // Catagolue's codes for the two puffers that soups commonly make.
        let known = match apgcode {
            "yl144_1_16_afb5f3db909e60548f086e22ee3353ac" => Some("block-laying switch engine"),
            "yl384_1_59_7aeb1999980c43b4945fb7fcdb023326" => Some("glider-producing switch engine"),
            _ => Self::with_code(apgcode, rule).map(|entry| entry.name()),
        };
        known.or_else(|| Some(self.own_object(apgcode, rule)?.name()))
    }

    /// A file is known only by its shape, so the object goes through its phases to meet one.
    fn own_object(&self, apgcode: &str, rule: &Rule) -> Option<Entry<'_>> {
        self.own_entries().next()?;
        let period = match apgcode.split_once('_')?.0.split_at_checked(2)? {
            ("xs", _) => 1,
            ("xp" | "xq", period) => period.parse().ok()?,
            _ => return None,
        };
        let object = apgcode.parse::<Pattern>().ok()?.with_rule(home_rule(rule)?);
        let mut universe = Universe::new(&object.ok()?).ok()?;
        for _ in (0..period).take_while(|_| period <= LONGEST_PERIOD_RUN) {
            if let found @ Some(_) = self.own_with_shape(&universe.pattern()) {
                return found;
            }
            universe.advance(1_u8).ok()?;
        }
        None
    }
}

/// A row of a table of objects.
#[derive(Clone, Debug, PartialEq)]
pub struct Tally<'a> {
    /// The object's apgcode.
    pub apgcode: &'a str,
    /// Its common name, if it has one.
    pub name: Option<&'static str>,
    /// How many there are.
    pub count: u64,
    /// Their share of all the objects, from 0 to 1.
    pub share: f64,
}

impl<'a> Tally<'a> {
    /// The rows for some counts by apgcode, commonest first.
    pub fn table(objects: &'a BTreeMap<String, u64>, rule: &Rule) -> Vec<Self> {
        let total: f64 = objects.values().map(|&count| count as f64).sum();
        let row = |(apgcode, &count): (&'a String, &u64)| Self {
            apgcode,
            name: common_name(apgcode, rule),
            count,
            share: count as f64 / total,
        };
        let mut rows: Vec<_> = objects.iter().map(row).collect();
        rows.sort_by_key(|row| Reverse(row.count));
        rows
    }
}
