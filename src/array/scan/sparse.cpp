#include "weft/sparse.hpp"

#include <utility>

#include "array/graph/elementwise.hpp"
#include "array/graph/types.hpp"
#include "array/graph/view.hpp"
#include "array/scan/index_lists.hpp"
#include "array/scan/launch_segments.hpp"
#include "array/schedule/schedule.hpp"
#include "array/semiring/source.hpp"
#include "weft/ops.hpp"

namespace weft {

using namespace arrays;

namespace {

constexpr std::string_view matrix_name = "CsrMatrix";

// `list`, or a copy if kernels cannot read it in runs.
Array in_runs(const Array& list) {
  const View& view = view_of(matrix_name, list);
  const auto lock = lock_graph();
  const bool aligned = view.storage->address % run_bytes == 0 &&
                       view.walk.offset * size_of(list.dtype()) % run_bytes == 0;
  return aligned && list.contiguous() ? list : copy(list);
}

Array checked_data(const Array& data, const Array& indices) {
  const View& view = view_of(matrix_name, data);
  refuse_complex(matrix_name, view.storage->dtype);
  if (view.shape != indices.shape()) {
    fail(ErrorCode::invalid_argument, "{}: the data have shape {}, but the indices {}", matrix_name,
         text_of(view.shape), text_of(indices.shape()));
  }
  return in_runs(data);
}

Array product(std::string_view name, const CsrMatrix& matrix, const Array& x,
              const Semiring& semiring, bool winner) {
  Shape shape = view_of(name, x).shape;
  if (shape.empty() || shape.size() > 2 || shape[0] != matrix.columns()) {
    fail(ErrorCode::invalid_argument, "{}: a matrix of shape {} cannot multiply shape {}", name,
         text_of(Shape{matrix.rows(), matrix.columns()}), text_of(shape));
  }
  shape[0] = matrix.rows();
  const DType type = semiring_type(name, semiring, promote_types(matrix.data().dtype(), x.dtype()));
  Monoid monoid = Monoid::of(name, semiring, type);
  if (winner) monoid = monoid.winner();
  if (matrix.data().size() == 0) return constant(name, shape, monoid.of_nothing(), monoid.result());

  const Array inputs[] = {matrix.data(), matrix.indices(), matrix.indptr().offsets(), x};
  Launcher launch = [monoid](const Device& device, std::span<const Placed> placed,
                             const RawBuffer& output) {
    launch_sparse_product(device, monoid, placed[0], placed[1], placed[2], placed[3], output);
  };
  return make_primitive(name, monoid.result(), std::move(shape), inputs, std::move(launch));
}

}  // namespace

CsrMatrix::CsrMatrix(const Array& data, const Array& indices, const Segments& indptr,
                     std::int64_t columns)
    : indptr_(indptr), columns_(columns) {
  if (columns < 0) {
    fail(ErrorCode::invalid_argument, "{}: there cannot be {} columns", matrix_name, columns);
  }
  check_indices(matrix_name, indices, columns);
  if (indptr.end() > indices.size()) {
    fail(ErrorCode::invalid_argument, "{}: indptr[{}] is {}, which is past the {} entries",
         matrix_name, indptr.size(), indptr.end(), indices.size());
  }
  data_ = checked_data(data, indices);
  indices_ = in_runs(indices);
}

CsrMatrix CsrMatrix::with_data(const Array& data) const {
  CsrMatrix matrix = *this;
  matrix.data_ = checked_data(data, indices_);
  return matrix;
}

Array csr_matvec(const CsrMatrix& matrix, const Array& x, const Semiring& semiring) {
  return product("csr_matvec", matrix, x, semiring, false);
}

Array csr_matvec_winner(const CsrMatrix& matrix, const Array& x, const Semiring& semiring) {
  constexpr std::string_view name = "csr_matvec_winner";
  require_winners(name, semiring);
  return product(name, matrix, x, semiring, true);
}

}  // namespace weft
