//! The third execution layer: Cranelift turns IR functions into machine code.
//!
//! Invariants, on which the `unsafe` here rests:
//! - Lowering keeps every index within its array: values stay within their types, and a move is
//!   judged before it is played. The interpreter runs the same IR with bounds checks.
//! - The state and the scratch memory are as long as the program asks. [`Compiled::run`] checks.
//! - A kernel that is built for more instructions is called only where those are detected.
//! - The code holds the address of the program's tables, and is only run on that program.
#![allow(unsafe_code)]

mod translate;

use cranelift_codegen::isa::OwnedTargetIsa;
use cranelift_codegen::settings::{self, Configurable};
use cranelift_jit::{JITBuilder, JITModule};
use cranelift_module::Module;
use rustc_hash::FxHashMap;

use crate::ir::kernels::Kernel;
use crate::ir::memory::{Context, Fault};
use crate::ir::{FunctionId, Inst};
use crate::lower::program::Program;

/// The context, the state, the scratch memory, the frame and two arguments.
type Entry = unsafe extern "C" fn(*mut Context, *mut u64, *mut u64, u64, u64, u64) -> u64;

/// One function and all that it calls, as machine code.
pub struct Compiled {
    /// Owns the memory that `entry` points into.
    module: Option<JITModule>,
    entry: Entry,
    tables: usize,
    state_words: usize,
    scratch_words: usize,
}

// SAFETY: the module is not touched between compiling and dropping, and the code is read-only.
unsafe impl Sync for Compiled {}

fn host() -> Option<OwnedTargetIsa> {
    static HOST: std::sync::OnceLock<Option<OwnedTargetIsa>> = std::sync::OnceLock::new();
    let detect = || {
        let mut flags = settings::builder();
        let verifies = if cfg!(debug_assertions) { "true" } else { "false" };
        for (name, value) in [("opt_level", "speed"), ("enable_verifier", verifies), ("unwind_info", "false")] {
            flags.set(name, value).ok()?;
        }
        let isa = cranelift_native::builder_with_options(!cfg!(feature = "portable"))
            .ok()?
            .finish(settings::Flags::new(flags))
            .ok()?;
        (cfg!(target_endian = "little") && isa.pointer_bits() == 64).then_some(isa)
    };
    HOST.get_or_init(detect).clone()
}

/// The fastest build of `kernel` that this processor can run.
fn address_of(kernel: &Kernel) -> usize {
    #[cfg(target_arch = "x86_64")]
    {
        use std::arch::is_x86_feature_detected as has;
        if !cfg!(feature = "portable")
            && has!("avx2")
            && has!("bmi1")
            && has!("bmi2")
            && has!("lzcnt")
            && has!("popcnt")
        {
            return kernel.run_with_extensions as usize;
        }
    }
    kernel.run as usize
}

impl Compiled {
    /// Nothing, on a processor or a system where code cannot be generated.
    pub fn new(program: &Program, root: FunctionId) -> Option<Compiled> {
        let mut module = JITModule::new(JITBuilder::with_isa(host()?, cranelift_module::default_libcall_names()));
        let Some(address) = define(&mut module, program, root) else {
            // SAFETY: none of its code has been handed out.
            unsafe { module.free_memory() };
            return None;
        };
        Some(Compiled {
            module: Some(module),
            // SAFETY: every function is declared with this signature, in the host's C convention.
            entry: unsafe { std::mem::transmute::<*const u8, Entry>(address) },
            tables: program.fixed.tables.as_ptr().addr(),
            state_words: program.state_words(),
            scratch_words: program.scratch_words,
        })
    }

    #[inline(always)]
    pub fn run(&self, context: &mut Context, [frame, first, second]: [u64; 3]) -> Result<u64, Fault> {
        let fits = context.state.len() >= self.state_words && context.work.scratch.len() >= self.scratch_words;
        assert!(
            fits && context.fixed.tables.as_ptr().addr() == self.tables,
            "compiled code is run on its own program's memory"
        );
        let (state, scratch) = (context.state.as_mut_ptr(), context.work.scratch.as_mut_ptr());
        // SAFETY: see the invariants of the module. No kernel resizes the state or the scratch memory.
        let result = unsafe { (self.entry)(context, state, scratch, frame, first, second) };
        match context.failed.checked_sub(1) {
            None => Ok(result),
            Some(check) => Err(Fault { check: check as u32, detail: context.detail }),
        }
    }
}

impl Drop for Compiled {
    fn drop(&mut self) {
        if let Some(module) = self.module.take() {
            // SAFETY: `entry` is the only pointer into it, and no call can be running.
            unsafe { module.free_memory() };
        }
    }
}

fn define(module: &mut JITModule, program: &Program, root: FunctionId) -> Option<*const u8> {
    let signature = translate::signature(module, 6);
    let (mut declared, mut waiting) = (FxHashMap::default(), vec![root]);
    while let Some(id) = waiting.pop() {
        if let std::collections::hash_map::Entry::Vacant(slot) = declared.entry(id) {
            slot.insert(module.declare_anonymous_function(&signature).ok()?);
            let insts = program.functions[id as usize].blocks.iter().flat_map(|block| &block.insts);
            waiting.extend(
                insts.filter_map(|inst| if let Inst::Call { function, .. } = inst { Some(*function) } else { None }),
            );
        }
    }
    let mut context = module.make_context();
    for (&id, &declaration) in &declared {
        context.func.signature = signature.clone();
        translate::function(
            module,
            &mut context.func,
            &program.functions[id as usize],
            &program.fixed.tables,
            &declared,
        );
        let defined = module.define_function(declaration, &mut context);
        debug_assert!(defined.is_ok(), "{defined:?}");
        defined.ok()?;
        module.clear_context(&mut context);
    }
    module.finalize_definitions().ok()?;
    Some(module.get_finalized_function(declared[&root]))
}
