// A kernel that is ready to execute, a warp at a time. Calls are inlined, and the basic blocks are
// in the order that makes divergent lanes reconverge (passes.h).
#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "models/gpu/ptx/annotations.h"
#include "models/gpu/ptx/module.h"

namespace rc1000::simt {

using ptx::Address;
using ptx::Location;
using ptx::Space;

inline constexpr unsigned kLanes = 32;
using Mask = std::uint32_t;  // a bit for each lane
inline constexpr Mask kAllLanes = ~Mask{0};

inline constexpr std::uint32_t kMaxGroupSize = 1024;
inline constexpr std::uint32_t kMaxSharedBytes = 48 << 10;
inline constexpr std::uint32_t kMaxConstantBytes = 64 << 10;
inline constexpr std::uint32_t kMaxPrivateBytes = 512 << 10;
inline constexpr std::uint32_t kMaxParameterBytes = 4096;
inline constexpr std::uint32_t kMaxParameters = 256;

// The special registers. Each of the first five has three dimensions.
enum Special : std::uint8_t {
  kLocalId = 0,
  kGroupId = 3,
  kGroupSize = 6,
  kGroupCount = 9,
  kGlobalOffset = 12,
  kDimensions = 15
};

using ValueId = std::uint32_t;

// What an operand holds: a register's contents, or a value that no instruction writes.
struct Value {
  enum class Kind : std::uint8_t { kRegister, kImmediate, kParameter, kSpecial };

  Kind kind = Kind::kRegister;
  bool is_wide = false;  // it has 64 bits, and not up to 32
  bool is_predicate = false;
  std::uint8_t bytes = 0;  // of a parameter
  bool is_signed = false;  // of a parameter
  std::uint64_t bits = 0;  // the immediate, the offset among the parameters, or a Special
  std::uint32_t row = 0;   // in the warp's register file of that width
};

// The functional unit that executes an instruction. kNone is for what an assembler would remove.
enum class Unit : std::uint8_t {
  kNone,
  kArithmetic,
  kMultiplier,
  kDouble,
  kSpecial,
  kMemory,
  kControl
};

// The machine instructions that one PTX instruction becomes.
struct Cost {
  Unit unit = Unit::kNone;
  std::uint8_t count = 1;  // on that unit
  std::uint8_t extra = 0;  // further ones, on the arithmetic units
};

// What the optimiser, the checks and the timing model need to know about an instruction.
enum class Role : std::uint8_t {
  kOther,
  kMove,
  kAdd,
  kShift,
  kMask,
  kLoad,
  kStore,
  kAtomic,
  kFence,
  kPrint
};

struct Step;
struct Warp;
using Handler = void (*)(const Step&, Warp&);

// One instruction, as the interpreter sees it. The operands are the numbers of rows.
struct Step {
  Handler run = nullptr;
  std::array<std::uint32_t, 4> results{};
  std::array<std::uint32_t, 5> operands{};  // an access has its address first
  Address offset = 0;                       // which an access adds to its address
  std::uint8_t elements = 1;                // of a vector access
  std::uint8_t bytes = 0;                   // of an access, with all its elements
  Space space = Space::kGeneric;
  std::uint8_t unused_elements = 0;  // of a load, a bit for each
  bool is_volatile = false;
  bool can_lock = false;  // an atomic exchange, from which a program can build a lock
  Location location;
};

// The rest of an instruction.
struct Operation {
  Step step;
  std::vector<ValueId> results;
  std::vector<ValueId> operands;
  Role role = Role::kOther;
  Cost cost;

  bool accesses_memory() const {
    return role == Role::kLoad || role == Role::kStore || role == Role::kAtomic;
  }
  bool has_effect() const {
    return accesses_memory() || role == Role::kFence || role == Role::kPrint;
  }
};

using BlockId = std::uint32_t;

struct Block {
  enum class End : std::uint8_t { kJump, kBranch, kBarrier, kExit, kTrap };

  std::vector<BlockId> successors() const;

  std::vector<Operation> operations;
  End end = End::kTrap;
  BlockId next = 0;   // the successor, or that of a branch whose condition is false
  BlockId taken = 0;  // the successor of a branch whose condition is true
  ValueId condition = 0;
  Location location;  // of its end

  std::vector<Step> steps;  // those of the operations, close together
  // A rough cost, for sampling: its instructions, among which accesses to memory count as several.
  std::uint32_t work = 1;
  // Whether shared memory can be written between the start of this block and the next barrier.
  bool precedes_shared_store = false;
};

// A variable of the kernel, or of a function that it calls.
struct Symbol {
  std::string name;
  Space space = Space::kPrivate;
  std::uint32_t bytes = 0;
  std::uint32_t offset = 0;           // in its space
  std::vector<std::uint8_t> initial;  // of constant memory
};

struct Parameter {
  ptx::ArgumentNote note;
  std::optional<Space> points_to;
  std::uint32_t bytes = 0;
  std::uint32_t offset = 0;  // among the parameters
};

// Each symbol has its own page of addresses, so an overrun of one never reaches another.
inline constexpr unsigned kPageBits = 20;
inline constexpr std::size_t kMaxSymbols = 768;
constexpr Address address_of_symbol(std::size_t index) {
  return static_cast<Address>((index + 1) << kPageBits) + (1U << kPageBits) / 4;
}

struct Kernel {
  // As in "blur.cl:12".
  std::string site_of(const Location& location) const;

  std::string name;
  std::map<std::uint32_t, std::string> files;  // of locations
  std::vector<Parameter> parameters;
  std::array<std::uint32_t, 3> required_group_size{};
  std::vector<Block> blocks;  // the first is the entry
  std::vector<Value> values;
  std::vector<Symbol> symbols;  // the first holds the parameters
  std::uint32_t shared_bytes = 0;
  std::uint32_t private_bytes = 0;

  std::array<std::uint32_t, 2> rows{};  // of narrow and of wide values
  std::vector<ValueId> constants;       // the values in use that are not registers
  std::vector<ValueId> uninitialised;   // registers that may be read before they are written
  std::uint32_t shared_granule = 4;     // the size of the smallest access to shared memory
  bool prints = false;
  // Whether work-groups may depend on each other's progress, or on their order.
  bool communicates = false;
};

}  // namespace rc1000::simt
