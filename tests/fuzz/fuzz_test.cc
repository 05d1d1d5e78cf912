// The short run: each target's kept inputs, and seeded changes to them.
#include <random>
#include <set>

#include "tests/fuzz/targets.h"
#include "tests/support/fixtures.h"

namespace tundish::test {
namespace {

std::set<std::filesystem::path> Listed(const std::filesystem::path& folder) {
  return {std::filesystem::directory_iterator(folder), {}};
}

std::string Changed(std::string input, std::mt19937& random) {
  constexpr std::string_view kMarks = "\"',;\t\n\r\\/()[]{}<>=-.:%0919e \xFF";
  for (int changes = 1 + random() % 4; changes > 0 && !input.empty(); --changes) {
    const size_t at = random() % input.size(), from = random() % input.size(), length = 1 + random() % 16;
    const int kind = random() % 4;
    if (kind == 0) input[at] = kMarks[from % kMarks.size()];
    if (kind == 1) input[at] = random();
    if (kind == 2) input.erase(at, length);
    if (kind == 3) input.insert(at, input.substr(from, length));
  }
  return input;
}

TEST(Parsers, KeepTheirPromisesOnKeptInputsAndOnChangesToThem) {
  constexpr int kChanges = 300;
  const fuzz::Targets targets = fuzz::AllTargets();
  EXPECT_EQ(Listed(SourcePath("tests/fuzz/inputs")).size(), targets.size());
  for (const auto& [name, target] : targets) {
    std::vector<std::string> inputs;
    for (const std::filesystem::path& file : Listed(SourcePath("tests/fuzz/inputs") / name)) {
      const absl::Status verdict = target(inputs.emplace_back(Must(ReadFile(file))));
      EXPECT_EQ(fuzz::FaultIn(verdict), "") << file;
      // A seed that is refused would lead a fuzzer nowhere.
      if (!file.filename().string().starts_with("found-")) EXPECT_OK(verdict) << file;
    }
    std::mt19937 random(1);
    for (int i = 0; i < kChanges; ++i) {
      const std::string input = Changed(inputs[i % inputs.size()], random);
      EXPECT_EQ(fuzz::FaultIn(target(input)), "")
          << name << ": " << testing::PrintToString(input.substr(0, 2000));
    }
  }
}

TEST(Verdicts, AreFaultsUnlessTheyBlameTheInputInText) {
  EXPECT_EQ(fuzz::FaultIn(InvalidArgument("row 3")), "");
  EXPECT_NE(fuzz::FaultIn(InvalidArgument("row \xFF")), "");
  EXPECT_NE(fuzz::FaultIn(absl::InternalError("row 3")), "");
}

}  // namespace
}  // namespace tundish::test
