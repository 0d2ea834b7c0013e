#include "base/process.hpp"

#include <gmock/gmock.h>

#include "base/library.hpp"
#include "base/subprocess.hpp"
#include "support/errors.hpp"
#include "support/scratch.hpp"

namespace weft::test {
namespace {

using testing::HasSubstr;

TEST(Libraries, NameWhatIsMissing) {
  EXPECT_TRUE(
      fails(ErrorCode::unsupported, {"libweft-absent.so"}, [] { Library{"libweft-absent.so"}; }));
}

TEST(Process, AForkChangesTheGenerationInTheChildOnly) {
  const std::uint32_t before = fork_generation();
  EXPECT_TRUE(holds_in_child([&] { return fork_generation() != before; }));
  EXPECT_EQ(fork_generation(), before);
}

TEST(Process, TheCacheFolderFollowsTheEnvironment) {
  const ScratchVariable on("WEFT_CACHE", ""), unset("WEFT_CACHE_DIR", ""), home("HOME", "/h");
  const ScratchVariable relative("XDG_CACHE_HOME", "relative");
  EXPECT_EQ(cache_folder(), "/h/.cache/weft");
  const ScratchVariable base("XDG_CACHE_HOME", "/x");
  EXPECT_EQ(cache_folder(), "/x/weft");
  const ScratchVariable own("WEFT_CACHE_DIR", "/own");
  EXPECT_EQ(cache_folder(), "/own");
  const ScratchVariable off("WEFT_CACHE", "off");
  EXPECT_EQ(cache_folder(), std::nullopt);
}

TEST(Subprocesses, GiveTheirOutputOrSayWhatWentWrong) {
  const CommandResult run = run_command({{"sh", "-c", "echo $HOME; exit 4"}, {"HOME=given"}});
  EXPECT_EQ(run.output, "given\n");
  EXPECT_EQ(run.failure, "sh exited with status 4");
  EXPECT_THAT(run_command({{"/no/such/program"}}).failure, HasSubstr("cannot be started"));
  EXPECT_THAT(run_command({{"sleep", "1000"}, {}, 0.05}).failure, HasSubstr("was stopped"));
}

}  // namespace
}  // namespace weft::test
