#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "weft/reflection.hpp"

namespace weft {

/// A way of reaching devices.
enum class Backend : std::uint8_t { cuda, hip, metal, d3d12, vulkan, opencl, cpu, check };

/// The back end's name in a device id, such as "cuda".
std::string_view name_of(Backend backend);

/// What sort of processor a device is.
enum class DeviceKind : std::uint8_t { discrete_gpu, integrated_gpu, cpu, software };

/// The most that a device allows.
struct Limits {
  std::uint64_t buffer_bytes = 0;           ///< In one buffer.
  std::uint64_t workgroup_bytes = 0;        ///< Of workgroup memory in one kernel.
  std::uint32_t workgroup_invocations = 0;  ///< In one workgroup.
  std::array<std::uint32_t, 3> workgroup_size{};
  /// Workgroups in one hardware dispatch. Larger grids work: they are split unseen.
  std::array<std::uint32_t, 3> dispatch_groups{};
  /// The iterations, of all loops together, after which the driver silently ends an invocation's
  /// loops; 0 if it never does.
  std::uint32_t loop_iterations = 0;
};

/// A product of subgroup matrices, `rows` by `depth` times `depth` by `columns`.
struct MatrixShape {
  DType operand = DType::f16;
  DType result = DType::f32;
  std::uint32_t rows = 0;
  std::uint32_t columns = 0;
  std::uint32_t depth = 0;

  bool operator==(const MatrixShape&) const = default;
};

/// What a device's matrix units do. Every other product runs too, on its ordinary arithmetic.
struct MatrixUnits {
  std::vector<MatrixShape> shapes;  ///< Of subgroup matrices.
  bool workgroup_matrices = false;  ///< Whether they take `workgroupMatrixMultiplyAccumulate`.
  bool async_copies = false;        ///< Whether `copyRunAsync` overlaps with other work.
};

/// A device that can be opened.
struct AdapterInfo {
  std::string id;  ///< Such as "cuda:0"; `open_device` takes it.
  Backend backend = Backend::cpu;
  DeviceKind kind = DeviceKind::cpu;
  std::string name;
  std::string vendor;
  std::string driver;  ///< The driver's version, for people.
  std::uint64_t memory_bytes = 0;
  std::uint32_t compute_units = 1;  ///< Multiprocessors or cores.
  std::uint32_t subgroup_size = 1;
  bool subnormals = true;  ///< Whether f32 arithmetic keeps subnormal numbers.
  Limits limits;
  Features features;
  MatrixUnits matrix_units;
  bool graphics = false;  ///< Whether it can draw (weft/graphics.hpp), and not only compute.
};

/// Why a back end has no device.
struct AbsentBackend {
  Backend backend = Backend::cpu;
  std::string reason;
};

/// Every device, in the order in which "auto" prefers them.
std::vector<AdapterInfo> adapters();

/// Every back end that has no device here.
std::vector<AbsentBackend> absent_backends();

}  // namespace weft
