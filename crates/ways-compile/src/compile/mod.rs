//! Turns a puzzle's file, the files that it imports and the prelude into a [`Program`].
//!
//! One pass over the syntax tree emits the instructions. What that pass learns too late (an inner function
//! captures a variable) is noted, and the function is compiled once more.

mod assignment;
mod bindings;
mod builder;
mod call;
mod classes;
mod coins;
mod comprehension;
mod condition;
mod decision;
mod decks;
mod evaluation;
mod exceptions;
mod expression;
mod function;
mod imports;
mod literal;
mod names;
mod parameter;
mod parse;
mod patterns;
mod prelude;
mod refusals;
mod slips;
mod statement;
mod survey;
mod trees;

use crate::bytecode::Attribute;
use std::sync::Arc;

use hashbrown::HashMap;
use ruff_text_size::{Ranged, TextRange};
use ways_runtime::library::Methods;
use ways_runtime::{ExceptionType, Heap, Kind, Value};

use crate::bytecode::{Code, CodeId, Module, Program, Role};
use crate::{Diagnostic, SourceFile, Span};
use builder::Builder;
use names::{Captures, Namespace};

pub use parameter::{NoLiteral, parse_parameter};
pub(crate) use prelude::compile_late;
pub use refusals::refusal_of_builtin;
pub use trees::expression_tree;

type Compiled<T = ()> = Result<T, Box<Diagnostic>>;

/// Gives the file of a module in the puzzle's folder, `None` if there is none, or why it cannot be read.
pub type Importer<'a> = &'a dyn Fn(&str) -> Result<Option<Arc<SourceFile>>, String>;

/// What all the files of one program share.
struct Linker<'a> {
    program: Program,
    heap: &'a mut Heap,
    importer: Importer<'a>,
    attributes: HashMap<String, u32>,
    /// The globals that only ever mean one thing from the library, also in a file that imports them.
    fixed_globals: HashMap<u32, Value>,
}

/// Compiles one file.
struct Compiler<'a, 'l> {
    linker: &'l mut Linker<'a>,
    file: Arc<SourceFile>,
    namespace: Namespace,
    /// The function being compiled, and those around it, outermost first.
    current: Builder,
    enclosing: Vec<Builder>,
    captures: Captures,
    /// The class that private names belong to.
    class_name: String,
    /// Whether the file is one of the library's that have a top level.
    is_library: bool,
    /// How deeply the syntax being compiled is nested.
    depth: usize,
}

/// Compiles a file. Its constants go to the heap's shared space. `name` is its `__name__`.
pub fn compile(
    file: Arc<SourceFile>,
    name: &str,
    importer: Importer<'_>,
    heap: &mut Heap,
) -> Compiled<Program> {
    let mut linker = Linker::new(heap, importer)?;
    linker.program.main = linker.compile_file(file, name, false)?;
    linker.program.names_decide |= linker.attributes.contains_key("decide");
    Ok(linker.program)
}

impl Linker<'_> {
    fn compile_file(&mut self, file: Arc<SourceFile>, name: &str, is_library: bool) -> Compiled<usize> {
        let body = parse::parse(&file)?;
        self.prepare_for(&body, is_library)?;
        let (module, code) = (self.program.modules.len(), self.reserve_code());
        let globals = HashMap::new();
        self.program.modules.push(Module::File {
            name: name.to_owned(),
            file: (!is_library).then(|| file.clone()),
            code,
            globals,
        });
        let mut compiler = Compiler::new(self, file, Some(module));
        compiler.is_library = is_library;
        let imported_by_functions = compiler.bind_top_level(&body)?;
        compiler.prepare_decks(&body);
        compiler.compile_body(code, "<module>", Role::Module, TextRange::default(), None, |compiler| {
            // A run cannot bind globals, so these files have to be run before any function is.
            imported_by_functions.iter().for_each(|&module| compiler.run_module(module));
            compiler.statements(&body)
        })?;
        Ok(module)
    }

    fn reserve_code(&mut self) -> CodeId {
        self.program.codes.push(Code::default());
        self.program.codes.len() as CodeId - 1
    }

    fn attribute(&mut self, name: &str) -> u32 {
        *self.attributes.entry_ref(name).or_insert_with(|| {
            let text = self.heap.str(name);
            let (text, methods) = (self.heap.share(text, 0), Methods::named(name));
            self.program.attributes.push(Attribute {
                name: name.to_owned(),
                text,
                methods,
                is_member: false,
                is_assigned: false,
            });
            self.program.attributes.len() as u32 - 1
        })
    }
}

impl<'a, 'l> Compiler<'a, 'l> {
    const MAX_DEPTH: usize = 2000;

    fn new(linker: &'l mut Linker<'a>, file: Arc<SourceFile>, module: Option<usize>) -> Self {
        let (current, enclosing, captures) = Default::default();
        Compiler {
            linker,
            file,
            namespace: Namespace::new(module),
            current,
            enclosing,
            captures,
            class_name: String::new(),
            is_library: false,
            depth: 0,
        }
    }

    fn is_prelude(&self) -> bool {
        self.namespace.module.is_none()
    }

    fn error(&self, kind: ExceptionType, node: impl Ranged, message: impl Into<String>) -> Box<Diagnostic> {
        Diagnostic::new(kind, message).at(span(&self.file, node), "")
    }

    fn syntax_error(&self, node: impl Ranged, message: impl Into<String>) -> Box<Diagnostic> {
        self.error(ExceptionType::SyntaxError, node, message)
    }

    /// Compiles one node, so that its instructions point at its source text.
    fn at<T>(&mut self, node: impl Ranged, compile: impl FnOnce(&mut Self) -> Compiled<T>) -> Compiled<T> {
        if self.depth == Self::MAX_DEPTH || self.current.is_full() {
            let error = self.syntax_error(node, "this code is too large, or nested too deeply");
            return Err(error.help("split it up, or use a loop".to_owned()));
        }
        self.depth += 1;
        let outer = std::mem::replace(&mut self.current.span, node.range());
        let compiled = compile(self);
        self.current.span = outer;
        self.depth -= 1;
        compiled
    }

    fn text_constant(&mut self, text: &str) -> Value {
        let value = self.linker.heap.str(text);
        self.linker.heap.share(value, 0)
    }
}

fn span(file: &Arc<SourceFile>, node: impl Ranged) -> Span {
    Span { file: file.clone(), bytes: node.range().into() }
}

fn module_value(module: usize) -> Value {
    Value::immediate(Kind::Module, module as u64)
}
