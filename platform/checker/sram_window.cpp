#include "platform/checker/sram_window.h"

#include <fcntl.h>
#include <rc1000/card.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <new>
#include <vector>

namespace rc1000::platform {
namespace {

constexpr std::size_t kBankBytes = RC1000_CARD_BANK_BYTES;

bool map_at(void* address, std::size_t bytes, int file) {
  return mmap(address, bytes, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_FIXED, file, 0) == address;
}

}  // namespace

SramWindow::SramWindow(std::span<std::uint8_t> store) {
  // On a page fault the kernel also maps nearby pages, but never across a multiple of a bank's
  // size. So the window is aligned to that size.
  const std::size_t room = store.size() + kBankBytes;
  void* start = mmap(nullptr, room, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (start == MAP_FAILED) throw std::bad_alloc();
  reserved_ = {static_cast<std::uint8_t*>(start), room};
  window_ = reserved_.data() +
            (kBankBytes - reinterpret_cast<std::uintptr_t>(start) % kBankBytes) % kBankBytes;

  const int file = memfd_create("rc1000 SRAM", MFD_CLOEXEC);
  const bool shared = file >= 0 && write(file, store.data(), store.size()) == std::ssize(store) &&
                      map_at(window_, store.size(), file) &&
                      map_at(store.data(), store.size(), file);
  close(file);
  if (!shared) {
    munmap(start, room);
    throw std::bad_alloc();
  }
  page_map_ = open("/proc/self/pagemap", O_RDONLY | O_CLOEXEC);
}

SramWindow::~SramWindow() {
  close(page_map_);
  munmap(reserved_.data(), reserved_.size());
}

bool SramWindow::was_accessed(unsigned bank) const {
  constexpr std::uint64_t kPresent = std::uint64_t{1} << 63;
  const auto page_bytes = static_cast<std::size_t>(sysconf(_SC_PAGESIZE));
  const auto first = reinterpret_cast<std::uintptr_t>(window_ + bank * kBankBytes) / page_bytes;
  std::vector<std::uint64_t> pages(kBankBytes / page_bytes);
  return pread(page_map_, pages.data(), std::span(pages).size_bytes(),
               static_cast<off_t>(first * sizeof pages[0])) > 0 &&
         std::ranges::any_of(pages, [](std::uint64_t page) { return (page & kPresent) != 0; });
}

void SramWindow::forget(unsigned bank) const {
  madvise(window_ + bank * kBankBytes, kBankBytes, MADV_DONTNEED);
}

}  // namespace rc1000::platform
