#include "weft/npy.hpp"

#include <gmock/gmock.h>
#include <rapidcheck.h>

#include <fstream>
#include <random>
#include <string>
#include <vector>

#include "array/npy/header.hpp"
#include "base/file.hpp"
#include "base/format.hpp"
#include "support/errors.hpp"
#include "weft/ops.hpp"

namespace weft {
namespace {

using namespace std::string_literals;
using test::fails;
using testing::ElementsAre;

/// A file with this dictionary, unpadded, and this data.
std::string file_of(const std::string& dictionary, const std::string& data = "", char version = 1) {
  std::string file = "\x93NUMPY"s + version + '\0';
  for (int i = 0; i < (version == 1 ? 2 : 4); ++i) {
    file += static_cast<char>(dictionary.size() >> (8 * i));
  }
  return file + dictionary + data;
}

std::string dictionary_of(std::string_view type, std::string_view shape, bool fortran = false) {
  return formatted("{{'descr': {}, 'fortran_order': {}, 'shape': {}, }}\n", type,
                   fortran ? "True" : "False", shape);
}

std::vector<std::byte> bytes_of(const Array& array) {
  std::vector<std::byte> bytes(array.size_bytes());
  array.read_bytes(bytes);
  return bytes;
}

class Npy : public testing::Test {
 protected:
  void TearDown() override { remove_file(path); }

  Array load_text(const std::string& contents) const {
    write_file(path, contents);
    return load(path);
  }

  const std::string path = formatted("{}weft-{}.npy", testing::TempDir(), std::random_device()());
};

// Files that users have stored must open in every later release: never change these bytes.
TEST_F(Npy, TheStoredFormatIsFixed) {
  const auto stored = [](const std::string& dictionary, const std::string& data) {
    return "\x93NUMPY\1\0\x76\0"s + dictionary + std::string(117 - dictionary.size(), ' ') + "\n" +
           data;
  };
  const std::vector<std::pair<Array, std::string>> files = {
      {Array({1.0f, -2.0f}), stored("{'descr': '<f4', 'fortran_order': False, 'shape': (2,), }",
                                    "\0\0\x80\x3f\0\0\0\xc0"s)},
      {Array({BFloat16(1.5)}, Shape{}),
       stored("{'descr': '<V2', 'fortran_order': False, 'shape': (), }", "\xc0\x3f")},
      {Array({true, false}, Shape{2, 1}),
       stored("{'descr': '|b1', 'fortran_order': False, 'shape': (2, 1), }", "\1\0"s)},
  };
  for (const auto& [array, contents] : files) {
    save(path, array);
    EXPECT_EQ(read_file(path), contents);
    const Array loaded = load_text(contents);
    EXPECT_EQ(loaded.dtype(), array.dtype());
    EXPECT_EQ(loaded.shape(), array.shape());
    EXPECT_EQ(bytes_of(loaded), bytes_of(array));
  }
}

TEST_F(Npy, AnyArraySurvivesSavingAndLoading) {
  EXPECT_TRUE(rc::check([&] {
    const auto dtype = static_cast<DType>(*rc::gen::inRange(0, static_cast<int>(DType::f64) + 1));
    Shape shape(*rc::gen::inRange(0, 4));
    std::size_t size = size_of(dtype);
    for (std::int64_t& length : shape) size *= length = *rc::gen::inRange(0, 5);
    std::vector<std::byte> bytes(size);
    for (std::byte& byte : bytes) {
      byte = static_cast<std::byte>(*rc::gen::inRange(0, dtype == DType::boolean ? 2 : 256));
    }
    save(path, Array(bytes, dtype, shape));
    const Array loaded = load(path);
    RC_ASSERT(loaded.dtype() == dtype && loaded.shape() == shape && bytes_of(loaded) == bytes);
  }));
}

TEST_F(Npy, HeadersOfEveryAgeLoad) {
  const std::string data = "\1\0\2\0\3\0"s;
  const std::string plain = dictionary_of("'<i2'", "(3,)");
  for (const std::string& contents : {
           file_of(plain, data, 1),
           file_of(plain, data, 2),
           file_of(plain, data, 3),
           file_of(plain + std::string(100'000, ' '), data, 2),
           file_of(plain + " ", data),
           file_of(plain, data + "a second array"),
           file_of(dictionary_of("u'<i2'", "(3L,)"), data),
           file_of(dictionary_of("'=i2'", "( 3 , )"), data),
           file_of(dictionary_of("'>i2'", "(3,)"), "\0\1\0\2\0\3"s),
           file_of(R"({"shape":(3,),"fortran_order":True,"descr":"<i2"})", data),
       }) {
    EXPECT_THAT((load_text(contents) + 1).to_vector<int>(), ElementsAre(2, 3, 4));
    EXPECT_EQ(read_file(path), contents);
  }
}

TEST_F(Npy, FortranOrderRunsDownTheColumns) {
  const Array matrix = load_text(file_of(dictionary_of("'|u1'", "(2, 3)", true), "\1\4\2\5\3\6"));
  EXPECT_EQ(matrix.shape(), (Shape{2, 3}));
  EXPECT_THAT(matrix.to_vector<int>(), ElementsAre(1, 2, 3, 4, 5, 6));
}

TEST_F(Npy, AnyNonzeroByteIsTrue) {
  const Array flags = load_text(file_of(dictionary_of("'|b1'", "(3,)"), "\0\1\xfe"s));
  EXPECT_EQ(sum(flags).item<int>(), 2);
}

TEST_F(Npy, AFaultyFileIsRefusedWithItsNameAndTheCause) {
  const std::vector<std::pair<std::string, std::string_view>> files = {
      {"", "empty"},
      {"plain text", "not a .npy"},
      {"\x93NUMPY\1", "truncated"},
      {"\x93NUMPY\2\0\xff\xff\xff\xff{"s, "truncated"},
      {file_of("{}", "", 4), "version is 4.0"},
      {file_of("{'descr': '<f4', 'shape': ()}"), "no 'fortran_order'"},
      {file_of("{'colour': 1}"), "unknown key 'colour'"},
      {file_of("{'descr': '<f4"), "malformed"},
      {file_of(dictionary_of("'<f4'", "(1.5,)")), "malformed"},
      {file_of(dictionary_of("'<f4'", "(-1,)")), "negative length -1"},
      {file_of(dictionary_of("'<f4'", "(2,)"), "1234567"), "takes 8 bytes, but it holds only 7"},
      {file_of(dictionary_of("'<f4'", "(1000000000000,)")), "takes 4000000000000 bytes"},
      {file_of(dictionary_of("'<f4'", "(4294967296, 4294967296)")), "overflows"},
      {file_of(dictionary_of("'<f4'", "(0, 4611686018427387904)")), "overflows"},
      {file_of(dictionary_of("'<f4'", "(99999999999999999999,)")), "overflows"},
      {file_of(dictionary_of("'|O'", "(1,)")), "pickled"},
      {file_of(dictionary_of("'<c32'", "(0,)")), "<c32"},
      {file_of(dictionary_of("''", "(0,)")), "type ''"},
      {file_of(dictionary_of("[('x', '<f4')]", "(0,)")), "structured"},
  };
  for (const auto& file : files) {
    EXPECT_TRUE(fails(ErrorCode::io, {path, file.second}, [&] { load_text(file.first); }));
  }
}

TEST_F(Npy, TooManyAxesExceedALimit) {
  std::string shape = "(";
  for (int axis = 0; axis <= max_dimensions; ++axis) shape += "1,";
  EXPECT_TRUE(fails(ErrorCode::limit_exceeded, {path, "64 axes"},
                    [&] { load_text(file_of(dictionary_of("'|u1'", shape + ")"), "x")); }));
}

TEST_F(Npy, EveryPrefixOfAFileIsRefused) {
  const std::string whole = file_of(dictionary_of("'<i2'", "(2, 1)"), "abcd");
  for (std::size_t size = 0; size < whole.size(); ++size) {
    EXPECT_TRUE(fails(ErrorCode::io, {path}, [&] { load_text(whole.substr(0, size)); })) << size;
  }
}

TEST_F(Npy, WritingToALoadedArrayLeavesItsFileAlone) {
  save(path, Array({1, 2, 3}));
  const Array loaded = load(path);
  loaded += 10;
  EXPECT_THAT(loaded.to_vector<int>(), ElementsAre(11, 12, 13));
  EXPECT_THAT(load(path).to_vector<int>(), ElementsAre(1, 2, 3));
}

TEST_F(Npy, SavingOverAFileLeavesTheArraysLoadedFromItAlone) {
  save(path, Array({1, 2, 3}));
  const Array loaded = load(path);
  save(path, loaded[Slice{.step = -2}]);
  EXPECT_THAT(load(path).to_vector<int>(), ElementsAre(3, 1));
  EXPECT_THAT(loaded.to_vector<int>(), ElementsAre(1, 2, 3));
}

TEST_F(Npy, AFailedSaveLeavesTheOldFile) {
  write_file(path, "old");
  EXPECT_THROW(save(path, Array()), Error);
  EXPECT_EQ(read_file(path), "old");
}

TEST_F(Npy, AFileOfMoreThanFourGibibytesIsMappedAndIndexed) {
  constexpr std::int64_t length = (std::int64_t{1} << 32) + 3;
  const std::string header = npy::write_header(DType::u8, {length});
  // A sparse file: only its two ends take any room.
  std::ofstream(path, std::ios::binary)
      .write(header.data(), std::ssize(header))
      .seekp(length - 2, std::ios::cur)
      .write("\7\11", 2);
  const Array loaded = load(path);
  EXPECT_EQ(loaded.size(), length);
  EXPECT_THAT(loaded[Slice{.start = -3}].to_vector<std::uint8_t>(), ElementsAre(0, 7, 9));
}

}  // namespace
}  // namespace weft
