#include <malloc.h>

#include "models/base/huge_pages.hpp"

// First touches of small pages are much of the time of a short run.
namespace tilesim {
namespace {

void prepare_heap(int /*argc*/, char** /*argv*/, char** /*environment*/) {
  constexpr size_t kFirstHeapBytes = 12 * kMiB;
  // Work records come and go in bands. Giving their pages back each time would fault them in anew.
  mallopt(M_TRIM_THRESHOLD, 32 * kMiB);
  // Threads allocate seldom and in blocks, so they can share these pages.
  mallopt(M_ARENA_MAX, 1);
  mallopt(M_MMAP_THRESHOLD, 2 * kFirstHeapBytes);
  image_room<std::byte>(kFirstHeapBytes);
  // Above the 3 MiB that SystemC clears as it is loaded.
  mallopt(M_MMAP_THRESHOLD, 4 * kMiB);
}

/// The loader calls it before the libraries' constructors.
[[gnu::used, gnu::section(".preinit_array")]] constexpr auto kPrepareHeap = &prepare_heap;

}  // namespace
}  // namespace tilesim
