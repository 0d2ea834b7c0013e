#pragma once

#include <memory>
#include <utility>

#include "device/block.hpp"
#include "weft/device.hpp"

namespace weft::detail {

/// The way between the public handles and the state behind them.
struct Access {
  template <class Handle>
  static const auto& state(const Handle& handle) {
    return handle.state_;
  }
  template <class Handle, class State>
  static Handle handle(State state) {
    Handle handle;
    handle.state_ = std::move(state);
    return handle;
  }

  static Slice slice(const RawBuffer& buffer) {
    return {buffer.block_.get(), buffer.offset_, buffer.size_};
  }
  static std::shared_ptr<Block> block(RawBuffer buffer) { return std::move(buffer.block_); }
  static RawBuffer buffer(std::shared_ptr<Block> block, std::uint64_t offset, std::uint64_t size) {
    RawBuffer buffer;
    buffer.block_ = std::move(block);
    buffer.offset_ = offset;
    buffer.size_ = size;
    return buffer;
  }
};

}  // namespace weft::detail
