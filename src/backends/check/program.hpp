#pragma once

#include <memory>
#include <utility>

#include "hal/program.hpp"
#include "interpreter/interpreter.hpp"

namespace weft::check {

/// A module that is ready to be interpreted.
struct Program final : hal::Program {
  Program(std::unique_ptr<ir::Module> module, const interpreter::Options& options)
      : code(std::move(module), options) {}

  interpreter::Program code;
};

}  // namespace weft::check
