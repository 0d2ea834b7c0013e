// The names that metal-cpp and the driver take from macOS's own headers, for check_driver.
#pragma once

#include <math.h>
#include <stddef.h>
#include <stdint.h>

#define TARGET_OS_OSX 1

struct objc_object {};
using SEL = struct objc_selector*;
using Class = struct objc_class*;
extern "C" {
Class objc_lookUpClass(const char* name);
objc_object* objc_getProtocol(const char* name);
SEL sel_registerName(const char* name);
void objc_msgSend();
void objc_msgSend_fpret();
void objc_msgSend_stret();
}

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
using dispatch_data_t = struct dispatch_data_s*;
using dispatch_queue_t = struct dispatch_queue_s*;
using kern_return_t = int;
using task_id_token_t = unsigned;
