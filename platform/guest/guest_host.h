// Replaces host::Host for a virtual machine. The guest's accesses go through the same host bridge,
// and DMA goes to the guest's RAM.
#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <set>
#include <string>
#include <systemc>

#include "models/host/firmware.h"
#include "platform/guest/checker_link.h"
#include "platform/guest/kernel_reports.h"
#include "platform/machine/device_list.h"

namespace rc1000::platform {

class GuestHost : public sc_core::sc_module, private GuestBus {
 public:
  GuestMemory memory;
  host::Bridge pci;
  sc_core::sc_vector<sc_core::sc_in<bool>> interrupts{"interrupts", host::kInterruptsPerBus};

  // `modules` are the files of the kernel modules that the guest may load.
  GuestHost(const sc_core::sc_module_name& name, const Settings& settings, Transport& transport,
            const std::vector<std::filesystem::path>& modules, Recorder& recorder);

  // Makes a device on the PCI bus visible to the guest.
  void add_device(Device& device);

  // Serves the guest until it ends, or stop() is called. Call it from an SC_THREAD. `on_tick` is
  // called often, and may be empty.
  void serve(std::function<void()> on_tick);
  // Makes serve() return. The access in progress is never completed.
  void stop() { stopped_ = true; }
  // Marks the cipher keys that the guest sends to a device as secret.
  void redact_keys() { redacts_keys_ = true; }

  // Reports interrupts that are still pending. Call it when the guest's command has finished.
  void check_interrupts_at_end();
  // Lines for a debugger.
  std::vector<std::string> dump();

 private:
  // Counts the signs of an interrupt storm, since the device's last acknowledgement.
  struct Storm {
    std::uint64_t acknowledgements = 0;
    unsigned signs = 0;
  };
  struct Target {
    Device* device;
    CpuAccess access;
  };

  std::uint64_t perform(const Access& access) override;
  std::uint64_t peek(const Access& access) override;
  unsigned interrupt_levels() const override;
  Picoseconds interrupt_latency() override;
  void note_interrupt_taken(unsigned line) override;
  Picoseconds time() const override;
  std::optional<Picoseconds> next_activity() const override;
  void run_until(Picoseconds end) override;
  std::string note_log_line(std::string_view line) override;
  void end_of_log() override { reports_.finish(); }
  bool report_hang(Rule rule, const std::string& message) override;
  bool expect_panic(Rule rule, const std::string& message) override;
  bool keep_running() override;

  // The device of the word at `offset` in the access.
  std::optional<Target> target_of(const Access& access, unsigned offset) const;
  std::uint32_t perform_word(const Target& target, std::uint64_t address);
  Cause begin(const Target& target, std::uint64_t address);
  void record_checksum(const Cause& call);
  void check_for_endless_poll(const Target& target);
  // Returns true when the device's interrupt has just become a storm.
  bool count_storm_sign(Device& device);
  bool has_storm(Device& device) const;
  std::vector<std::string> device_states() const;

  Transport& transport_;
  Recorder& recorder_;
  const Picoseconds access_time_;  // the CPU's time for one access
  const Picoseconds usual_interrupt_latency_;
  const std::uint64_t poll_limit_;
  Latency late_interrupt_;
  std::map<unsigned, Device*> devices_;  // by slot
  std::map<const Device*, Storm> storms_;
  Track calls_;
  SourceLines lines_;
  CheckerLink checker_;
  KernelReports reports_;
  std::function<void()> on_tick_;
  sc_core::sc_event_or_list interrupt_changed_;
  std::set<std::string> descriptions_;  // owns the strings that a Cause without a line points to
  Cause latest_call_;
  std::uint64_t idle_reads_ = 0;
  std::uint64_t recorded_checksum_ = 0;
  bool stopped_ = false;
  bool redacts_keys_ = false;
};

}  // namespace rc1000::platform
