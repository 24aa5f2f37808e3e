// Part of each design file (a shared library with the Verilated RTL). Passes the RTL's signals to
// an rc1000_signal_sink.
//
// Verilator's only public interface to all signals is its waveform writer. This class replaces the
// VCD writer's output file, and parses the text into declarations and changes.
#pragma once

#include <rc1000/design.h>
#include <verilated_vcd_c.h>

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace rc1000::design_file {

class SignalTap : private VerilatedVcdFile {
 public:
  // Declares every signal of the model to the sink, and reports its current value.
  template <typename Model>
  SignalTap(Model& model, const rc1000_signal_sink& sink) : sink_(sink) {
    model.trace(&writer_, kAllLevels);
    writer_.open("signals");
    dump();
  }
  ~SignalTap() override { writer_.close(); }

  // Reports the changes since the previous call, with this timestamp.
  void sample(std::uint64_t when, std::uint32_t clock);

 private:
  static constexpr int kAllLevels = 99;

  struct Signal {
    std::uint32_t id = 0;
    std::uint32_t bits = 0;  // 0 if the sink does not know the signal
  };

  bool open(const std::string& /*name*/) override { return true; }
  void close() override {}
  ssize_t write(const char* text, ssize_t length) override;

  void dump();
  void read_line(std::string_view line);
  void read_declaration(const std::string& line);
  const Signal* find(std::string_view code) const;
  void change(std::string_view digits, std::string_view code);
  void change(double value, std::string_view code);

  rc1000_signal_sink sink_;
  std::string unparsed_;
  std::vector<std::string> scopes_;
  std::vector<Signal> signals_;  // by the number of their VCD code
  std::uint32_t next_id_ = 0;
  std::vector<std::uint32_t> words_;  // has room for the widest signal
  std::uint64_t dumps_ = 0;
  VerilatedVcdC writer_{this};
};

}  // namespace rc1000::design_file
