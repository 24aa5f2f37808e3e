// A block of registers, driven by a table that was generated from SystemRDL.
//
// The table defines the storage, the reset values and the access rules of each field. A model adds
// one small handler for each register that has a side effect. The same table is used to check a
// driver's accesses.
#pragma once

#include <bit>
#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <tlm>
#include <vector>

#include "base/bits.h"
#include "models/tlm/payload.h"
#include "traces/recorder/recorder.h"

namespace rc1000 {

static_assert(std::endian::native == std::endian::little, "the models copy words as bytes");

enum class Access { kReadWrite, kReadOnly, kWriteOnly, kOneClears, kOneSets };

struct Field {
  const char* name;
  std::uint32_t mask;
  Access access;
};

struct Register {
  const char* name;
  std::uint32_t offset;
  std::uint32_t bytes;
  std::uint32_t reset;
  std::span<const Field> fields;
};

class RegisterFile {
 public:
  struct Write {
    std::uint32_t bits;    // as written, with zero in the unwritten bytes
    std::uint32_t before;  // the register's value before the write
    Cause cause;
  };

  // With kAnyWidth, an aligned access may cover part of a register or several registers, and the
  // gaps between registers may be read. kLax is for a configuration header, to which PCI lets
  // software write any bits.
  enum class Strictness { kStrict, kAnyWidth, kLax };

  static constexpr std::size_t kMaxRegisters = 0xFFFF;

  // Each access is recorded on `track` (a handle for adding trace records), with the names of its
  // register and fields.
  RegisterFile(std::span<const Register> table, std::uint32_t window_bytes, Track track = {});

  // Enables the checking of each access. `title` names the block in diagnostics.
  void check_as(std::string title, Recorder& recorder, Strictness strictness = Strictness::kStrict);

  // The stored value, as the hardware sees it. `offset` must be a register's.
  std::uint32_t& operator[](std::uint32_t offset) { return slot_at(offset).value; }
  std::uint32_t operator[](std::uint32_t offset) const { return slots_[index_[offset]].value; }

  // Sets a function that computes the result of a read, in place of the stored value. It must have
  // no side effect.
  void compute(std::uint32_t offset, std::function<std::uint32_t()> value);
  // Runs after a read, or after a write has been applied to the stored value.
  void on_read(std::uint32_t offset, std::function<void()> handler);
  void on_write(std::uint32_t offset, std::function<void(const Write&)> handler);
  // Runs for the Preview of a write, which is a check before the CPU makes the write. The handler
  // must change nothing in the model.
  void on_preview(std::uint32_t offset, std::function<void(const Write&, Preview&)> handler);
  // Makes the register at `offset` a second address of the one at `original`.
  void alias(std::uint32_t offset, std::uint32_t original);

  void reset();

  // A sentence on the latest write that changed the field `mask`, for the report of a hang.
  std::string last_change(std::uint32_t offset, std::uint32_t mask) const;

  // Serves an access of any length and alignment, and sets its response.
  void transport(tlm::tlm_generic_payload& payload);
  // Like transport(), but without handlers: a read has no side effect, and a write only stores. It
  // also serves a Preview.
  unsigned debug(tlm::tlm_generic_payload& payload);
  // Checks and records an access that is served by another model, which stores the values. For a
  // write, returns the trace record of the last register written. For a read, returns the payload's
  // cause.
  Cause observe(tlm::tlm_generic_payload& payload);

 private:
  struct Change {
    std::uint32_t bits;  // that this write was the last to change
    Cause cause;
    Picoseconds time;
  };
  struct Slot {
    const Register* description = nullptr;
    std::uint32_t value = 0;
    std::uint32_t writable = 0;
    std::uint32_t one_clears = 0;
    std::uint32_t one_sets = 0;
    std::uint32_t read_only = 0;
    std::uint32_t defined = 0;
    std::uint32_t ever_read = 0;  // the bits that any read has returned as 1
    bool holds_a_secret = false;
    std::vector<Change> changes;  // the oldest first
    std::function<std::uint32_t()> compute;
    std::function<void()> on_read;
    std::function<void(const Write&)> on_write;
    std::function<void(const Write&, Preview&)> on_preview;
  };
  // The attributes of an access that the checks use.
  struct CheckedAccess {
    std::uint32_t offset;
    unsigned bytes;
    bool writes;
    std::uint32_t bits;
    Cause cause;
  };
  using SlotNumber = std::uint16_t;
  static constexpr SlotNumber kHole = 0xFFFF;

  Slot& slot_at(std::uint32_t offset) { return slots_[index_[offset]]; }
  // Returns the record of the last write, or else the payload's cause.
  Cause access(tlm::tlm_generic_payload& payload, bool with_handlers);
  // `lanes` masks the bytes of the register that the payload covers. `before` is the stored
  // value before a write.
  Cause record(const tlm::tlm_generic_payload& payload, const Register& description,
               std::uint32_t lanes, std::uint32_t value, std::uint32_t before = 0) const;
  static void note_change(Slot& slot, const Write& write);

  void preview(tlm::tlm_generic_payload& payload, Preview& announced) const;
  void check(tlm::tlm_generic_payload& payload, bool writes) const;
  // A quick test that most accesses pass.
  bool is_obviously_valid(const tlm::tlm_generic_payload& payload, bool writes) const;
  // Returns whether the access covers the fields of one register, and no other's.
  bool check_extent(const CheckedAccess& request) const;
  void check_each_register(const CheckedAccess& request) const;
  // `request` must lie within one register.
  void check_bits(const CheckedAccess& request) const;
  bool check_alignment(const CheckedAccess& request) const;
  void flag_no_register(const CheckedAccess& request) const;
  void check_something_is_writable(const CheckedAccess& request) const;

  Track track_;
  std::string title_;
  Recorder* recorder_ = nullptr;  // null while accesses are not checked
  Strictness strictness_ = Strictness::kStrict;
  std::vector<Slot> slots_;
  std::vector<SlotNumber> index_;  // for each byte of the window, its slot or kHole
};

}  // namespace rc1000
