#include "common/base/text.h"

#include "common/base/address.h"
#include "common/base/crypto.h"
#include "tests/support/fixtures.h"

namespace tundish::test {
namespace {

TEST(Text, FoldsCaseAccentsWidthAndPunctuation) {
  EXPECT_EQ(Folded("  Ségrégation—CENTRALE, (Straße) "), "segregation centrale strasse");
  EXPECT_EQ(Folded("Ｍｎ％"), "mn%");
  EXPECT_EQ(Folded("Трещина"), "трещина");
  // The mark on ガ makes another letter.
  EXPECT_NE(Folded("ガス"), Folded("カス"));
}

TEST(Text, GivesComposedAndDecomposedNamesOneForm) {
  std::string buffer;
  EXPECT_EQ(CanonicalName("\u00A0cafe\u0301\u3000", buffer), "caf\u00E9");
}

TEST(Text, CutsBetweenCharacters) { EXPECT_EQ(Abbreviated("偏析偏析", 7), "偏析…"); }

TEST(Text, SpellsOutWhatCouldForgeALineOrCommandATerminal) {
  EXPECT_EQ(Printable("a\nb\x1B[2J\u009B偏"), "a\\x0ab\\x1b[2J\\x9b偏");
}

TEST(Text, RefusesIdentifiersThatCouldBePaths) {
  EXPECT_OK(CheckIdentifier("graph", "连铸-2.a_b"));
  for (const char* name : {"", "..", "a/b", "a b", "-a"})
    EXPECT_FALSE(CheckIdentifier("graph", name).ok()) << name;
}

TEST(Errors, StayShortHoweverManyChoicesThereAre) {
  const absl::Status status =
      NoSuch("model", std::string(5000, 'x'), std::vector(5000, std::string(500, 'y')));
  EXPECT_LT(status.message().size(), 1200);
  EXPECT_THAT(status.message(), testing::HasSubstr(" more"));
}

TEST(Sha256, MatchesTheValueInItsStandard) {
  EXPECT_EQ(Sha256Hex("abc"), "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad");
}

TEST(Address, IsLoopbackOnlyByNumberOrAsLocalhost) {
  for (const char* text : {"127.0.0.1:1", "127.9.9.9:1", "[::1]:1", "localhost:1"})
    EXPECT_TRUE(Must(Address::Parse(text)).IsLoopback()) << text;
  for (const char* text : {"0.0.0.0:1", "[::]:1", "127.0.0.1.example:1"})
    EXPECT_FALSE(Must(Address::Parse(text)).IsLoopback()) << text;
  for (const char* text : {"host", ":1", "host:65536"}) EXPECT_FALSE(Address::Parse(text).ok()) << text;
}

}  // namespace
}  // namespace tundish::test
