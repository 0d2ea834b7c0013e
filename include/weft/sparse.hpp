#pragma once

#include <cstdint>

#include "weft/array.hpp"
#include "weft/segments.hpp"
#include "weft/semiring.hpp"

namespace weft {

/// A sparse matrix in compressed rows. Where it has no entry, it holds the zero of the semiring
/// that it is used in. A row's entries may be in any order, and may repeat a column.
class CsrMatrix {
 public:
  /// As SciPy's `csr_array((data, indices, indptr))`: row i has the entries from `indptr[i]` up to
  /// `indptr[i + 1]`, each with its weight in `data` and its column in `indices`. This checks the
  /// last two at once, and they must not be written while it is in use.
  CsrMatrix(const Array& data, const Array& indices, const Segments& indptr, std::int64_t columns);

  /// The same entries with other weights, which needs no new check.
  CsrMatrix with_data(const Array& data) const;

  /// The number of rows.
  std::int64_t rows() const { return indptr_.size(); }
  /// The number of columns.
  std::int64_t columns() const { return columns_; }
  /// The weight of each entry.
  const Array& data() const { return data_; }
  /// The column of each entry.
  const Array& indices() const { return indices_; }
  /// The entries of each row.
  const Segments& indptr() const { return indptr_; }

 private:
  Array data_;
  Array indices_;
  Segments indptr_;
  std::int64_t columns_;
};

/// The product of `matrix` and the vector `x`, or each column of `x` if that has two axes. The work
/// is balanced whatever the rows' lengths, and gives the same bits on each run on one device.
Array csr_matvec(const CsrMatrix& matrix, const Array& x,
                 const Semiring& semiring = Semiring::probability());

/// In the tropical or the max-plus semiring, the first entry whose term is each element of
/// `csr_matvec`, as its position (i64) in the matrix's `data`; -1 for a row with no entries.
Array csr_matvec_winner(const CsrMatrix& matrix, const Array& x, const Semiring& semiring);

}  // namespace weft
