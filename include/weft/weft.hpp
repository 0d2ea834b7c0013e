#pragma once

// All of Weft's public API.

#include "weft/array.hpp"
#include "weft/compile.hpp"
#include "weft/complex.hpp"
#include "weft/convolve.hpp"
#include "weft/device.hpp"
#include "weft/elementwise_function.hpp"
#include "weft/error.hpp"
#include "weft/expression.hpp"
#include "weft/fft.hpp"
#include "weft/kernel_print.hpp"
#include "weft/notice.hpp"
#include "weft/npy.hpp"
#include "weft/ops.hpp"
#include "weft/placement.hpp"
#include "weft/scan.hpp"
#include "weft/segments.hpp"
#include "weft/semiring.hpp"
#include "weft/semiring_ops.hpp"
#include "weft/sort.hpp"
#include "weft/sparse.hpp"
