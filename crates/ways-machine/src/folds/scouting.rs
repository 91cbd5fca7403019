//! Lets a run of the pilot go on past the clues that it fails, to meet the later readers of its rows.
//!
//! Few of the pilot's runs pass a clue at the end. Without this, each later clue would cost several whole walks.

use ways_compile::bytecode::Op;
use ways_runtime::Value;

use super::plan::{Amendment, FoldLesson, ReaderLesson};
use crate::keys::Lesson;
use crate::{Halt, Machine, Stop};

/// What follows a failed clue may be of any length.
const MOST_WORK: u64 = 1 << 14;

/// Whether a lesson is of use, though it comes from a run that is no way. A reader for an input that no way has is not.
pub fn is_general(halt: &Halt) -> bool {
    let Halt::Lesson(lesson) = halt else { return false };
    match &**lesson {
        Lesson::Fold(FoldLesson::Reader(ReaderLesson(amendment))) => {
            !matches!(amendment, Amendment::NewInput { .. } | Amendment::Retreat(_))
        }
        Lesson::Fold(FoldLesson::Unfold | FoldLesson::NoGuess) => false,
        _ => true,
    }
}

impl Machine<'_> {
    /// For a run that has been dropped: the result that it would have had, if it has no more picks.
    pub fn scout(&mut self) -> Result<Option<Value>, Halt> {
        if self.forgetting.folds.is_none() || self.forgetting.is_summarising() {
            return Ok(None);
        }
        let most_work = std::mem::replace(&mut self.most_work, self.work + MOST_WORK);
        self.folds_mut().is_past_a_clue = true;
        let (mut stop, mut is_first) = (Ok(Stop::Dropped), true);
        while matches!(stop, Ok(Stop::Dropped)) && self.pass_clue(std::mem::take(&mut is_first)) {
            stop = self.run();
        }
        (self.folds_mut().is_past_a_clue, self.most_work) = (false, most_work);
        Ok(if let Stop::Finished(result) = stop? { Some(result) } else { None })
    }

    /// Goes to where the run would be if the clue had held, and says whether there is such a place.
    fn pass_clue(&mut self, is_first: bool) -> bool {
        let frame = self.frame();
        let next = match frame.op() {
            Op::Require { .. } => frame.pc + 1,
            Op::Drop if frame.code.is_jumped_to(frame.pc + 1) => frame.pc + 1,
            // A reader has dropped it, and is now passed over.
            _ if is_first => frame.pc,
            _ => return false,
        };
        self.jump(next);
        frame.code.flow().live_before(next).ones().all(|reg| self.registers()[reg] != Value::UNBOUND)
    }
}
