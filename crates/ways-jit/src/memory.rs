//! Turns a function of Cranelift's into machine code, in memory of its own.

use std::sync::{LazyLock, Mutex};

use cranelift_codegen::ir::Function;
use cranelift_codegen::isa::{OwnedTargetIsa, TargetFrontendConfig};
use cranelift_codegen::settings::{self, Configurable};
use cranelift_jit::{JITBuilder, JITModule};
use cranelift_module::{Module, default_libcall_names};

static TARGET: LazyLock<Option<OwnedTargetIsa>> = LazyLock::new(|| {
    let mut flags = settings::builder();
    for (name, value) in
        [("opt_level", "speed"), ("enable_verifier", "false"), ("unwind_info", "false"), ("is_pic", "false")]
    {
        flags.set(name, value).ok()?;
    }
    cranelift_native::builder().ok()?.finish(settings::Flags::new(flags)).ok()
});

pub(crate) struct MachineCode {
    pub address: usize,
    /// Only there to be freed, by whichever thread is last.
    module: Mutex<Option<JITModule>>,
}

impl MachineCode {
    pub fn new(build: impl FnOnce(&mut Function, TargetFrontendConfig)) -> Option<MachineCode> {
        let mut module = JITModule::new(JITBuilder::with_isa(TARGET.clone()?, default_libcall_names()));
        let mut unit = module.make_context();
        build(&mut unit.func, module.target_config());
        let id = module.declare_anonymous_function(&unit.func.signature).ok()?;
        module.define_function(id, &mut unit).ok()?;
        module.finalize_definitions().ok()?;
        Some(MachineCode {
            address: module.get_finalized_function(id) as usize,
            module: Mutex::new(Some(module)),
        })
    }
}

impl Drop for MachineCode {
    fn drop(&mut self) {
        if let Some(module) = self.module.get_mut().ok().and_then(Option::take) {
            // SAFETY: the code runs only while this is borrowed.
            unsafe { module.free_memory() }
        }
    }
}
