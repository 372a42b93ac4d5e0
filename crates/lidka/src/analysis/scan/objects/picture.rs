//! A pattern's objects, outlined and named.

use super::{Kind, Objects};
use crate::count::with_commas;
use crate::picture::{LabelledPicture, Outlines, PictureError, PictureOptions};

/// The outlines of more objects of one kind than this would only blot out the cells.
const MOST_OF_A_KIND: usize = 5000;
/// The most lines in the key.
const MOST_KINDS: usize = 120;

impl Objects {
    /// The pattern with each object in view outlined in the colour of its kind, above a key that names
    /// and counts the kinds. The key says what was too plentiful to outline.
    ///
    /// # Errors
    /// If the region is empty, or the picture would be past the limits.
    pub fn picture(&self, options: &PictureOptions) -> Result<LabelledPicture, PictureError> {
        LabelledPicture::new(&self.pattern, options, |region| {
            let mut key = Vec::new();
            for Kind { apgcode, name, .. } in &self.kinds[..self.kinds.len().min(MOST_KINDS)] {
                let objects =
                    self.chosen_within(|code| code == apgcode, region).take(MOST_OF_A_KIND + 1);
                let (mut boxes, label) = (
                    Vec::from_iter(objects.map(|object| object.bounds())),
                    name.unwrap_or(apgcode),
                );
                let caption = match boxes.len() {
                    0 => continue,
                    count @ ..=MOST_OF_A_KIND => format!("{} {label}", with_commas(count)),
                    _ => {
                        boxes.clear();
                        format!("{label}: too many to outline")
                    }
                };
                key.push(Outlines { label: label.into(), caption, boxes });
            }
            if let more @ 1.. = self.kinds.len().saturating_sub(MOST_KINDS) {
                let caption = format!("rarer kinds not outlined: {}", with_commas(more));
                key.push(Outlines { label: String::new(), caption, boxes: Vec::new() });
            }
            key
        })
    }
}
