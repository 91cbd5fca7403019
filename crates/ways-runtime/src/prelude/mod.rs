//! The part of the library that is written in Python, because it calls back into the puzzle.
//!
//! Each file holds only `def`s whose defaults are constants, and all files share one namespace with the
//! builtins. A function belongs to the module that its file is listed under, unless a native has its name
//! there; one whose name starts with `_` is private. Natives of other modules are reached by
//! `from module import name`, and private natives by their names.
//!
//! A module's files are compiled only if the puzzle imports it, apart from those of the builtins and of `ways`. So of
//! any other module, a file may use only the natives that defer to nothing.
//!
//! A generator marked `@__resumable__` stands for one of CPython's iterators, which no exception ends. Whenever it
//! returns or an exception leaves it, it goes back to its first line with its parameters as they then are. So
//! those hold all its state, and no inner function may capture them.
//!
//! A function is taken to end if its arguments do, unless it is marked `@__endless__`.

/// In place of a module: only folded runs need the file, so it is compiled when the first of them starts.
pub const LATE: &str = "_folds";

/// These two also stand in place of a module. They are compiled for a program that has classes, and that names `eval`.
pub const OBJECTS: &str = "_objects";
pub const EVAL: &str = "_eval";

/// The modules that need a top level, for their classes. They are compiled and run as a puzzle's own files are, but see
/// the private natives.
pub const MODULES: &[(&str, &str)] = &[
    ("abc", include_str!("modules/abc.py")),
    ("dataclasses", include_str!("modules/dataclasses.py")),
    ("decimal", include_str!("modules/decimal.py")),
    ("enum", include_str!("modules/enum.py")),
    ("re", include_str!("modules/re.py")),
    ("statistics", include_str!("modules/statistics.py")),
];

/// The module that each file adds to ("" for the builtins), and its source.
pub const FILES: &[(&str, &str)] = &[
    ("", include_str!("alike.py")),
    ("", include_str!("builtins.py")),
    ("", include_str!("containers.py")),
    ("", include_str!("interpreter.py")),
    (LATE, include_str!("parts.py")),
    (LATE, include_str!("readers.py")),
    (LATE, include_str!("runs.py")),
    (LATE, include_str!("views.py")),
    (OBJECTS, include_str!("classes.py")),
    (OBJECTS, include_str!("hooks.py")),
    (EVAL, include_str!("evaluation.py")),
    ("bisect", include_str!("bisect.py")),
    ("functools", include_str!("caching.py")),
    ("functools", include_str!("functools.py")),
    ("heapq", include_str!("heapq.py")),
    ("itertools", include_str!("itertools.py")),
    ("operator", include_str!("operator.py")),
    ("random", include_str!("random.py")),
    ("random", include_str!("reals.py")),
    ("typing", include_str!("typing.py")),
    ("ways", include_str!("helpers.py")),
    ("ways", include_str!("picks.py")),
    ("ways", include_str!("pictures.py")),
];
