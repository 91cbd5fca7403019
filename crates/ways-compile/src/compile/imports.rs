//! Imports. All are resolved while compiling, so a running puzzle never touches a file.

use crate::{Diagnostic, SourceFile};
use ruff_python_ast::{Alias, Stmt, StmtImport, StmtImportFrom};
use ruff_text_size::{Ranged, TextRange};
use ways_runtime::library::find;
use ways_runtime::prelude;
use ways_runtime::{ExceptionType, Value};

use super::bindings::Bindings;
use super::builder::Location;
use super::{Compiled, Compiler, module_value};
use crate::bytecode::{Module, Op};
use crate::{did_you_mean, library};

/// One name that an import binds.
struct Imported {
    name: String,
    source: Source,
    place: TextRange,
}

enum Source {
    /// The error, and whether it is a refusal.
    Missing(Box<Diagnostic>, bool),
    Library(Value),
    File(usize),
    /// A global of another file. `*` takes it only if it turns out to be bound.
    Global {
        module: usize,
        global: u32,
        is_optional: bool,
    },
}

impl Module {
    pub fn name(&self) -> &str {
        match self {
            Module::Library(name) => name,
            Module::File { name, .. } => name,
        }
    }
}

impl Compiler<'_, '_> {
    /// Works out what the file's globals are, and gives the files that its functions import.
    pub(super) fn bind_top_level(&mut self, body: &[Stmt]) -> Compiled<Vec<usize>> {
        let top = Bindings::of_body(body);
        let mut assigned = top.assigned.clone();
        let (mut inner_imports, mut functions) = (Vec::new(), top.functions.clone());
        while let Some(body) = functions.pop() {
            let inner = Bindings::of_body(body);
            let names = inner.names();
            let rebound = inner.globals.iter().filter(|name| names.contains(&name.as_str()));
            assigned.extend(rebound.map(|name| (name.as_str(), name.range())));
            inner_imports.extend(inner.imports);
            functions.extend(inner.functions);
        }
        if !self.is_prelude() {
            assigned.into_iter().try_for_each(|(name, place)| self.bind_global(name, None, place))?;
        }
        for import in top.imports {
            for Imported { name, source, place } in self.imported(import)? {
                let value = match source {
                    Source::Library(value) => Some(value),
                    Source::Global { global, .. } => self.linker.fixed_globals.get(&global).copied(),
                    Source::File(_) | Source::Missing(..) => None,
                };
                self.bind_global(&name, value, place)?;
            }
        }
        if let Some(Module::File { globals, .. }) =
            self.namespace.module.map(|it| &self.linker.program.modules[it])
        {
            let fixed =
                self.namespace.bound.iter().filter_map(|(name, &value)| Some((*globals.get(name)?, value?)));
            self.linker.fixed_globals.extend(fixed);
        }
        let mut files = Vec::new();
        for import in inner_imports {
            files.extend(self.imported(import)?.into_iter().filter_map(|imported| match imported.source {
                Source::File(module) | Source::Global { module, .. } => Some(module),
                Source::Library(_) | Source::Missing(..) => None,
            }));
        }
        Ok(files)
    }

    fn bind_global(&mut self, name: &str, value: Option<Value>, place: TextRange) -> Compiled {
        let known = self.namespace.bound.entry_ref(name).or_insert(value);
        *known = known.filter(|&known| Some(known) == value);
        if !self.is_prelude() {
            let global = self.global(name)?;
            self.linker.program.globals[global as usize].bound_at.get_or_insert(place.into());
        }
        Ok(())
    }

    pub(super) fn import(&mut self, import: &Stmt) -> Compiled {
        for Imported { name, source, place } in self.imported(import)? {
            let top = self.current.top;
            self.at(place, |compiler| match source {
                Source::Missing(error, is_refusal) => {
                    compiler.fail_when_reached(&error, is_refusal).map(drop)
                }
                Source::Library(value) => {
                    compiler.store(&name, Location::Constant(value))?;
                    compiler.current.imported.insert(name, value);
                    Ok(())
                }
                Source::File(module) => {
                    compiler.run_module(module);
                    compiler.store(&name, Location::Constant(module_value(module)))
                }
                Source::Global { module, global, is_optional } => {
                    compiler.run_module(module);
                    if is_optional {
                        let to = compiler.global(&name)?;
                        compiler.current.emit(Op::CopyGlobal { from: global, to });
                        return Ok(());
                    }
                    let value = compiler.current.emit_to(top, None, |dst| Op::LoadGlobal { dst, global });
                    compiler.store(&name, value)
                }
            })?;
            self.current.top = top;
        }
        Ok(())
    }

    pub(super) fn run_module(&mut self, module: usize) {
        let top = self.current.top;
        self.current.emit_to(top, None, |dst| Op::Import { dst, module: module as u32 });
        self.current.top = top;
    }

    fn imported(&mut self, import: &Stmt) -> Compiled<Vec<Imported>> {
        match import {
            Stmt::Import(StmtImport { names, .. }) => {
                names.iter().map(|alias| self.imported_module(alias)).collect()
            }
            Stmt::ImportFrom(import) => self.imported_names(import),
            _ => Ok(Vec::new()),
        }
    }

    fn imported_module(&mut self, alias: &Alias) -> Compiled<Imported> {
        let mut module = self.module_named(&alias.name, alias.range())?;
        let mut name = alias.asname.as_ref().unwrap_or(&alias.name).as_str();
        if let Some((package, _)) = name.split_once('.') {
            (name, module) = (package, module.and(self.module_named(package, alias.range())?));
        }
        let source = match module.map(|module| (module, &self.linker.program.modules[module])) {
            Some((module, Module::Library(_))) => Source::Library(module_value(module)),
            Some((module, Module::File { .. })) => Source::File(module),
            None => Source::Missing(self.refusal_of_module(&alias.name, alias.range()), true),
        };
        Ok(Imported { name: name.to_owned(), source, place: alias.range() })
    }

    fn imported_names(&mut self, import: &StmtImportFrom) -> Compiled<Vec<Imported>> {
        let refused = |error: Box<Diagnostic>| {
            let name = |alias: &Alias| alias.asname.as_ref().unwrap_or(&alias.name).to_string();
            let source = || Source::Missing(error.clone(), true);
            Ok(import
                .names
                .iter()
                .map(|it| Imported { name: name(it), source: source(), place: it.range() })
                .collect())
        };
        let Some(from) = import.module.as_ref().filter(|_| import.level == 0) else {
            return refused(self.refusal(
                import,
                "a relative import",
                "import a file of the same folder by its plain name",
            ));
        };
        let mut found = Vec::new();
        if (self.is_prelude() || self.is_library) && from.as_str() == "_native" {
            return Ok(found);
        }
        let Some(module) = self.module_named(from, from.range())? else {
            return refused(self.refusal_of_module(from, from.range()));
        };
        for alias in &import.names {
            let is_star = alias.name.as_str() == "*";
            self.linker.program.names_decide |= alias.name.as_str() == "decide";
            let offered = || self.offered_names(module);
            for name in if is_star { offered() } else { vec![alias.name.to_string()] } {
                let source =
                    self.member(module, &name, is_star).unwrap_or_else(|| self.missing(module, &name, alias));
                if is_star && self.gives_way(&name, &source, alias.range()) {
                    continue;
                }
                let name = alias.asname.as_ref().map_or(name, |name| name.to_string());
                found.push(Imported { name, source, place: alias.range() });
            }
        }
        Ok(found)
    }

    fn missing(&self, module: usize, name: &str, alias: &Alias) -> Source {
        let (from, offered) = (&self.linker.program.modules[module], self.offered_names(module));
        let instead = ways_runtime::library::instead_of(from.name(), name);
        let is_refusal = instead.is_some() || matches!(from, Module::File { file: None, .. });
        let help = did_you_mean(name, &offered).filter(|_| !is_refusal).or(instead.map(str::to_owned));
        let message = format!("cannot import name '{name}' from '{}'", from.name());
        let error = self.error(ExceptionType::ImportError, alias, message);
        Source::Missing(
            error.help(help.unwrap_or_else(|| format!("a puzzle can use {}", offered.join(", ")))),
            is_refusal,
        )
    }

    /// Whether `import *` leaves a word out, since the file has given the name a meaning of its own further up.
    fn gives_way(&self, name: &str, source: &Source, place: TextRange) -> bool {
        let (linker, program) = (&self.linker, &self.linker.program);
        let is_the_word = match *source {
            Source::Global { global, .. } => linker.fixed_globals.get(&global).is_some_and(|&value| {
                Some(value) == find("ways", name) || program.prelude.get(name).is_some_and(|it| it.1 == value)
            }),
            _ => true,
        };
        let bound_at = || match &program.modules[self.namespace.module?] {
            Module::File { globals, .. } => program.globals[*globals.get(name)? as usize].bound_at.clone(),
            Module::Library(_) => None,
        };
        library::GRID_WORDS.contains(&name)
            && is_the_word
            && bound_at().is_some_and(|at| at.start < place.start().into())
    }

    fn offered_names(&self, module: usize) -> Vec<String> {
        let program = &self.linker.program;
        match &program.modules[module] {
            Module::Library(name) => {
                library::member_names(program, name).into_iter().map(str::to_owned).collect()
            }
            Module::File { file, .. } => {
                // What one of the library's files imports is its own affair.
                let is_offered = |number| file.is_some() || !self.linker.fixed_globals.contains_key(&number);
                let all = (0..)
                    .zip(&program.globals)
                    .filter(|&(number, _)| is_offered(number))
                    .map(|(_, global)| global);
                let own = all.filter(|global| global.module == module && global.bound_at.is_some());
                own.map(|global| global.name.clone()).filter(|name| !name.starts_with('_')).collect()
            }
        }
    }

    fn member(&mut self, module: usize, name: &str, is_optional: bool) -> Option<Source> {
        let program = &self.linker.program;
        let Module::File { globals, .. } = &program.modules[module] else {
            let private = find(program.modules[module].name(), name).filter(|_| self.is_prelude());
            return private.or_else(|| self.library_member(module, name)).map(Source::Library);
        };
        let global =
            *globals.get(name).filter(|&&global| program.globals[global as usize].bound_at.is_some())?;
        Some(Source::Global { module, global, is_optional })
    }

    pub(super) fn library_member(&mut self, module: usize, name: &str) -> Option<Value> {
        let Module::Library(module) = self.linker.program.modules[module] else { return None };
        let value = library::member(&self.linker.program, self.linker.heap, module, name)?;
        Some(self.linker.heap.share(value, 0))
    }

    /// Finds a module, and compiles it if it is a file that is new.
    fn module_named(&mut self, name: &str, place: TextRange) -> Compiled<Option<usize>> {
        let known = self.linker.program.modules.iter().rposition(|module| module.name() == name);
        let is_library =
            known.is_some_and(|module| matches!(self.linker.program.modules[module], Module::Library(_)));
        let may_be_file = known.is_none() || is_library && library::HIDDEN_BY_FILES.contains(&name);
        if may_be_file && !name.contains('.') && !self.is_library && !self.is_prelude() {
            let file = (self.linker.importer)(name)
                .map_err(|why| self.error(ExceptionType::ImportError, place, why))?;
            if let Some(file) = file {
                return self.linker.compile_file(file, name, false).map(Some);
            }
        }
        match prelude::MODULES.iter().find(|module| module.0 == name) {
            Some((_, text)) if known.is_none() => {
                self.linker.compile_file(SourceFile::new(name, text), name, true).map(Some)
            }
            _ if is_library && !self.is_prelude() => self.linker.compile_prelude(&[name]).map(|()| known),
            _ => Ok(known),
        }
    }
}
