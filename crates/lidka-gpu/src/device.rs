//! A graphics device, and the few things that are asked of it. Every failure of wgpu's comes back
//! from here as an error, where by default it would be a panic.

use std::collections::HashMap;
use std::fmt::Display;
use std::sync::{Arc, Mutex, OnceLock, PoisonError, mpsc};

use lidka::RunError;
use pollster::block_on;
use wgpu::{Buffer, BufferUsages, CommandBuffer, CommandEncoder, ComputePipeline, DeviceType};

/// Compiled shaders are kept for the next board, up to this many.
const MOST_PIPELINES: usize = 64;

/// The kinds of adapter that are real hardware, best first.
const HARDWARE: [DeviceType; 3] =
    [DeviceType::DiscreteGpu, DeviceType::IntegratedGpu, DeviceType::VirtualGpu];

pub struct Adapter {
    adapter: wgpu::Adapter,
    pub owner: Owner,
}

/// The process that started the graphics driver. A forked child has its handles but not its
/// threads, and would wait on them for ever.
#[derive(Clone, Copy)]
pub struct Owner(pub u32);

impl Owner {
    pub fn check(self) -> Result<(), RunError> {
        let reason = "a forked process cannot use its parent's graphics card; spawn one instead";
        if self.0 == std::process::id() { Ok(()) } else { Err(RunError::Gpu(reason.into())) }
    }
}

impl Adapter {
    pub fn best(backends: wgpu::Backends) -> Option<Self> {
        let instance = wgpu::Instance::new(wgpu::InstanceDescriptor {
            backends,
            flags: wgpu::InstanceFlags::empty().with_env(),
            // Past its budget, a driver would rather page to main memory than refuse.
            memory_budget_thresholds: wgpu::MemoryBudgetThresholds {
                for_resource_creation: Some(95),
                for_device_loss: None,
            },
            ..wgpu::InstanceDescriptor::new_without_display_handle()
        });
        let adapters = block_on(instance.enumerate_adapters(backends)).into_iter();
        adapters
            .map(|adapter| Self { adapter, owner: Owner(std::process::id()) })
            .min_by_key(Self::rank)
    }

    pub fn is_hardware(&self) -> bool {
        self.rank() < HARDWARE.len()
    }

    fn rank(&self) -> usize {
        let kind = self.adapter.get_info().device_type;
        HARDWARE.iter().take_while(|&&better| better != kind).count()
    }
}

/// What the device says of itself.
#[derive(Clone, Debug)]
pub struct Abilities {
    pub name: String,
    pub kind: DeviceType,
    /// Zero if it has no subgroups.
    pub widest_subgroup: u32,
    pub binding_bytes: u64,
    /// The most workgroups along one dimension of a dispatch.
    pub workgroups_in_a_line: u32,
}

pub struct Device {
    pub abilities: Abilities,
    pub device: wgpu::Device,
    pub queue: wgpu::Queue,
    owner: Owner,
    /// The first thing that went wrong. Nothing that the device did after it can be trusted.
    failure: Arc<OnceLock<String>>,
    pipelines: Mutex<HashMap<String, ComputePipeline>>,
}

/// A shader with its buffers, ready to run any number of times.
#[derive(Clone)]
pub struct Dispatch {
    pipeline: ComputePipeline,
    bindings: wgpu::BindGroup,
    workgroups: [u32; 2],
}

impl Device {
    pub fn open(&Adapter { ref adapter, owner }: &Adapter) -> Result<Self, RunError> {
        let (info, limits) = (adapter.get_info(), adapter.limits());
        let subgroups = adapter.features() & wgpu::Features::SUBGROUP;
        let (device, queue) = block_on(adapter.request_device(&wgpu::DeviceDescriptor {
            required_features: subgroups,
            required_limits: limits.clone(),
            ..Default::default()
        }))
        .map_err(|error| RunError::Gpu(format!("{} cannot be opened: {error}", info.name)))?;

        let failure = Arc::new(OnceLock::new());
        let (on_error, on_loss) = (Arc::clone(&failure), Arc::clone(&failure));
        device.on_uncaptured_error(Arc::new(move |error| {
            on_error.get_or_init(|| format!("failed: {error}"));
        }));
        device.set_device_lost_callback(move |_, _| {
            on_loss.get_or_init(|| "was lost".into());
        });
        let abilities = Abilities {
            name: info.name,
            kind: info.device_type,
            widest_subgroup: if subgroups.is_empty() { 0 } else { info.subgroup_max_size },
            binding_bytes: limits.max_storage_buffer_binding_size.min(limits.max_buffer_size),
            workgroups_in_a_line: limits.max_compute_workgroups_per_dimension,
        };
        Ok(Self { abilities, device, queue, owner, failure, pipelines: Mutex::default() })
    }

    pub fn check(&self) -> Result<(), RunError> {
        self.owner.check()?;
        self.failure.get().map_or(Ok(()), |failure| Err(self.error(failure)))
    }

    /// An error that reads "the device" and then `predicate`.
    pub fn error(&self, predicate: impl Display) -> RunError {
        RunError::Gpu(format!("{} {predicate}", self.abilities.name))
    }

    fn fail(&self, cause: impl Display) -> RunError {
        self.error(self.failure.get_or_init(|| format!("failed: {cause}")))
    }

    /// A buffer of zeros, or `None` if there is no room. The device is none the worse for that.
    pub fn buffer(&self, size: u64, usage: BufferUsages) -> Option<Buffer> {
        let scope = self.device.push_error_scope(wgpu::ErrorFilter::OutOfMemory);
        let buffer = self.unchecked_buffer(size, usage);
        block_on(scope.pop()).is_none().then_some(buffer)
    }

    fn unchecked_buffer(&self, size: u64, usage: BufferUsages) -> Buffer {
        let description =
            wgpu::BufferDescriptor { label: None, size, usage, mapped_at_creation: false };
        self.device.create_buffer(&description)
    }

    /// Compiles a shader that has one entry point, with every access to memory checked.
    pub fn pipeline(&self, source: String) -> ComputePipeline {
        self.compiled(source, |description| self.device.create_shader_module(description))
    }

    /// The same without checks on indices or loops, which would cost the hot loop its speed.
    ///
    /// # Safety
    /// With the buffers that it is given, the shader must stay in bounds and must end.
    #[allow(unsafe_code)]
    pub unsafe fn unchecked_pipeline(&self, source: String) -> ComputePipeline {
        let checks = wgpu::ShaderRuntimeChecks::unchecked();
        // SAFETY: the caller's promise is the one that wgpu asks for.
        self.compiled(source, |shader| unsafe {
            self.device.create_shader_module_trusted(shader, checks)
        })
    }

    fn compiled(
        &self,
        source: String,
        parse: impl FnOnce(wgpu::ShaderModuleDescriptor<'_>) -> wgpu::ShaderModule,
    ) -> ComputePipeline {
        let mut pipelines = self.pipelines.lock().unwrap_or_else(PoisonError::into_inner);
        if pipelines.len() >= MOST_PIPELINES {
            pipelines.clear();
        }
        let compile = |source: &String| {
            let source = wgpu::ShaderSource::Wgsl(source.into());
            self.device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
                label: None,
                layout: None,
                module: &parse(wgpu::ShaderModuleDescriptor { label: None, source }),
                entry_point: None,
                compilation_options: Default::default(),
                cache: None,
            })
        };
        pipelines.entry(source).or_insert_with_key(compile).clone()
    }

    /// Binds `parameters` as the shader's uniform, a struct of `vec2u`, and then `buffers` in order.
    pub fn dispatch(
        &self,
        pipeline: &ComputePipeline,
        parameters: &[[u32; 2]],
        buffers: &[&Buffer],
        workgroups: [u32; 2],
    ) -> Dispatch {
        let size = size_of_val(parameters).next_multiple_of(16) as u64;
        let uniform = self.unchecked_buffer(size, BufferUsages::UNIFORM | BufferUsages::COPY_DST);
        self.queue.write_buffer(&uniform, 0, bytemuck::cast_slice(parameters));
        let entries: Vec<_> = ([&uniform].iter().chain(buffers).zip(0..))
            .map(|(buffer, binding)| wgpu::BindGroupEntry {
                binding,
                resource: buffer.as_entire_binding(),
            })
            .collect();
        let bindings = self.device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: None,
            layout: &pipeline.get_bind_group_layout(0),
            entries: &entries,
        });
        Dispatch { pipeline: pipeline.clone(), bindings, workgroups }
    }

    /// Records dispatches, each of which sees what those before it wrote.
    pub fn record(&self, dispatches: &[Dispatch]) -> CommandEncoder {
        let mut encoder = self.device.create_command_encoder(&Default::default());
        let mut pass = encoder.begin_compute_pass(&Default::default());
        for Dispatch { pipeline, bindings, workgroups: [across, down] } in dispatches {
            pass.set_pipeline(pipeline);
            pass.set_bind_group(0, bindings, &[]);
            pass.dispatch_workgroups(*across, *down, 1);
        }
        drop(pass);
        encoder
    }

    pub fn submit(&self, commands: CommandBuffer) {
        self.queue.submit([commands]);
    }

    /// Waits for all that has been submitted.
    pub fn wait(&self) -> Result<(), RunError> {
        // The outer `Device::poll` panics when the device is lost during the wait.
        let core = self.device.as_core().expect("every native backend goes through wgpu-core");
        core.poll(wgpu::wgt::PollType::wait_indefinitely()).map_err(|error| self.fail(error))?;
        self.check()
    }

    /// Waits for all that has been submitted, and then looks at the start of a mappable buffer.
    pub fn inspect<T>(
        &self,
        buffer: &Buffer,
        bytes: u64,
        look: impl FnOnce(&[u8]) -> T,
    ) -> Result<T, RunError> {
        let (sender, receiver) = mpsc::channel();
        buffer.map_async(wgpu::MapMode::Read, ..bytes, move |outcome| _ = sender.send(outcome));
        self.wait()?;
        let mapped = receiver.recv().map_err(|error| self.fail(error))?;
        mapped.map_err(|error| self.fail(error))?;
        let result = look(&buffer.get_mapped_range(..bytes).map_err(|error| self.fail(error))?);
        buffer.unmap();
        Ok(result)
    }
}
