//! What was found to be alike, for `explain`.

use ways_math::words::several;
use ways_runtime::show;

use crate::Machine;

const MOST_BLOCKS: usize = 6;
const MOST_MEMBERS: usize = 4;

impl Machine<'_> {
    /// A line for each kind of thing that the walk under way does not tell apart.
    pub fn describe_alike_picks(&mut self) -> Vec<String> {
        let (blocks, mut lines) = (self.alike_plan().blocks.clone(), Vec::new());
        for block in blocks.iter().take(MOST_BLOCKS) {
            let mut shown = String::new();
            for (place, member) in block.members.iter().take(MOST_MEMBERS).enumerate() {
                let member = member.value(&mut self.heap);
                shown.push_str(if place == 0 { "" } else { ", " });
                let _ = show::write_repr(&self.heap, member, &mut shown);
            }
            let more = if block.members.len() > MOST_MEMBERS { ", ..." } else { "" };
            let how = if block.is_compared { "only compared with each other" } else { "never told apart" };
            lines.push(format!("  {} ({shown}{more}) are {how}", several(block.members.len(), "value")));
        }
        if blocks.len() > MOST_BLOCKS {
            lines.push(format!("  and so for {}", several(blocks.len() - MOST_BLOCKS, "more group")));
        }
        let mut bags = Vec::from_iter(
            self.alike().findings.places().iter().filter_map(|place| place.name(self.program)),
        );
        bags.sort_unstable();
        bags.dedup();
        lines.extend(bags.into_iter().map(|name| format!("  the order in `{name}` does not matter")));
        lines
    }
}
