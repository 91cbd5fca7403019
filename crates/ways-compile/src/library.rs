//! What the builtins and the library's modules hold: natives, constants and the prelude's functions.

use ways_runtime::library::{constant, constant_names, find, natives};
use ways_runtime::{ExceptionType, Heap, Value};

use crate::bytecode::{Code, Program};

/// A module that a puzzle may import.
pub struct LibraryModule {
    pub name: &'static str,
    /// Whether any of its functions may pick, or drop the run.
    pub picks: bool,
    /// Whether any may change an argument.
    pub changes: bool,
}

const fn module(name: &'static str, picks: bool, changes: bool) -> LibraryModule {
    LibraryModule { name, picks, changes }
}

#[rustfmt::skip]
pub const MODULES: &[LibraryModule] = &[
    //     name               picks  changes
    module("ways",            true,  false),
    module("itertools",       false, false),
    module("math",            false, false),
    module("fractions",       false, false),
    module("functools",       false, false),
    module("collections",     false, false),
    module("operator",        false, true),
    module("string",          false, false),
    module("bisect",          false, true),
    module("heapq",           false, true),
    module("copy",            false, false),
    module("datetime",        false, false),
    module("calendar",        false, false),
    module("random",          true,  true),
    module("typing",          false, false),
    module("numbers",         false, false),
    module("array",           false, false),
    module("sys",             false, false),
    module("time",            false, false),
    module("collections.abc", false, false),
    module("__future__",      false, false),
];

/// The modules that a file in the puzzle's folder hides, besides those that are files themselves.
pub(crate) const HIDDEN_BY_FILES: [&str; 4] = ["numbers", "array", "sys", "time"];

/// Puzzles often have helpers of these names, so `import *` replaces none.
pub const GRID_WORDS: [&str; 6] = ["neighbours", "regions", "connected", "is_loop", "is_path", "stretches"];

pub fn module_names() -> impl ExactSizeIterator<Item = &'static str> {
    MODULES.iter().map(|module| module.name)
}

/// Those, and the modules that are written as files with a top level.
pub fn all_module_names() -> impl Iterator<Item = &'static str> {
    module_names().chain(ways_runtime::prelude::MODULES.iter().map(|&(name, _)| name))
}

/// Whether one of the prelude's functions belongs to a module whose functions change their arguments.
pub fn is_changer(program: &Program, code: &Code) -> bool {
    let owner = program.prelude.get(&code.name).map(|&(owner, _)| owner);
    MODULES.iter().any(|module| module.changes && Some(module.name) == owner)
}

/// What the prelude's `...` stands for: an argument that was not given.
pub const OMITTED: Value = Value::immediate(ways_runtime::Kind::Module, u32::MAX as u64 >> 12);

fn in_prelude(program: &Program, module: &str, name: &str) -> Option<Value> {
    program.prelude.get(name).filter(|(owner, _)| *owner == module).map(|&(_, function)| function)
}

pub fn builtin(program: &Program, name: &str) -> Option<Value> {
    if name.starts_with('_') {
        return None;
    } else if name == "sum" && program.compensates_sums {
        return in_prelude(program, "", "_compensated_sum");
    }
    let exception = || {
        ExceptionType::ALL
            .iter()
            .find(|kind| kind.module().is_none() && kind.name() == name)
            .map(|kind| kind.value())
    };
    let late = || in_prelude(program, ways_runtime::prelude::EVAL, name);
    find("", name).or_else(|| in_prelude(program, "", name)).or_else(late).or_else(exception)
}

/// What a name means inside the prelude, which also sees private names and all its own functions.
pub(crate) fn prelude_name(program: &Program, name: &str) -> Option<Value> {
    find("", name)
        .or_else(|| program.prelude.get(name).map(|&(_, function)| function))
        .or_else(|| builtin(program, name))
}

/// A member of a library module. A constant is made anew on the heap.
pub fn member(program: &Program, heap: &mut Heap, module: &str, name: &str) -> Option<Value> {
    let found =
        find(module, name).or_else(|| in_prelude(program, module, name).filter(|_| !name.starts_with('_')));
    found.or_else(|| match (module, name) {
        ("__future__", _) => Some(Value::NONE),
        ("typing", "TYPE_CHECKING") => Some(Value::FALSE),
        _ => constant(heap, module, name),
    })
}

/// The public names of a library module, or of the builtins for "".
pub fn member_names<'a>(program: &'a Program, module: &str) -> Vec<&'a str> {
    let own = natives()
        .map(|(name, _)| name.rsplit_once('.').unwrap_or(("", name)))
        // The twins stand for the functions of `random`, which may not have been compiled.
        .filter(|&(owner, _)| owner == module || (owner, module) == ("_random", "random"));
    let written_in_python = program.prelude.iter().filter(|(_, (owner, _))| *owner == module);
    let mut names: Vec<&str> =
        own.map(|(_, name)| name).chain(written_in_python.map(|(name, _)| name.as_str())).collect();
    names.extend(constant_names(module));
    names.extend((module == "typing").then_some("TYPE_CHECKING"));
    names.retain(|name| !name.starts_with('_'));
    names.sort_unstable();
    names.dedup();
    names
}
