// A parsed module of PTX, the virtual instruction set to which clang compiles OpenCL C.
#pragma once

#include <array>
#include <compare>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace rc1000::ptx {

using Address = std::uint32_t;

// The names are OpenCL's, except that its local memory is called shared memory, as in the hardware.
// PTX calls private memory `.local`.
enum class Space : std::uint8_t { kGeneric, kGlobal, kConstant, kShared, kPrivate, kParameter };

// `name` is a modifier without its dot, such as "global" or "u32".
std::optional<Space> space_named(std::string_view name);
// Returns 0 unless `name` is a type. A predicate has no size.
unsigned bytes_of_type(std::string_view name);

// A line of the OpenCL source. Line 0 is unknown.
struct Location {
  std::uint32_t file = 0;  // a key of Module::files
  std::uint32_t line = 0;

  auto operator<=>(const Location&) const = default;
};

struct Operand {
  enum class Kind {
    kRegister,  // `index` is in Function::registers
    kVariable,  // `index` is in Function::variables
    kName,      // a label, a function, a special register, or a variable of the module
    kNumber,
    kList
  };

  Kind kind = Kind::kNumber;
  bool is_address = false;  // it is in square brackets
  std::uint32_t index = 0;
  std::uint64_t value = 0;  // the number, or the offset from a register or a variable
  std::string name;
  std::vector<Operand> items;
};

struct Instruction {
  std::string mnemonic;  // with its modifiers, as in "ld.global.u32"
  std::vector<Operand> operands;
  std::optional<std::uint32_t> guard;  // a predicate register
  bool is_guard_negated = false;
  Location location;
};

struct Variable {
  // An address in the initial value.
  struct Reference {
    std::uint32_t position = 0;
    std::string name;
  };

  std::string name;
  unsigned unit = 0;
  Space space = Space::kGeneric;
  std::uint32_t bytes = 0;
  std::uint32_t alignment = 1;
  std::optional<Space> points_to;     // for a kernel's parameter
  std::vector<std::uint8_t> initial;  // the remaining bytes are zero
  std::vector<Reference> references;
};

struct Function {
  std::string name;
  unsigned unit = 0;
  bool is_kernel = false;
  // The results come first, then the parameters, then the variables that the body declares.
  std::vector<Variable> variables;
  std::size_t results = 0;
  std::size_t parameters = 0;
  std::vector<std::uint8_t> registers;  // the size of each in bytes, or 0 for a predicate
  std::vector<Instruction> body;
  std::map<std::string, std::size_t> labels;  // indices into `body`
};

// A module is one or more translation units, one after the other. A name refers to the definition
// in its own unit if there is one.
struct Module {
  const Function* function(std::string_view name, unsigned unit) const;
  const Variable* variable(std::string_view name, unsigned unit) const;
  std::vector<const Function*> kernels() const;

  std::vector<Function> functions;  // only those that have a body
  std::vector<Variable> variables;
  std::map<std::uint32_t, std::string> files;
};

// Throws Error for anything that it does not know. Mnemonics are checked later, when a kernel is
// built.
Module parse(std::string_view text);

}  // namespace rc1000::ptx
