#pragma once

#include <array>
#include <string_view>
#include <utility>

#include "weft/adapter.hpp"

namespace weft::detail {

/// Each flag of `Features`, with its name in messages and in JSON.
inline constexpr auto feature_names = std::to_array<std::pair<bool Features::*, std::string_view>>({
    {&Features::f16, "f16"},
    {&Features::bf16, "bf16"},
    {&Features::f64, "f64"},
    {&Features::int8, "int8"},
    {&Features::int16, "int16"},
    {&Features::int64, "int64"},
    {&Features::subgroups, "subgroups"},
    {&Features::atomic_int64, "atomic_int64"},
    {&Features::atomic_f32, "atomic_f32"},
    {&Features::atomic_f64, "atomic_f64"},
});
static_assert(feature_names.size() == sizeof(Features));

}  // namespace weft::detail
