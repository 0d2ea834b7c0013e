// The definitions behind metal-cpp, and nothing else: the linker then leaves this file out of a
// program that has its own.

#define NS_PRIVATE_IMPLEMENTATION
#define CA_PRIVATE_IMPLEMENTATION
#define MTL_PRIVATE_IMPLEMENTATION

#include "backends/metal/api.hpp"
