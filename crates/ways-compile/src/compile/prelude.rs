//! Compiles as much of the prelude as a program needs: a module's files once it is imported, and the late ones apart.

use std::sync::Arc;
use ways_runtime::ops::Sums;

use hashbrown::HashMap;
use ruff_python_ast::Stmt;
use ways_runtime::objects::FUNCTION_CODE;
use ways_runtime::{Heap, Value, prelude};

use super::{Compiled, Compiler, Importer, Linker, function, parse};
use crate::bytecode::late::{Late, ROOM};
use crate::bytecode::{Code, CodeId, Module, Program};
use crate::{SourceFile, library};

/// The interpreter itself calls functions of these.
const ALWAYS: [&str; 2] = ["", "ways"];

impl<'a> Linker<'a> {
    fn around(mut program: Program, heap: &'a mut Heap, importer: Importer<'a>) -> Linker<'a> {
        program.modules = library::module_names().map(Module::Library).collect();
        Linker { program, heap, importer, attributes: HashMap::new(), fixed_globals: HashMap::new() }
    }

    /// One that has the builtins and the vocabulary. The heap must be new.
    pub(super) fn new(heap: &'a mut Heap, importer: Importer<'a>) -> Compiled<Linker<'a>> {
        heap.set_shared_words(0, &[Value::ZERO; ROOM]);
        let mut linker = Linker::around(
            Program { compensates_sums: heap.usage.sums == Sums::Compensated, ..Program::default() },
            heap,
            importer,
        );
        linker.compile_prelude(&ALWAYS)?;
        Ok(linker)
    }

    /// Compiles these modules' files, unless that has been done. Their functions are constants, so that there is no top
    /// level to run.
    pub(super) fn compile_prelude(&mut self, modules: &[&str]) -> Compiled {
        let is_compiled = |module: &str| self.program.prelude.values().any(|&(owner, _)| owner == module);
        let wanted =
            prelude::FILES.iter().filter(|(module, _)| modules.contains(module) && !is_compiled(module));
        let mut files = Vec::new();
        for &(module, source) in Vec::from_iter(wanted) {
            let file = Arc::new(SourceFile { name: format!("prelude/{module}"), text: source.to_owned() });
            let body = parse::parse(&file)?;
            for function in body.iter().filter_map(Stmt::as_function_def_stmt) {
                let code = self.reserve_code();
                let value = function::constant_function(self.heap, &file, function, code)?;
                self.program.prelude.insert(function.name.to_string(), (module, value));
            }
            files.push((file, body));
        }
        for (file, body) in files {
            let mut compiler = Compiler::new(self, file, None);
            compiler.bind_top_level(&body)?;
            for function in body.iter().filter_map(Stmt::as_function_def_stmt) {
                let (_, value) = compiler.linker.program.prelude[function.name.as_str()];
                let code = compiler.linker.heap.field(value, FUNCTION_CODE).as_size() as CodeId;
                compiler.compile_definition(function, code)?;
            }
        }
        Ok(())
    }
}

/// Compiles the late files into a blank of the program, whose lists are as long, and moves the new items over.
pub(crate) fn compile_late(program: &Program) -> Late {
    let blank = Program {
        codes: program.codes.iter().map(|_| Code::default()).collect(),
        attributes: program.attributes.iter().cloned().collect(),
        cells: program.cells.iter().map(|_| String::new()).collect(),
        prelude: program.prelude.clone(),
        ..Program::default()
    };
    let mut heap = Heap::default();
    let mut linker = Linker::around(blank, &mut heap, &|_| Ok(None));
    if let Err(error) = linker.compile_prelude(&[prelude::LATE]) {
        panic!("the prelude does not compile: {}", error.message);
    }
    let Program { codes, attributes, cells, prelude: functions, .. } = linker.program;
    program.codes.extend_from(codes);
    program.attributes.extend_from(attributes);
    program.cells.extend_from(cells);
    assert!(heap.shared_words().len() <= ROOM, "the late part of the prelude needs more `ROOM`");
    Late { functions, constants: heap.shared_words().to_vec() }
}
