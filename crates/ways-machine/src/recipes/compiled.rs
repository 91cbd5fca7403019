//! A recipe that many states follow becomes machine code, which takes all the options of a state at once.

use ways_jit::steps::{Arrival, CompiledStep};

use super::{EARNED_BY_SHORTCUT, Recipes};
use crate::Compiling;

/// Compiling one step takes as long as the recipe takes for about so many options.
const OPTIONS_FOR_A_STEP: usize = 1024;
const MOST_STEPS: usize = 4000;

#[derive(Default)]
pub(super) struct Shortcut {
    code: Option<CompiledStep>,
    /// The size of the recipe when that was made.
    size: usize,
    /// How many options have gone without it since.
    missed: usize,
    versions: u32,
}

impl Recipes {
    /// Where the options of the current state lead, as [`Recipes::take`] would say in turn, but for those that are dropped.
    /// `None` if they have to be taken so.
    #[inline]
    pub fn take_all(
        &mut self,
        key: &[u8],
        compiling: Compiling,
    ) -> Option<impl Iterator<Item = Arrival<'_>> + Clone> {
        self.shortcuts.resize_with(self.shortcuts.len().max(self.current + 1), Shortcut::default);
        let ((shape, recipe), shortcut) = (&self.recipes[self.current], &mut self.shortcuts[self.current]);
        let (options, size) = (shape.options?, recipe.size());
        let price = match compiling {
            Compiling::WhenHot => size * OPTIONS_FOR_A_STEP,
            Compiling::AtOnce => 1,
            Compiling::Never => return None,
        };
        if shortcut.missed >> shortcut.versions >= price && size != shortcut.size && size <= MOST_STEPS {
            let code = recipe.as_forest(shape).and_then(|forest| CompiledStep::new(&forest));
            *shortcut = Shortcut { code, size, missed: 0, versions: shortcut.versions + 1 };
        }
        let arrivals = shortcut.code.as_mut().and_then(|code| code.run(key));
        match arrivals {
            Some(_) => self.credit += EARNED_BY_SHORTCUT * options as i64,
            None => shortcut.missed += options,
        }
        arrivals
    }
}
