#include "c_api/boundary.hpp"

#include <new>
#include <stdexcept>
#include <string>

#include "base/format.hpp"

namespace weft::c {
namespace {

struct Refusal : std::runtime_error {
  using runtime_error::runtime_error;
};

thread_local std::string last_message;
thread_local const char* last_error = "";

static_assert(static_cast<int>(ErrorCode::invalid_argument) + 1 == WEFT_INVALID_ARGUMENT &&
              static_cast<int>(ErrorCode::cancelled) + 1 == WEFT_CANCELLED);

WeftStatus describe_failure(std::string_view function) {
  try {
    throw;
  } catch (const Error& error) {
    last_message = error.what();
    return static_cast<WeftStatus>(static_cast<int>(error.code()) + 1);
  } catch (const Refusal& refusal) {
    last_message = formatted("{}: {}", function, refusal.what());
    return WEFT_INVALID_ARGUMENT;
  } catch (const std::bad_alloc&) {
    throw;
  } catch (const std::length_error&) {
    throw std::bad_alloc();
  } catch (const std::exception& error) {
    last_message = formatted("{}: {}", function, error.what());
  } catch (...) {
    last_message = formatted("{}: a callback threw an exception", function);
  }
  return WEFT_INTERNAL;
}

}  // namespace

WeftStatus note_failure(std::string_view function) noexcept {
  try {
    const WeftStatus status = describe_failure(function);
    last_error = last_message.c_str();
    return status;
  } catch (...) {
    last_error = "out of host memory";
    return WEFT_OUT_OF_MEMORY;
  }
}

void refuse(std::string_view why) { throw Refusal(std::string(why)); }

void require_pointer(const void* pointer, std::string_view name) {
  if (pointer == nullptr) refuse(formatted("'{}' is null", name));
}

}  // namespace weft::c

const char* weft_last_error() { return weft::c::last_error; }

const char* weft_version() { return WEFT_VERSION; }
