/* Lets an exception out of a simulated thread. */
#include <stdexcept>

#include "mistake.h"

static void work(void* fixed) {
  try {
    throw std::runtime_error("example failure");
  } catch (const std::exception&) {
    if (!*static_cast<bool*>(fixed)) throw;
  }
}

static void drive(bool fixed) {
  rc1000_thread* thread = nullptr;
  check(rc1000_thread_start(node, work, &fixed, &thread)); /* cited */
  check(rc1000_thread_join(thread));
}
