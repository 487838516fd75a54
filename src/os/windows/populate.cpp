#include "os/populate.hpp"

namespace onnxwire::os {

bool populate_huge_page(void* /*start*/) noexcept { return false; }

}  // namespace onnxwire::os
