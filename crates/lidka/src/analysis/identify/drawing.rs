//! What pictures need to know of an [`Identity`].

use std::num::NonZeroU64;

use super::identity::{Growth, Identity, Source};
use crate::pattern::Pattern;
use crate::picture::{Motion, PeriodMap, PictureError};

impl Identity {
    /// How the pattern of which this is the identity repeats, for a film to follow.
    ///
    /// # Errors
    /// Unless it is periodic, a gun or a puffer. On a bounded grid it must stay where it is.
    pub fn motion(&self, pattern: &Pattern) -> Result<Motion, PictureError> {
        let has_one_speed = !matches!(self, Self::Grows(Growth { source: Source::Unknown, .. }));
        let period = self.period().filter(|_| has_one_speed).and_then(NonZeroU64::new);
        let period = period.ok_or_else(|| PictureError::NothingToFollow(self.headline()))?;
        match self.displacement() {
            Some(_) if pattern.rule().grid().is_bounded() => Err(PictureError::CannotFollow),
            shift => {
                let (dx, dy) = shift.unwrap_or_default();
                Ok(Motion { period, dx, dy })
            }
        }
    }

    /// The period of each cell of the pattern of which this is the identity.
    ///
    /// # Errors
    /// Unless it is an oscillator or a still life, and no limit left that detail out.
    pub fn period_map(&self, pattern: &Pattern) -> Result<PeriodMap, PictureError> {
        let Self::Periodic(periodic) = self else {
            return Err(PictureError::NoPeriods(self.headline()));
        };
        let by_period = periodic.cells_by_period().ok_or_else(|| {
            let limit = self.limit().filter(|_| self.displacement().is_none());
            PictureError::NoPeriods(
                limit.map_or_else(|| self.headline(), |limit| limit.to_string()),
            )
        })?;
        Ok(PeriodMap::new(pattern, by_period))
    }
}
