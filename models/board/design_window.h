// The upper half of BAR3, which shows 2 KiB of a bus design's slaves or of its bridge's registers.
//
// A write is posted here, and the next access to BAR3 waits for it. A read holds the PCI bus until
// the design answers.
#pragma once

#include <deque>
#include <memory>
#include <string>

#include "models/fpga/fpga.h"
#include "models/pci/mapped_bar.h"

namespace rc1000::board {

class DesignWindow {
 public:
  DesignWindow(fpga::Fpga& fpga, Recorder& recorder) : fpga_(fpga), recorder_(recorder) {}

  // Whether a bus design is loaded.
  bool is_present() const { return fpga_.interfaces() != nullptr; }
  void wait_for_posted_write() const { fpga_.window.wait_until_free(); }

  // The payload's address is an offset in BAR3, and `base` is the value of WINDOW_BASE.
  void transport(tlm::tlm_generic_payload& payload, std::uint32_t base);
  // Checks an access before the CPU makes it.
  void preview(tlm::tlm_generic_payload& payload, std::uint32_t base, Preview& announced);

 private:
  // Returns the map that covers the access, and sets the address of `piece` to an offset in it.
  // If there is none, it reports that and returns null.
  pci::MappedBar* decode(tlm::tlm_generic_payload& piece, std::uint32_t base, bool writes);
  void follow_design();
  // `piece` lies within one word. Returns the reason for a failure, or an empty string.
  std::string access(tlm::tlm_generic_payload& piece, std::uint32_t base);

  fpga::Fpga& fpga_;
  Recorder& recorder_;
  std::shared_ptr<const fpga::Interfaces> interfaces_;  // that the maps were made for
  RegisterMap bridge_registers_;
  std::deque<pci::MappedBar> maps_;  // one for each bus, and then the bridge's
};

}  // namespace rc1000::board
