#include <regex>

#include "tests/support/fixtures.h"

namespace tundish::test {
namespace {

// Why `file` may not include `header`, or "".
std::string Objection(std::string_view file, std::string_view header) {
  const auto part = [](std::string_view path, size_t index) {
    const std::vector<std::string_view> parts = absl::StrSplit(path, '/');
    return index < parts.size() ? parts[index] : "";
  };
  const auto under = [](std::string_view path, std::initializer_list<std::string_view> prefixes) {
    return std::ranges::any_of(prefixes, [&](std::string_view prefix) { return path.starts_with(prefix); });
  };
  // Benchmarks, like tests, look inside what they measure.
  if (under(file, {"tools/benchmarks/"})) return "";
  // The example clients are outsiders, who have only gRPC and the protocol.
  if (under(file, {"tools/examples/"}))
    return under(header, {"common/", "services/", "tools/"}) ? "an integrator has only protos/" : "";
  if (under(file, {"tools/"}) && under(header, {"tools/simulator/"})) return "";
  if (under(header, {"tests/", "../"})) return "only tests reach there";
  if (under(header, {"services/", "tools/"}) &&
      (part(file, 0) != part(header, 0) || part(file, 1) != part(header, 1))) {
    return "a service or a tool keeps its headers to itself";
  }
  if (under(header, {"common/table_readers/"}) &&
      !under(file, {"common/table_readers/", "services/gateway/", "tools/"})) {
    return "only the command line and the gateway decode files";
  }
  if (under(header, {"torch/", "ATen/", "c10/"}) &&
      !under(file,
             {"common/neural/", "services/link_prediction/", "services/property/", "services/rule_miner/"})) {
    return "only the neural services use LibTorch";
  }
  if (under(header, {"grpcpp/"}) &&
      !under(file, {"common/server/server.cc", "common/client/client.cc", "common/base/pch.h"})) {
    return "there is one way to serve gRPC and one to call it";
  }
  if (under(header, {"SQLiteCpp/", "sqlite3", "pqxx/"}) && !under(file, {"common/store/"}))
    return "only the store knows its engines";
  return "";
}

TEST(Includes, AreJudgedByTheDesignsRules) {
  EXPECT_NE(Objection("common/store/batch.h", "services/graph/draft.h"), "");
  EXPECT_NE(Objection("services/gateway/main.cc", "services/graph/draft.h"), "");
  EXPECT_NE(Objection("services/graph/main.cc", "torch/torch.h"), "");
  EXPECT_EQ(Objection("services/graph/main.cc", "services/graph/draft.h"), "");
}

TEST(Includes, RunOneWay) {
  const std::regex include(R"(#include ["<]([^">]+))");
  int includes = 0;
  for (const char* folder : {"common", "services", "tools"}) {
    for (const auto& entry : std::filesystem::recursive_directory_iterator(SourcePath(folder))) {
      const std::string file = entry.path().lexically_relative(SourcePath(""));
      if ((!file.ends_with(".h") && !file.ends_with(".cc")) || absl::StrContains(file, "node_modules"))
        continue;
      const std::string text = Must(ReadFile(entry.path()));
      for (const std::string_view view : absl::StrSplit(text, '\n')) {
        const std::string line(view);
        std::smatch match;
        if (!line.starts_with('#') || !std::regex_search(line, match, include)) continue;
        EXPECT_EQ(Objection(file, match.str(1)), "") << file << ": " << line;
        ++includes;
      }
    }
  }
  EXPECT_GT(includes, 500);
}

}  // namespace
}  // namespace tundish::test
