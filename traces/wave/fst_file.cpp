// FST, the format of GTKWave. No distribution packages a library that writes it, and the copy in
// Verilator is not a public interface: version 5.050 replaced it.
//
// A file is a sequence of sections, each a type byte, a length and its contents:
//
//   header      the first and last time, and how many there are of everything
//   changes...  for a span of time: the values at its start, each signal's changes, and the times
//   geometry    each signal's width
//   hierarchy   scopes and variables, in the order that numbers the signals
//
// The last section of changes, the geometry and the hierarchy are the file's tail. Each flush
// replaces the tail in such a way that the file is readable at every moment.
#include <endian.h>
#include <lz4.h>
#include <zlib.h>

#include <algorithm>
#include <bit>
#include <cstring>
#include <numbers>
#include <optional>
#include <utility>

#include "traces/wave/wave_file.h"

namespace rc1000::traces {
namespace {

enum class FstSection : char {
  kHeader = 0,
  kBlackouts = 2,
  kGeometry = 3,
  kLz4Hierarchy = 6,
  kChanges = 8,
  kEnd = '\xFF'
};

// The changes are held in memory until there are this many bytes of them.
constexpr std::size_t kSectionBytes = std::size_t{4} << 20;

// The format's fixed-size numbers are big-endian.
void append_u64(std::string& bytes, std::uint64_t number) {
  for (int shift = 56; shift >= 0; shift -= 8) bytes += static_cast<char>(number >> shift);
}

constexpr std::size_t kMaxVarintBytes = 10;

// LEB128. A signed number that is positive needs room for a zero in its top bit. Returns the end of
// what was written.
char* put_varint(char* bytes, std::uint64_t number, bool is_signed = false) {
  for (; number >= (is_signed ? 0x40U : 0x80U); number >>= 7)
    *bytes++ = static_cast<char>(number | 0x80);
  *bytes++ = static_cast<char>(number);
  return bytes;
}

void append_varint(std::string& bytes, std::uint64_t number, bool is_signed = false) {
  char buffer[kMaxVarintBytes];
  bytes.append(buffer, put_varint(buffer, number, is_signed));
}

// Packs a value with its most significant bit first, and fills the last byte with zeros. Returns
// the end of the value. Up to three more bytes are overwritten.
char* put_bits(char* bytes, const std::uint32_t* words, unsigned bits) {
  const unsigned unused = (32 - bits % 32) % 32;
  char* next = bytes;
  for (unsigned word = (bits + 31) / 32; word-- > 0; next += sizeof *words) {
    const std::uint64_t pair = std::uint64_t{words[word]} << 32 | (word > 0 ? words[word - 1] : 0);
    const std::uint32_t big_endian = htobe32(static_cast<std::uint32_t>(pair << unused >> 32));
    std::memcpy(next, &big_endian, sizeof big_endian);
  }
  return bytes + (bits + 7) / 8;
}

// Compresses with LZ4. Returns an empty string on failure.
std::string lz4_of(const std::string& bytes) {
  const auto size = static_cast<int>(bytes.size());
  std::string packed(LZ4_compressBound(size), '\0');
  packed.resize(
      LZ4_compress_default(bytes.data(), packed.data(), size, static_cast<int>(packed.size())));
  return packed;
}

// Compresses with zlib, or returns `bytes` unchanged if that saves no space. An FST reader treats
// data as uncompressed if its compressed and uncompressed lengths are equal.
std::string zlib_if_smaller(const std::string& bytes) {
  std::string packed(bytes.size(), '\0');
  uLongf size = packed.size();
  const int status =
      compress2(reinterpret_cast<Bytef*>(packed.data()), &size,
                reinterpret_cast<const Bytef*>(bytes.data()), bytes.size(), Z_BEST_SPEED);
  return status == Z_OK && size < bytes.size() ? packed.substr(0, size) : bytes;
}

std::string section_of(FstSection type, std::string_view contents) {
  std::string bytes(1, static_cast<char>(type));
  append_u64(bytes, sizeof(std::uint64_t) + contents.size());
  return bytes.append(contents);
}

class FstFile : public WaveFile {
 public:
  explicit FstFile(NewFile& file) : file_(&file) {}

  void move_to(Picoseconds time) override {
    if (!first_time_) first_time_ = time;
    if (held_bytes_ >= kSectionBytes) {
      const Picoseconds last = times_.back();
      const std::string section = take_section();
      if (is_provisional_) {
        provisional_ += section;
      } else {
        replace_tail(section + trailer(), header());
        tail_start_ += section.size();
      }
      times_.push_back(last);  // a section starts where the one before it ends
    }
    times_.push_back(last_time_ = time);
    held_bytes_ += sizeof time;
  }

  // A change starts with its distance from the signal's last one, counted in entries of times_.
  void change(std::uint32_t net, const std::uint32_t* words) override {
    Signal& signal = signals_[handles_[net] - 1];
    const std::size_t room = signal.size + kMaxVarintBytes + signal.bits / 8 + sizeof *words;
    if (signal.changes.size() < room) signal.changes.resize(room + signal.size / 2);
    char* const start = signal.changes.data() + signal.size;
    char* end = nullptr;
    const std::size_t now = times_.size() - 1;
    const std::size_t distance = now - std::exchange(signal.last_change, now);
    if (signal.bits == 1) {
      end = put_varint(start, distance << 2 | (words[0] & 1U) << 1);
      values_[signal.offset] = static_cast<char>('0' + (words[0] & 1U));
    } else {
      end = put_varint(start, distance << 1 | (signal.is_real ? 1 : 0));
      end = put_bits(end, words, signal.bits);
    }
    signal.size += end - start;
    held_bytes_ += end - start;
  }

  bool keeps_order() const override { return false; }

  void flush(const std::function<void(WaveFile&)>& append) override {
    FstFile copy = *this;
    copy.is_provisional_ = true;
    append(copy);
    if (!copy.times_.empty()) copy.provisional_ += copy.take_section();
    replace_tail(copy.provisional_ + copy.trailer(), copy.header());
  }

 private:
  struct Signal {
    std::size_t offset = 0;  // of its digits in values_
    unsigned bits = 0;
    bool is_real = false;
    std::size_t last_change = 0;
    std::string changes;
    std::size_t size = 0;  // the used part of `changes`
  };

  static constexpr char kEnterScope = '\xFE';
  static constexpr char kLeaveScope = '\xFF';
  static constexpr char kModule = 0;
  static constexpr char kReal = 3;
  static constexpr char kWire = 16;
  static constexpr char kNoDirection = 0;
  static constexpr char kPackedByLz4 = '4';

  void enter_scope(const std::string& name) override {
    hierarchy_.append({kEnterScope, kModule}).append(name).append(2, '\0');  // and no component
    ++scopes_;
  }

  void leave_scope() override { hierarchy_ += kLeaveScope; }

  void add_variable(const std::string& name, const Declaration& declaration) override {
    if (handles_.size() <= declaration.net) handles_.resize(declaration.net + 1);
    std::size_t& handle = handles_[declaration.net];
    const bool is_real = declaration.is_real;
    const std::size_t length = is_real ? sizeof(double) : declaration.bits;
    hierarchy_.append({is_real ? kReal : kWire, kNoDirection}).append(name).append(1, '\0');
    append_varint(hierarchy_, length);
    append_varint(hierarchy_, handle);  // 0 makes a new signal, and any other is an alias of one
    ++variables_;
    if (handle != 0) return;
    signals_.push_back({.offset = values_.size(), .bits = declaration.bits, .is_real = is_real});
    handle = signals_.size();
    append_varint(widths_, is_real ? 0 : length);
    const char unknown = is_real ? '\xFF' : 'x';  // all ones are a NaN
    values_.append(length, unknown);
    starting_values_.append(length, unknown);
  }

  // The header has no date, so that the same run produces the same file.
  std::string header() const {
    constexpr char kPicosecondExponent = -12;
    constexpr std::size_t kVersionBytes = 128;
    constexpr std::size_t kDateBytes = 119;
    constexpr char kVerilog = 0;
    std::string bytes;
    append_u64(bytes, first_time_.value_or(0));
    append_u64(bytes, last_time_);
    append_u64(bytes, std::bit_cast<std::uint64_t>(std::numbers::e));  // the byte-order mark
    for (const std::size_t count : {kSectionBytes, scopes_, variables_, signals_.size(), sections_})
      append_u64(bytes, count);
    bytes += kPicosecondExponent;
    std::string version = "rc1000";
    version.resize(kVersionBytes);
    bytes.append(version).append(kDateBytes, '\0').append(1, kVerilog);
    append_u64(bytes, 0);  // an offset for all times
    return section_of(FstSection::kHeader, bytes);
  }

  std::string trailer() const {
    std::string geometry;
    append_u64(geometry, widths_.size());
    append_u64(geometry, signals_.size());
    std::string hierarchy;
    append_u64(hierarchy, hierarchy_.size());
    return section_of(FstSection::kGeometry, geometry + zlib_if_smaller(widths_)) +
           section_of(FstSection::kLz4Hierarchy, hierarchy + lz4_of(hierarchy_));
  }

  // The new tail is first written beyond the old one. One small write then turns the old tail into
  // an empty list of blackouts (FST's periods without dumping), which readers skip. The new tail is
  // copied to its place inside that list, and another small write restores the normal layout.
  void replace_tail(std::string_view tail, std::string_view new_header) {
    const std::string end = std::string(1, static_cast<char>(FstSection::kEnd)).append(8, '\0');
    const std::uint64_t new_size = tail_start_ + tail.size();
    if (size_ == 0) {
      file_->write(0, std::string(new_header).append(tail));
    } else {
      const std::uint64_t copy_start = std::max(size_, new_size) + end.size();
      std::string detour(1, static_cast<char>(FstSection::kBlackouts));
      append_u64(detour, copy_start - tail_start_ - 1);
      detour += '\0';
      file_->write(size_, end);
      file_->write(copy_start, tail);
      file_->write(tail_start_, detour);
      file_->write(0, new_header);
      file_->write(tail_start_ + detour.size(), tail.substr(detour.size()));
      file_->write(new_size, end);
      file_->write(tail_start_, tail.substr(0, detour.size()));
      file_->truncate(new_size);
    }
    size_ = new_size;
  }

  std::string take_section() {
    std::size_t unpacked_bytes = 0;
    for (const Signal& signal : signals_) unpacked_bytes += signal.size;
    std::string bytes;
    bytes.reserve(held_bytes_ + starting_values_.size());
    append_u64(bytes, times_.front());
    append_u64(bytes, times_.back());
    append_u64(bytes, unpacked_bytes);

    const std::string packed = zlib_if_smaller(starting_values_);
    for (const std::size_t count : {starting_values_.size(), packed.size(), signals_.size()})
      append_varint(bytes, count);
    bytes += packed;

    take_changes(bytes);
    starting_values_ = values_;
    take_times(bytes);
    held_bytes_ = 0;
    ++sections_;
    return section_of(FstSection::kChanges, bytes);
  }

  // Each signal's changes, then a table of where they are. In the table, an odd number is a step to
  // the next signal's data, and an even one counts signals that have none.
  void take_changes(std::string& bytes) {
    append_varint(bytes, signals_.size());
    std::size_t position = bytes.size();
    bytes += kPackedByLz4;
    std::string table;
    std::size_t unchanged = 0;
    for (Signal& signal : signals_) {
      std::string changes;
      changes.swap(signal.changes);
      changes.resize(std::exchange(signal.size, 0));
      signal.last_change = 0;
      if (changes.empty()) {
        ++unchanged;
        continue;
      }
      note_last_value(signal, changes);
      if (unchanged > 0) append_varint(table, std::exchange(unchanged, 0) << 1);
      append_varint(table, (bytes.size() - std::exchange(position, bytes.size())) << 1 | 1, true);
      const std::string packed = lz4_of(changes);
      const bool is_packed = !packed.empty() && packed.size() < changes.size();
      append_varint(bytes, is_packed ? changes.size() : 0);
      bytes.append(is_packed ? std::string_view(packed) : changes);
    }
    if (unchanged > 0) append_varint(table, unchanged << 1);
    bytes += table;
    append_u64(bytes, table.size());
  }

  void note_last_value(const Signal& signal, std::string_view changes) {
    if (signal.bits == 1) return;
    const std::string_view packed = changes.substr(changes.size() - (signal.bits + 7) / 8);
    if (signal.is_real) {
      values_.replace(signal.offset, packed.size(), packed);
      return;
    }
    for (unsigned bit = 0; bit < signal.bits; ++bit)
      values_[signal.offset + bit] =
          static_cast<char>('0' + (packed[bit / 8] >> (7 - bit % 8) & 1));
  }

  void take_times(std::string& bytes) {
    std::string steps;
    for (Picoseconds previous = 0; const Picoseconds time : times_)
      append_varint(steps, time - std::exchange(previous, time));
    const std::string packed = zlib_if_smaller(steps);
    bytes += packed;
    for (const std::size_t count : {steps.size(), packed.size(), times_.size()})
      append_u64(bytes, count);
    times_.clear();
  }

  NewFile* file_;
  std::uint64_t size_ = 0;
  bool is_provisional_ = false;       // a copy that flush() has made, which writes nothing itself
  std::string provisional_;           // the sections that it has completed
  std::vector<std::size_t> handles_;  // by net: 1 + its place in signals_, or 0 until it has a name
  std::vector<Signal> signals_;
  std::string widths_;
  std::string hierarchy_;
  std::size_t scopes_ = 0;
  std::size_t variables_ = 0;
  std::size_t sections_ = 0;
  std::optional<Picoseconds> first_time_;
  Picoseconds last_time_ = 0;
  std::string values_;  // every signal's digits; a vector's are updated at the end of a section

  // The section that is being built.
  std::string starting_values_;
  std::vector<Picoseconds> times_;
  std::size_t held_bytes_ = 0;
  std::uint64_t tail_start_ = header().size();
};

}  // namespace

std::unique_ptr<WaveFile> create_fst(NewFile& file) {
  return std::make_unique<FstFile>(file);
}

}  // namespace rc1000::traces
