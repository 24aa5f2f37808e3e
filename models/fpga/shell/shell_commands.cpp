// The shell's command decoder (include/rc1000/shell_protocol.h).
#include <fmt/format.h>

#include <bit>

#include "base/bits.h"
#include "models/fpga/shell/shell.h"
#include "models/fpga/shell/shell_encoding.h"

namespace rc1000::fpga {
namespace {

constexpr unsigned kAccepted = 0;
constexpr std::uint32_t kBankBlocks = RC1000_CARD_BANK_BYTES / RC1000_BLOCK_BYTES;

// Returns the command's name in shell_protocol.h.
std::string name_of_command(std::uint8_t first) {
  constexpr std::pair<unsigned, const char*> kNames[] = {
      {RC1000_SHELL_IDENTIFY, "IDENTIFY"},
      {RC1000_SHELL_FIFO_DEPTH, "FIFO_DEPTH"},
      {RC1000_SHELL_ACCESS_CYCLES, "ACCESS_CYCLES"},
      {RC1000_SHELL_READ_TIMERS, "READ_TIMERS"},
      {RC1000_SHELL_RESET, "RESET"},
      {RC1000_SHELL_LOAD_KEY, "LOAD_KEY"},
      {RC1000_SHELL_ARM, "ARM"},
      {RC1000_SHELL_START, "START"}};
  for (const auto& [opcode, name] : kNames) {
    if (opcode == opcode_of(first)) return name;
  }
  return "unknown";
}

}  // namespace

void Shell::take(std::uint8_t byte, Picoseconds now) {
  if (command_.empty()) {
    command_began_ = now;
    command_cause_ = inputs_.control_cause;
    secret_bytes_ = 0;
  }
  if (inputs_.control_cause.is_secret) secret_bytes_ |= std::uint64_t{1} << command_.size();
  command_.push_back(byte);
  command_complete_ = command_.size() > argument_bytes(command_.front());
}

void Shell::complete_command(Picoseconds now) {
  command_cause_ = commands_.add(command_cause_, [this] {
    const auto is_secret = [this](std::size_t i) { return (secret_bytes_ >> i & 1U) != 0; };
    Record record{.name = is_secret(0) ? "redacted" : name_of_command(command_.front()),
                  .start = command_began_};
    std::string hex;
    for (std::size_t i = 0; i < command_.size(); ++i)
      hex += is_secret(i) ? "xx" : fmt::format("{:02x}", command_[i]);
    record.details.add("hex", hex);
    return record;
  });
  const unsigned error = halted_ ? RC1000_SHELL_DESIGN_FAULT : execute(command_, now);
  if (error != kAccepted) {
    reply_.push_back(RC1000_SHELL_ERROR | error);
    if (Record* record = commands_.find(command_cause_)) {
      record->details.add("error", fmt::format("rejected with code {}", error));
    }
  }
  commands_.end(command_cause_, now);
  command_.clear();
  command_complete_ = false;
  awake_ = true;
}

unsigned Shell::execute(std::span<const std::uint8_t> command, Picoseconds now) {
  const unsigned operand = operand_of(command.front());
  const auto arguments = command.subspan(1);
  switch (opcode_of(command.front())) {
    case RC1000_SHELL_IDENTIFY:
      identify();
      return kAccepted;
    case RC1000_SHELL_FIFO_DEPTH: {
      const unsigned depth = arguments[0];
      return configure(
          fifo_depth_, depth,
          std::has_single_bit(depth) && depth >= 2 && depth <= RC1000_SHELL_MAX_FIFO_DEPTH);
    }
    case RC1000_SHELL_ACCESS_CYCLES: {
      const unsigned cycles = arguments[0];
      return configure(access_cycles_, cycles,
                       cycles >= 1 && cycles <= RC1000_SHELL_MAX_ACCESS_CYCLES);
    }
    case RC1000_SHELL_READ_TIMERS:
      read_timers();
      return kAccepted;
    case RC1000_SHELL_RESET:
      reset(now);
      reply_.push_back(RC1000_SHELL_RESET);
      return kAccepted;
    case RC1000_SHELL_LOAD_KEY:
      return load_key(operand, arguments, now);
    case RC1000_SHELL_ARM:
      return arm(operand, arguments, now);
    case RC1000_SHELL_START:
      return start(operand);
    default:
      return RC1000_SHELL_UNKNOWN_COMMAND;
  }
}

unsigned Shell::configure(unsigned& setting, unsigned value, bool valid) {
  if (!valid) return RC1000_SHELL_BAD_ARGUMENT;
  if (bank_request() != 0) return RC1000_SHELL_LANE_BUSY;
  setting = value;
  return kAccepted;
}

unsigned Shell::load_key(unsigned size, std::span<const std::uint8_t> key, Picoseconds now) {
  if (key.empty() || !has_bit(design_->key_sizes, size)) {
    return RC1000_SHELL_BAD_ARGUMENT;
  }
  if (bank_request() != 0) return RC1000_SHELL_LANE_BUSY;
  engine_->load_key(size, key, now);
  has_key_ = true;
  return kAccepted;
}

unsigned Shell::arm(unsigned lane, std::span<const std::uint8_t> arguments, Picoseconds now) {
  std::uint32_t blocks = 0;
  for (unsigned i = 0; i < RC1000_SHELL_COUNT_BYTES; ++i) {
    blocks |= std::uint32_t{arguments[RC1000_BLOCK_BYTES + i]} << (8 * i);
  }
  if (lane >= design_->lanes || blocks == 0 || blocks > kBankBlocks)
    return RC1000_SHELL_BAD_ARGUMENT;
  if (has_bit(bank_request(), lane)) return RC1000_SHELL_LANE_BUSY;
  engine_->load_counter(lane, arguments.first(RC1000_BLOCK_BYTES), now);
  blocks_[lane] = blocks;
  armed_ |= 1U << lane;
  return kAccepted;
}

unsigned Shell::start(unsigned lanes) {
  if (lanes == 0 || lanes >> design_->lanes != 0) return RC1000_SHELL_BAD_ARGUMENT;
  if ((lanes & bank_request()) != 0) return RC1000_SHELL_LANE_BUSY;
  if (!has_key_ && design_->key_sizes != 0) return RC1000_SHELL_NO_KEY;
  if ((lanes & ~armed_) != 0) return RC1000_SHELL_NOT_ARMED;
  armed_ &= ~lanes;
  waiting_ |= lanes;
  for (unsigned lane = 0; lane < design_->lanes; ++lane) {
    if (has_bit(lanes, lane)) start_causes_[lane] = command_cause_;
  }
  return kAccepted;
}

void Shell::identify() {
  const rc1000_design& design = *design_;
  for (const unsigned byte : {RC1000_SHELL_IDENTIFY, RC1000_SHELL_VERSION, design.cipher,
                              design.lanes, design.key_sizes}) {
    reply_.push_back(static_cast<std::uint8_t>(byte));
  }
}

void Shell::read_timers() {
  const auto send = [this](const Timer& timer) {
    for (unsigned i = 0; i < RC1000_SHELL_TIMER_BYTES; ++i) {
      reply_.push_back(static_cast<std::uint8_t>(timer.read(edge_ - 1) >> (8 * i)));
    }
  };
  reply_.push_back(RC1000_SHELL_READ_TIMERS);
  send(any_lane_timer_);
  for (const Timer& timer : lane_timers_) send(timer);
}

}  // namespace rc1000::fpga
