// The names that metal-cpp takes from macOS's frameworks, for scripts/check_macos.
#pragma once

#include <dispatch/dispatch.h>

using CFTimeInterval = double;
using CGFloat = double;
struct CGPoint {
  CGFloat x, y;
};
struct CGSize {
  CGFloat width, height;
};
struct CGRect {
  CGPoint origin;
  CGSize size;
};
using CGColorSpaceRef = struct CGColorSpace*;
using IOSurfaceRef = struct IOSurface*;
