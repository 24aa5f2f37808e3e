// Translates PTX instructions into operations, and inlines every call.
#include <algorithm>
#include <utility>

#include "base/error.h"
#include "base/text.h"
#include "models/gpu/simt/arithmetic.h"
#include "models/gpu/simt/memory_instructions.h"
#include "models/gpu/simt/passes.h"
#include "models/gpu/simt/print.h"
#include "models/gpu/simt/symbols.h"

namespace rc1000::simt {
namespace {

using ptx::Instruction;
using ptx::Operand;
using Words = std::vector<std::string_view>;

constexpr std::size_t kMaxInstructions = 1'000'000;
constexpr std::size_t kMaxRegisters = 4'000'000;
constexpr std::size_t kMaxCallDepth = 64;
constexpr ValueId kNoValue = ~ValueId{0};

template <typename... Args>
Error unsupported(fmt::format_string<Args...> format, Args&&... args) {
  return Error(RC1000_E_UNSUPPORTED, format, std::forward<Args>(args)...);
}

// The compiler's prelude reads the global offset and the dimensions from %envreg0 to %envreg3.
std::optional<unsigned> special_named(const std::string& name) {
  constexpr std::string_view kNames[] = {"%tid.x",   "%tid.y",    "%tid.z",    "%ctaid.x",
                                         "%ctaid.y", "%ctaid.z",  "%ntid.x",   "%ntid.y",
                                         "%ntid.z",  "%nctaid.x", "%nctaid.y", "%nctaid.z",
                                         "%envreg0", "%envreg1",  "%envreg2",  "%envreg3"};
  const auto* found = std::ranges::find(kNames, name);
  return found != std::end(kNames) ? std::optional<unsigned>(found - kNames) : std::nullopt;
}

// What the modifiers of a load, a store or an atomic instruction say.
struct AccessForm {
  explicit AccessForm(const Words& words) : type(words.back()), bytes(ptx::bytes_of_type(type)) {
    for (std::size_t i = 1; i + 1 < words.size(); ++i) {
      if (const auto space = ptx::space_named(words[i])) {
        step.space = *space;
      } else if (words[i] == "volatile") {
        step.is_volatile = true;
      } else if (words[i] == "v2" || words[i] == "v4") {
        step.elements = words[i][1] - '0';
      } else {
        operation += words[i];
      }
    }
    step.bytes = bytes * step.elements;
  }

  Step step;
  std::string_view type;
  unsigned bytes;         // of an element
  std::string operation;  // of an atomic instruction
};

class Decoder {
 public:
  Decoder(const ptx::Module& module, const ptx::Function& entry)
      : module_(module), kernel_{.name = entry.name, .files = module.files} {}

  Kernel decode(const ptx::Function& entry) {
    try {
      symbols_.emplace(module_, entry, kernel_);
      std::vector<Address> parameters;
      parameters.reserve(entry.parameters);
      for (std::size_t i = 0; i < entry.parameters; ++i)
        parameters.push_back(symbols_->of_parameter(i));
      current_ = new_block();
      inline_function(entry, std::move(parameters));
      end_block(Block::End::kExit, 0);
    } catch (const Error& error) {
      throw unsupported("{}: error: {}", kernel_.site_of(location_), error.what());
    }
    return std::move(kernel_);
  }

 private:
  // One inlined copy of a function.
  struct Frame {
    const ptx::Function& function;
    std::vector<Address> arguments;  // the results, then the parameters
    std::vector<ValueId> registers;
    std::map<std::size_t, BlockId> labelled;  // by the index of the instruction
    BlockId after = 0;
  };

  // ---- Control flow

  BlockId new_block() {
    kernel_.blocks.emplace_back();
    return kernel_.blocks.size() - 1;
  }

  void end_block(Block::End end, BlockId next) {
    Block& block = kernel_.blocks[current_];
    block.end = end;
    block.next = next;
    block.location = location_;
  }

  void continue_in(BlockId next, Block::End end = Block::End::kJump) {
    end_block(end, next);
    current_ = next;
  }

  // The instructions that follow are unreachable unless they have a label.
  void leave_block(Block::End end, BlockId next = 0) {
    end_block(end, next);
    current_ = new_block();
  }

  void inline_function(const ptx::Function& function, std::vector<Address> arguments) {
    if (std::ranges::any_of(frames_, [&](const Frame* f) { return &f->function == &function; }))
      throw unsupported("`{}` calls itself, and OpenCL has no recursion",
                        source_name(function.name));
    registers_ += function.registers.size() + function.labels.size();
    if (frames_.size() == kMaxCallDepth || registers_ > kMaxRegisters)
      throw unsupported("the kernel has too many nested calls");
    Frame frame{function, std::move(arguments), std::vector(function.registers.size(), kNoValue)};
    for (const auto& [name, index] : function.labels)
      frame.labelled.try_emplace(index, new_block());
    frame.after = new_block();
    frames_.push_back(&frame);
    for (std::size_t i = 0; i < function.body.size(); ++i) {
      if (const auto label = frame.labelled.find(i); label != frame.labelled.end())
        continue_in(label->second);
      decode_guarded(function.body[i]);
    }
    frames_.pop_back();
    end_block(Block::End::kTrap, 0);
    current_ = frame.after;
  }

  void decode_guarded(const Instruction& instruction) {
    if (++instructions_ > kMaxInstructions)
      throw unsupported("the kernel has more than {} instructions", kMaxInstructions);
    if (instruction.location.line != 0) location_ = instruction.location;
    if (!instruction.guard) return decode_instruction(instruction);

    BlockId skipped = new_block();
    BlockId guarded = new_block();
    end_block(Block::End::kBranch, instruction.is_guard_negated ? guarded : skipped);
    kernel_.blocks[current_].taken = instruction.is_guard_negated ? skipped : guarded;
    kernel_.blocks[current_].condition = register_at(*instruction.guard);
    current_ = guarded;
    decode_instruction(instruction);
    continue_in(skipped);
  }

  void decode_instruction(const Instruction& instruction) {
    const Words words = split_list(instruction.mnemonic, ".");
    const std::string_view name = words.front();
    const std::vector<Operand>& operands = instruction.operands;
    if (name == "bra" && operands.size() == 1) {
      const auto label = frame().function.labels.find(operands[0].name);
      if (label == frame().function.labels.end()) throw malformed(instruction);
      leave_block(Block::End::kJump, frame().labelled.at(label->second));
    } else if (name == "ret") {
      leave_block(Block::End::kJump, frame().after);
    } else if (name == "exit" || name == "trap") {
      leave_block(name == "exit" ? Block::End::kExit : Block::End::kTrap);
    } else if (instruction.mnemonic == "bar.sync" && operands.size() == 1) {
      continue_in(new_block());  // a barrier is a block of its own
      continue_in(new_block(), Block::End::kBarrier);
    } else if (name == "membar") {  // accesses take effect in order, so this only takes time
      emit({.step = {[](const Step&, Warp&) {}}, .role = Role::kFence, .cost = {Unit::kControl}});
    } else if (name == "call") {
      decode_call(instruction);
    } else if (name == "ld" || name == "st" || name == "atom") {
      decode_access(instruction, words);
    } else if (name == "cvta") {  // all spaces share one set of addresses
      decode_arithmetic(instruction, "mov.b32");
    } else if (name == "mov" && operands.size() == 2 &&
               (operands[0].kind == Operand::Kind::kList ||
                operands[1].kind == Operand::Kind::kList)) {
      decode_packing(instruction, words.back());
    } else {
      decode_arithmetic(instruction, instruction.mnemonic);
    }
  }

  // call (results), name, (parameters)
  void decode_call(const Instruction& instruction) {
    std::string name;
    std::vector<Address> arguments;
    for (const Operand& operand : instruction.operands) {
      if (operand.kind == Operand::Kind::kName) name = operand.name;
      if (operand.kind == Operand::Kind::kRegister)
        throw unsupported("calls through a pointer are not supported");
      for (const Operand& item : operand.items) {
        if (item.kind != Operand::Kind::kVariable) throw malformed(instruction);
        arguments.push_back(address_of(item));
      }
    }
    if (const ptx::Function* callee = module_.function(name, frame().function.unit)) {
      if (arguments.size() != callee->results + callee->parameters) throw malformed(instruction);
      return inline_function(*callee, std::move(arguments));
    }
    if (name != "printf" && name != "vprintf")
      throw unsupported("the function `{}` is not defined, or is not supported", source_name(name));
    if (arguments.size() != 3) throw unsupported("printf() needs clang 19 or later");
    emit({.step = {execute_printf},
          .operands = {immediate(arguments[0]), immediate(arguments[1]), immediate(arguments[2])},
          .role = Role::kPrint,
          .cost = {Unit::kControl}});
  }

  // ---- Operands

  Frame& frame() const { return *frames_.back(); }

  static Error malformed(const Instruction& instruction) {
    return unsupported("the operands of `{}` are not valid", instruction.mnemonic);
  }

  ValueId new_value(const Value& value) {
    kernel_.values.push_back(value);
    return kernel_.values.size() - 1;
  }

  ValueId constant(const Value& value) {
    const auto [place, is_new] = constants_.try_emplace(
        {value.kind, value.is_wide, value.bytes, value.is_signed, value.bits},
        kernel_.values.size());
    if (is_new) new_value(value);
    return place->second;
  }

  ValueId immediate(std::uint64_t bits, bool is_wide = false) {
    return constant({.kind = Value::Kind::kImmediate,
                     .is_wide = is_wide,
                     .bits = is_wide ? bits : bits & UINT32_MAX});
  }

  ValueId register_at(std::uint32_t index) {
    ValueId& id = frame().registers[index];
    const unsigned bytes = frame().function.registers[index];
    if (id == kNoValue) id = new_value({.is_wide = bytes == 8, .is_predicate = bytes == 0});
    return id;
  }

  Address address_of(const Operand& operand) {
    const ptx::Function& function = frame().function;
    if (operand.kind == Operand::Kind::kVariable) {
      return operand.index < frame().arguments.size()
                 ? frame().arguments[operand.index]
                 : symbols_->of(function.variables[operand.index], &function);
    }
    const ptx::Variable* variable = module_.variable(operand.name, function.unit);
    if (variable == nullptr)
      throw unsupported("`{}` is not defined, or is not supported", source_name(operand.name));
    return symbols_->of(*variable, nullptr);
  }

  // A register may be wider than the instruction's type.
  ValueId read(const Operand& operand, bool is_wide) {
    if (operand.is_address || operand.kind == Operand::Kind::kList)
      throw unsupported("an instruction has an operand of the wrong kind");
    if (operand.kind == Operand::Kind::kNumber) return immediate(operand.value, is_wide);
    ValueId id = 0;
    if (operand.kind == Operand::Kind::kRegister) {
      id = register_at(operand.index);
    } else if (const auto special = special_named(operand.name)) {
      id = constant({.kind = Value::Kind::kSpecial, .bits = *special});
    } else {
      return immediate(address_of(operand) + operand.value, is_wide);
    }
    if (kernel_.values[id].is_wide == is_wide) return id;
    if (is_wide) throw unsupported("a register is narrower than its instruction's type");
    const ValueId narrowed = new_value({});
    emit_arithmetic("cvt.u32.u64", narrowed, {id});
    return narrowed;
  }

  // If the register is wider than the result, emit() extends the result after the operation.
  ValueId written(const Operand& operand, bool is_wide, bool is_signed = false) {
    if (operand.kind != Operand::Kind::kRegister || operand.is_address)
      throw unsupported("an instruction's result is not a register");
    const ValueId id = register_at(operand.index);
    if (kernel_.values[id].is_wide == is_wide) return id;
    if (is_wide) throw unsupported("a register is narrower than its instruction's type");
    const ValueId narrow = new_value({});
    extensions_.push_back(
        {.step = {find_arithmetic(is_signed ? "cvt.s64.s32" : "cvt.u64.u32")->run},
         .results = {id},
         .operands = {narrow}});
    return narrow;
  }

  // ---- Operations

  void emit(Operation operation) {
    extensions_.insert(extensions_.begin(), std::move(operation));
    for (Operation& each : extensions_) {
      each.step.location = location_;
      kernel_.blocks[current_].operations.push_back(std::move(each));
    }
    extensions_.clear();
  }

  static const Arithmetic& arithmetic_named(const std::string& mnemonic) {
    const Arithmetic* found = find_arithmetic(mnemonic);
    if (found == nullptr) throw unsupported("the PTX instruction `{}` is not supported", mnemonic);
    return *found;
  }

  void emit_arithmetic(const std::string& mnemonic, ValueId result, std::vector<ValueId> operands) {
    const Arithmetic& form = arithmetic_named(mnemonic);
    emit({{form.run}, {result}, std::move(operands), form.role, form.cost});
  }

  void decode_arithmetic(const Instruction& instruction, const std::string& mnemonic) {
    const Arithmetic& form = arithmetic_named(mnemonic);
    if (instruction.operands.size() != form.is_wide.size()) throw malformed(instruction);
    std::vector<ValueId> operands;
    for (std::size_t i = 1; i < form.is_wide.size(); ++i) {
      const Operand& operand = instruction.operands[i];
      const bool is_truth = operand.kind == Operand::Kind::kNumber && mnemonic.ends_with(".pred");
      operands.push_back(is_truth ? immediate(operand.value & 1) : read(operand, form.is_wide[i]));
    }
    const Words words = split_list(mnemonic, ".");
    const bool is_signed = words[words.size() - (words[0] == "cvt" ? 2 : 1)].starts_with('s');
    emit_arithmetic(mnemonic, written(instruction.operands[0], form.is_wide[0], is_signed),
                    std::move(operands));
  }

  // mov.b64 whole, {low, high}, or the reverse.
  void decode_packing(const Instruction& instruction, std::string_view type) {
    const Operand& target = instruction.operands[0];
    const Operand& source = instruction.operands[1];
    const bool is_wide = type == "b64";
    if (source.kind == Operand::Kind::kList) {
      std::vector<ValueId> parts;
      parts.reserve(source.items.size());
      for (const Operand& item : source.items) parts.push_back(read(item, false));
      return emit_arithmetic(fmt::format("pack{}.{}", parts.size(), type), written(target, is_wide),
                             parts);
    }
    const std::size_t count = target.items.size();
    if (count != 2 && count != 4) throw malformed(instruction);
    const ValueId whole = new_value({.is_wide = is_wide});
    emit_arithmetic(is_wide ? "mov.b64" : "mov.b32", whole, {read(source, is_wide)});
    for (std::size_t i = 0; i < count; ++i) {
      if (target.items[i].name == "_") continue;
      emit_arithmetic(fmt::format("unpack.{}", type), written(target.items[i], false),
                      {whole, immediate(i * (is_wide ? 64 : 32) / count)});
    }
  }

  static std::span<const Operand> elements_of(const Operand& operand) {
    if (operand.kind == Operand::Kind::kList) return operand.items;
    return {&operand, 1};
  }

  // ld value, [address]; st [address], value; atom old, [address], values
  void decode_access(const Instruction& instruction, const Words& words) {
    const AccessForm form(words);
    const bool is_wide = form.bytes == 8;
    const bool is_signed = form.type.starts_with('s');
    Operation operation{.step = form.step,
                        .role = words[0] == "ld"   ? Role::kLoad
                                : words[0] == "st" ? Role::kStore
                                                   : Role::kAtomic,
                        .cost = {Unit::kMemory}};
    operation.step.run = find_memory_instruction(operation.role, form.operation, form.type);
    if (operation.step.run == nullptr || form.step.bytes > 16 ||
        (operation.role == Role::kAtomic && form.step.elements != 1)) {
      throw unsupported("the PTX instruction `{}` is not supported", instruction.mnemonic);
    }
    operation.step.can_lock = form.operation == "cas" || form.operation == "exch";
    if (form.step.space == Space::kParameter) operation.cost = {};

    const std::vector<Operand>& operands = instruction.operands;
    const std::size_t count = operation.role != Role::kAtomic ? 2 : form.operation == "cas" ? 4 : 3;
    const std::size_t at = operation.role == Role::kStore ? 0 : 1;
    if (operands.size() != count || !operands[at].is_address) throw malformed(instruction);
    const std::span<const Operand> values = elements_of(operands[1 - at]);
    if (values.size() != form.step.elements) throw malformed(instruction);
    if (operation.role == Role::kLoad && load_parameter(operands[at], values, form)) return;

    Operand base = operands[at];
    base.is_address = false;
    operation.step.offset = std::exchange(base.value, 0);
    operation.operands.push_back(read(base, false));
    for (std::size_t i = 2; i < count; ++i)
      operation.operands.push_back(read(operands[i], is_wide));
    for (const Operand& value : values) {
      if (operation.role == Role::kStore) {
        operation.operands.push_back(read(value, is_wide));
      } else {
        operation.results.push_back(written(value, is_wide, is_signed));
      }
    }
    emit(std::move(operation));
  }

  // A kernel's parameter at a fixed address is a constant of the launch.
  bool load_parameter(const Operand& address, std::span<const Operand> targets,
                      const AccessForm& form) {
    if (frames_.size() != 1 || address.kind != Operand::Kind::kVariable ||
        address.index >= kernel_.parameters.size()) {
      return false;
    }
    const Parameter& parameter = kernel_.parameters[address.index];
    if (address.value > parameter.bytes || address.value + form.step.bytes > parameter.bytes)
      return false;
    const bool is_wide = form.bytes == 8;
    const bool is_signed = form.type.starts_with('s');
    for (std::size_t i = 0; i < targets.size(); ++i) {
      const ValueId value = constant({.kind = Value::Kind::kParameter,
                                      .is_wide = is_wide,
                                      .bytes = static_cast<std::uint8_t>(form.bytes),
                                      .is_signed = is_signed,
                                      .bits = parameter.offset + address.value + i * form.bytes});
      emit_arithmetic(is_wide ? "mov.b64" : "mov.b32", written(targets[i], is_wide, is_signed),
                      {value});
    }
    return true;
  }

  const ptx::Module& module_;
  Kernel kernel_;
  std::optional<Symbols> symbols_;
  std::vector<Frame*> frames_;
  std::map<std::tuple<Value::Kind, bool, unsigned, bool, std::uint64_t>, ValueId> constants_;
  std::vector<Operation> extensions_;
  BlockId current_ = 0;
  Location location_;
  std::size_t instructions_ = 0;
  std::size_t registers_ = 0;
};

}  // namespace

Kernel decode(const ptx::Module& module, const ptx::Function& entry) {
  return Decoder(module, entry).decode(entry);
}

}  // namespace rc1000::simt
