//! Makes a puzzle's runs one by one, depth first, in constant memory.
//!
//! A way is its list of choices: the position of the option taken at each pick. Any part of the tree of runs
//! can be handed to another thread as such a list, which that thread replays.

mod depth;
mod explorer;
mod ordered;
mod replay;

pub use depth::{plunges, reaches_depth};
pub use explorer::{Explorer, Rules, Task, Visitor};
pub use ordered::{Flow, Harvest, Receiver, Runs};
pub use replay::{NamesOption, finish, replay, try_replay};
