// Your own PCI device on the simulated bus (docs/devices.md). C++17.
//
// Write an ordinary SystemC TLM-2.0 module, and a function that creates and describes it. Build
// both into a shared library, and name that in the setting pci.devices. The platform supplies the
// configuration space, the bus timing, the checks and the traces.
#ifndef RC1000_DEVICE_H
#define RC1000_DEVICE_H

#include <array>
#include <cstdint>
#include <memory>
#include <string>
#include <systemc>
#include <tlm>
#include <vector>

namespace rc1000 {

// The layout of a BAR, for traces and checks. The module stores the values itself.
// `rc1000 device registers` generates one of these from SystemRDL.
struct RegisterMap {
  enum class Access { kReadWrite, kReadOnly, kWriteOnly, kOneClears, kOneSets };

  struct Field {
    std::string name;
    std::uint32_t mask;
    Access access;
  };
  struct Register {
    std::string name;
    std::uint32_t offset;  // a multiple of `bytes`
    std::uint32_t bytes;   // 1, 2 or 4
    std::uint32_t reset;
    std::vector<Field> fields;
  };
  // A range in which every access is allowed, such as a buffer.
  struct Memory {
    std::string name;
    std::uint32_t offset;
    std::uint32_t bytes;
  };

  std::vector<Register> registers;
  std::vector<Memory> memories;
};

// Leave the sockets and the port that are named here unbound. The platform binds them.
struct PciDevice {
  // The socket gets one b_transport() at a time, from a thread: a read or a write of 1 to 4 bytes,
  // whose address is the offset in the BAR. It must set the response status. It may wait() or add
  // to the delay, and a write may use `dma`. transport_dbg() is optional, and serves rc1000_dump().
  struct Bar {
    tlm::tlm_target_socket<>* socket = nullptr;
    std::uint32_t bytes = 0;  // a power of two, from 16 bytes to 64 MiB
    RegisterMap map = {};     // optional
  };

  std::unique_ptr<sc_core::sc_module> module;
  std::uint16_t vendor_id = 0;
  std::uint16_t device_id = 0;
  std::uint32_t class_code = 0xFF0000;  // "unassigned class"
  std::array<Bar, 6> bars;              // 32-bit memory BARs; at least one

  // Optional. Call b_transport() from a thread, with a bus address and any length. It returns when
  // the transfer has crossed the bus. An error response means that the transfer was aborted.
  tlm::tlm_initiator_socket<>* dma = nullptr;
  // Optional. INTA#, as a level that is true while an interrupt is pending.
  sc_core::sc_out<bool>* interrupt = nullptr;
};

// What RC1000_EXPORT_DEVICE gives the platform.
struct DeviceEntry {
  static constexpr unsigned kAbi = 1;

  unsigned abi;
  sc_core::sc_simcontext* (*kernel)();  // shows which SystemC the library is linked with
  void (*create)(const char* name, PciDevice& device);
};

}  // namespace rc1000

// Use this once in the library, outside any namespace. The platform calls
//
//   void create(const char* name, rc1000::PciDevice& device);
//
// during elaboration, once for each instance. It must construct the module with that name, and fill
// in `device`. It may throw a std::exception, whose text becomes the error.
#define RC1000_EXPORT_DEVICE(create)                                                          \
  extern "C" __attribute__((visibility("default"))) const rc1000::DeviceEntry*                \
  rc1000_device_entry() {                                                                     \
    static const rc1000::DeviceEntry entry{                                                   \
        rc1000::DeviceEntry::kAbi, [] { return sc_core::sc_get_curr_simcontext(); }, create}; \
    return &entry;                                                                            \
  }

#endif
