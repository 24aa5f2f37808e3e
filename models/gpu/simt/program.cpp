#include "models/gpu/simt/program.h"

#include <algorithm>

#include "base/error.h"
#include "models/gpu/simt/passes.h"

namespace rc1000::simt {
namespace {

constexpr std::uint32_t kAccessWork = 4;
constexpr std::uint32_t kGlobalAccessWork = 32;

bool may_access(const Operation& operation, Space space) {
  return operation.accesses_memory() &&
         (operation.step.space == space || operation.step.space == Space::kGeneric);
}

// Finds the properties that let the checks and the executor skip work.
void classify_accesses(Kernel& kernel) {
  for (Block& block : kernel.blocks) {
    for (const Operation& operation : block.operations) {
      const Step& step = operation.step;
      block.work += may_access(operation, Space::kGlobal) ? kGlobalAccessWork
                    : operation.accesses_memory()         ? kAccessWork
                                                          : 1;
      if (may_access(operation, Space::kShared)) {
        kernel.shared_granule =
            std::min<std::uint32_t>(kernel.shared_granule, step.bytes / step.elements);
        block.precedes_shared_store |= operation.role != Role::kLoad;
      }
      kernel.prints |= operation.role == Role::kPrint;
      kernel.communicates |=
          kernel.prints || (may_access(operation, Space::kGlobal) &&
                            (step.is_volatile || operation.role == Role::kAtomic));
    }
  }
  for (bool changed = true; changed;) {
    changed = false;
    for (auto block = kernel.blocks.rbegin(); block != kernel.blocks.rend(); ++block) {
      if (block->precedes_shared_store || block->end == Block::End::kBarrier) continue;
      for (const BlockId successor : block->successors())
        block->precedes_shared_store |= kernel.blocks[successor].precedes_shared_store;
      changed |= block->precedes_shared_store;
    }
  }
}

Kernel build_kernel(const ptx::Module& module, const ptx::Function& entry,
                    const ptx::Annotations& annotations) {
  Kernel kernel = decode(module, entry);
  order_blocks(kernel);
  simplify(kernel);
  allocate_rows(kernel);
  classify_accesses(kernel);

  const auto note = annotations.kernels.find(kernel.name);
  if (note != annotations.kernels.end() &&
      note->second.arguments.size() == kernel.parameters.size()) {
    kernel.required_group_size = note->second.required_group_size;
    for (std::size_t i = 0; i < kernel.parameters.size(); ++i)
      kernel.parameters[i].note = note->second.arguments[i];
  }
  for (const Parameter& parameter : kernel.parameters) {
    const auto& [name, type, qualifiers] = parameter.note;
    if (type != "sampler_t" && !(type.starts_with("image") && type.ends_with("_t"))) continue;
    throw Error(RC1000_E_UNSUPPORTED,
                "kernel {}: error: `{}` has the type {}, and images and samplers are not supported",
                kernel.name, name, type);
  }
  return kernel;
}

}  // namespace

std::vector<BlockId> Block::successors() const {
  if (end == End::kBranch) return {next, taken};
  if (end == End::kJump || end == End::kBarrier) return {next};
  return {};
}

std::string Kernel::site_of(const Location& location) const {
  const auto file = files.find(location.file);
  if (file == files.end() || location.line == 0) return "kernel " + name;
  return fmt::format("{}:{}", file->second, location.line);
}

Program::Program(std::string text) : ptx(std::move(text)), annotations(ptx::Annotations::in(ptx)) {
  const ptx::Module module = ptx::parse(ptx);
  for (const ptx::Function* entry : module.kernels())
    kernels.push_back(build_kernel(module, *entry, annotations));
}

std::size_t Program::find(std::string_view name) const {
  return std::ranges::find(kernels, name, &Kernel::name) - kernels.begin();
}

}  // namespace rc1000::simt
