// The commands in the README and the manual, as they stand in the Markdown.
#include <absl/strings/str_replace.h>

#include <regex>

#include "common/base/address.h"
#include "common/base/services.h"
#include "tests/support/command_test.h"

namespace tundish::test {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;

// In the order in which they can be followed on one stack. The other pages start and stop stacks of their
// own.
constexpr const char* kFollowed[] = {
    "README",    "link-prediction", "review",   "mappings",    "texts",     "ontologies",
    "questions", "rules",           "property", "metallurgy",  "diagnosis", "vibration",
    "failure",   "route",           "units",    "unit-causes", "api",       "http"};

// The lines of a page's shell blocks, with continued ones joined.
std::vector<std::string> CommandsOf(const fs::path& page) {
  const std::string text = absl::StrReplaceAll(Must(ReadFile(page)), {{"\\\n", ""}});
  std::vector<std::string> commands;
  bool in_block = false;
  for (const std::string_view line : absl::StrSplit(text, '\n', absl::SkipEmpty())) {
    if (in_block && line != "```") commands.emplace_back(line);
    if (line.starts_with("```")) in_block = line == "```sh";
  }
  return commands;
}

// All but scripts that build or start things, synopses, and a play of minutes.
bool IsRun(const std::string& command) {
  static const std::regex not_run("^(tools/|tundish-(rule|reasoning)|tundish units play)| RULE ");
  return !std::regex_search(command, not_run);
}

// What our programs say of a command, apart from a last flag that keeps it from running. "" if they take it.
std::string ObjectionTo(const std::string& command) {
  const TemporaryFolder folder = Must(TemporaryFolder::Make());
  const Ran ran = Must(RunProgram({"bash", "-c", "cd \"$0\" && " + command + " --stop-here", folder.path()}));
  return absl::StrContains(ran.errors, "not expected: --stop-here\n") ? "" : "it says: " + ran.errors;
}

class Manual : public CommandTest {
 protected:
  void Follow(const std::string& name) {
    const std::regex optional(R"( \[--[^\]]*\])");
    std::string script =
        absl::StrCat("source \"$0\"; cd \"$1\"; [[ $(type -t before_", name, ") ]] && before_", name, "\n");
    for (const std::string& command :
         CommandsOf(SourcePath(name == "README" ? "README.md" : "docs/" + name + ".md"))) {
      if (IsRun(command)) script += std::regex_replace(command, optional, "") + "\n";
    }
    for (const std::string_view process : kProcesses)
      absl::StrReplaceAll(
          {{Loopback(PortOf(process, kDefaultPort)), Loopback(PortOf(process, stack_->port()))}}, &script);
    fs::create_directory(stack_->folder() / name);
    const Ran ran = Must(RunProgram(
        {"bash", "-exo", "pipefail", "-c", script, SourcePath("tests/system/manual.sh"),
         stack_->folder() / name},
        {"HOME=" + stack_->folder().string(), "TUNDISH_DATA=", "TUNDISH_TOKEN=", "TUNDISH_CONFIG="}));
    EXPECT_EQ(ran.status, 0) << name << ":\n"
                             << ran.errors.substr(ran.errors.size() -
                                                  std::min<size_t>(ran.errors.size(), 1000));
    said_[name] = ran.output;
  }

  std::map<std::string, std::string> said_;
};

TEST_F(Manual, HasOnlyCommandsThatOurProgramsParse) {
  EXPECT_THAT(ObjectionTo("tundish causes g d --tip 3"), HasSubstr("--tip"));
  EXPECT_THAT(ObjectionTo("tundish causes g d e"), HasSubstr("not expected"));
  EXPECT_THAT(ObjectionTo("tundish causes g"), HasSubstr("DEFECT"));
  std::vector<fs::path> pages(fs::directory_iterator(SourcePath("docs")), {});
  pages.push_back(SourcePath("README.md"));
  // At the start, after && or as the service of compose, whose `link` is the container's own command.
  const std::regex ours(
      R"((?:^|&& |run --rm (?:-T |--no-deps )?)(tundish(?:-[a-z-]+)? (?!link ).*?) *(?: #| > | &&|$))");
  int parsed = 0;
  for (const fs::path& page : pages) {
    for (const std::string& line :
         page.extension() == ".md" ? CommandsOf(page) : std::vector<std::string>()) {
      // The next test runs these as they stand.
      if (std::ranges::count(kFollowed, page.stem().string()) > 0 && IsRun(line) &&
          !absl::StrContains(line, "[--"))
        continue;
      for (std::sregex_iterator match(line.begin(), line.end(), ours), end; match != end; ++match, ++parsed)
        EXPECT_EQ(ObjectionTo(absl::StrReplaceAll(match->str(1), {{"[", ""}, {"]", ""}, {"…", ""}})), "")
            << page << ": " << line;
    }
  }
  EXPECT_GT(parsed, 25);
}

TEST_F(Manual, CanBeFollowedOnTheDemo) {
  NEED_PROGRAM("grpcurl");
  NEED_PROGRAM("curl");
  Start({"--demo"});
  // The demo answers before its longer trainings end, and loading it again starts none anew.
  for (const std::string process : {"link_prediction", "reasoning_evaluator", "property", "route"})
    stack_->Try({"jobs", "cancel", process + "/jobs/1"}).IgnoreError();
  Run({"demo"});
  const std::string jobs = Run({"jobs", "list", "--format", "csv"});
  EXPECT_EQ(std::ranges::count(jobs, '\n'), 7) << jobs;

  fs::create_directories(stack_->folder() / ".local/share");
  fs::create_directory_symlink(stack_->data(), stack_->folder() / ".local/share/tundish");
  for (const char* page : kFollowed) Follow(page);

  EXPECT_THAT(said_["README"], testing::AllOf(HasSubstr("worn crack roll"), HasSubstr("mend the worn roll")));
  // grpcurl finds the method by reflection, and gets what the command line gets.
  const std::string csv = Run({"causes", "casting", "centre segregation", "--format", "csv"});
  const std::vector<std::string> best = absl::StrSplit(std::string_view(csv).substr(csv.find('\n') + 1), ',');
  EXPECT_EQ(best[2], "recorded");
  for (const char* page : {"api", "http"})
    EXPECT_THAT(said_[page],
                testing::AllOf(HasSubstr(best[1]), HasSubstr("\"chains\""), HasSubstr("\"remedies\"")));
  const std::string address = Loopback(PortOf("link_prediction", stack_->port()));
  EXPECT_THAT(Must(RunProgram({"grpcurl", "-plaintext", address, "grpc.health.v1.Health/Check"})).output,
              HasSubstr("SERVING"));
  const std::string metrics = Loopback(MetricsPortOf("link_prediction", stack_->port())) + "/metrics";
  EXPECT_THAT(
      Must(RunProgram({"curl", "-sS", "--noproxy", "*", metrics})).output,
      HasSubstr(R"(tundish_requests_total{code="OK",method="LinkPredictionService/FindRootCauses"} 4)"));
}

}  // namespace
}  // namespace tundish::test
