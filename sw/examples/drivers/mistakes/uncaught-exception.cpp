/* Lets an exception out of a simulated thread. */
#include <stdexcept>

#include "mistake.h"

static void work(void* mended) {
  try {
    throw std::runtime_error("out of ideas");
  } catch (const std::exception&) {
    if (!*static_cast<bool*>(mended)) throw;
  }
}

static void drive(bool mended) {
  rc1000_thread* thread = nullptr;
  check(rc1000_thread_start(node, work, &mended, &thread)); /* cited */
  check(rc1000_thread_join(thread));
}
