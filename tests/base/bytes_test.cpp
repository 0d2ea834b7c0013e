#include "base/bytes.hpp"

#include <string>
#include <tuple>

#include "base/hash.hpp"
#include "support/errors.hpp"

namespace weft::test {
namespace {

TEST(Bytes, ReadBackAndRefuseToRunPastTheEnd) {
  ByteWriter writer;
  writer(7, std::string("text"), 0.5);
  const std::string bytes = writer.take();
  int number = 0;
  std::string text;
  double real = 0;
  ByteReader{bytes}(number, text, real);
  EXPECT_EQ(std::tie(number, text, real), std::tuple(7, "text", 0.5));
  EXPECT_TRUE(fails(ErrorCode::io, {"cut short"},
                    [&] { ByteReader{bytes.substr(0, 14)}(number, text, real); }));
}

TEST(Bytes, AFlagThatIsNeitherZeroNorOneIsRefused) {
  bool flag = false;
  ByteReader{"\1"}(flag);
  EXPECT_TRUE(flag);
  EXPECT_TRUE(fails(ErrorCode::io, {"damaged"}, [&] { ByteReader{"\2"}(flag); }));
}

TEST(Hashes, AreXxh3) { EXPECT_EQ(hash_of("").hex(), "99aa06d3014798d86001c324468d497f"); }

}  // namespace
}  // namespace weft::test
