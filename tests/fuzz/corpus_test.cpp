#include "core/os/files.h"
#include "tests/fuzz/targets.h"
#include "tests/support/support.h"

namespace stonezero {
namespace {

// Files named seed-* are valid input. The others once broke a parser.
TEST(Fuzz, EveryKeptInputIsHandled) {
  for (const auto& [name, target] : fuzz_targets()) {
    int seeds = 0;
    for (const auto& file :
         std::filesystem::directory_iterator(source_path("tests/data/fuzz") / name)) {
      SCOPED_TRACE(file.path().string());
      bool accepted = false;
      ASSERT_NO_THROW(accepted = target(read_file(file.path(), 1 << 20)));
      if (!file.path().filename().string().starts_with("seed-")) continue;
      ++seeds;
      EXPECT_TRUE(accepted);
    }
    EXPECT_GT(seeds, 0) << name;
  }
}

}  // namespace
}  // namespace stonezero
