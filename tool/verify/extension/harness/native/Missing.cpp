// Linked into each legacy library, in the place of what the reference declares and does not define.
#include <stdexcept>

extern "C" void thcm_missing() {
  throw std::runtime_error("the reference THC has no body for this");
}
