#include "common/server/tokens.h"

#include <absl/strings/ascii.h>
#include <absl/strings/str_split.h>
#include <absl/strings/strip.h>
#include <sys/stat.h>

#include "common/base/crypto.h"
#include "common/base/enum_words.h"
#include "common/base/files.h"
#include "common/base/log.h"
#include "common/base/status.h"
#include "common/base/text.h"

namespace tundish::server {
namespace {

constexpr std::string_view kFirstLine =
    "# Tundish tokens, format 1: SHA256 ROLE NAME [expires=TIME] [pool=NAME]\n";

// Nothing for a blank line or a comment.
absl::StatusOr<std::optional<Grant>> ParseLine(std::string_view line) {
  const std::vector<std::string_view> words =
      absl::StrSplit(Trimmed(line.substr(0, line.find('#'))), absl::ByAnyChar(" \t\r"), absl::SkipEmpty());
  if (words.empty()) return std::nullopt;
  if (words.size() < 3 || words[0].size() != 64)
    return InvalidArgument("expected SHA256 ROLE NAME [expires=TIME] [pool=NAME]");
  Grant grant{.name = Printable(words[2]), .sha256 = absl::AsciiStrToLower(words[0])};
  ASSIGN_OR_RETURN(grant.role, ParseEnumWord<common::v1::Role>("role", words[1]));
  for (std::string_view option : absl::MakeSpan(words).subspan(3)) {
    if (absl::ConsumePrefix(&option, "pool=")) {
      RETURN_IF_ERROR(CheckIdentifier("pool", grant.pool = option));
    } else if (!absl::ConsumePrefix(&option, "expires=") ||
               !absl::ParseTime(absl::RFC3339_sec, option, &grant.expiry, nullptr)) {
      return InvalidArgument("expected an expiry such as expires=2030-01-31T00:00:00Z, not ", Quoted(option));
    }
  }
  return grant;
}

// Rewrites the file with what `edit` makes of its text. Two edits at once would otherwise lose one.
absl::Status Edit(const std::filesystem::path& file, absl::FunctionRef<absl::Status(std::string&)> edit) {
  ASSIGN_OR_RETURN(const FileLock lock, FileLock::Take(file.string() + ".lock", absl::Seconds(10)));
  absl::StatusOr<std::string> text = ReadFile(file);
  if (absl::IsNotFound(text.status())) text = std::string(kFirstLine);
  RETURN_IF_ERROR(text.status());
  if (!text->ends_with('\n')) *text += '\n';
  RETURN_IF_ERROR(edit(*text));
  return WritePrivateFile(file, *text);
}

}  // namespace

absl::StatusOr<std::vector<Grant>> ReadGrants(const std::filesystem::path& file) {
  ASSIGN_OR_RETURN(const std::string text, ReadFile(file));
  std::vector<Grant> grants;
  int number = 0;
  for (const std::string_view line : absl::StrSplit(text, '\n')) {
    ++number;
    const auto grant = ParseLine(line);
    if (!grant.ok()) return WithContext(grant.status(), absl::StrCat(file.string(), " line ", number));
    if (grant->has_value()) grants.push_back(**grant);
  }
  return grants;
}

absl::StatusOr<std::string> AddToken(const std::filesystem::path& file, Grant grant) {
  RETURN_IF_ERROR(CheckIdentifier("token", grant.name));
  if (!grant.pool.empty()) RETURN_IF_ERROR(CheckIdentifier("pool", grant.pool));
  std::string token = "tundish_" + RandomHex(24);
  RETURN_IF_ERROR(Edit(file, [&](std::string& text) {
    absl::StrAppend(&text, Sha256Hex(token), " ", EnumWord(grant.role), " ", grant.name);
    if (grant.expiry != absl::InfiniteFuture()) {
      absl::StrAppend(&text,
                      " expires=", absl::FormatTime(absl::RFC3339_sec, grant.expiry, absl::UTCTimeZone()));
    }
    absl::StrAppend(&text, grant.pool.empty() ? "" : " pool=", grant.pool, "\n");
    return absl::OkStatus();
  }));
  return token;
}

absl::Status EnsureToken(const std::filesystem::path& file, const std::filesystem::path& token_file,
                         Grant grant) {
  if (std::filesystem::exists(file) && std::filesystem::exists(token_file)) return absl::OkStatus();
  ASSIGN_OR_RETURN(const std::string token, AddToken(file, std::move(grant)));
  return WritePrivateFile(token_file, token + "\n");
}

absl::Status RevokeTokens(const std::filesystem::path& file, std::string_view name) {
  return Edit(file, [&](std::string& text) {
    std::string kept;
    std::vector<std::string> others;
    for (const std::string_view line : absl::StrSplit(absl::StripSuffix(text, "\n"), '\n')) {
      const std::optional<Grant> grant = ParseLine(line).value_or(std::nullopt);
      if (grant && grant->name == name) continue;
      if (grant) others.push_back(grant->name);
      absl::StrAppend(&kept, line, "\n");
    }
    if (kept == text) return NoSuch("token", name, others);
    text = kept;
    return absl::OkStatus();
  });
}

absl::StatusOr<std::unique_ptr<TokenChecker>> TokenChecker::Open(std::filesystem::path file) {
  RETURN_IF_ERROR(ReadGrants(file).status());
  return std::unique_ptr<TokenChecker>(new TokenChecker(std::move(file)));
}

void TokenChecker::Refresh() {
  struct stat info{};
  stat(file_.c_str(), &info);
  const std::array<int64_t, 4> stamp = {static_cast<int64_t>(info.st_ino), info.st_size, info.st_ctim.tv_sec,
                                        info.st_ctim.tv_nsec};
  if (stamp == stamp_ && file_status_.ok()) return;
  const auto grants = ReadGrants(file_);
  if (!grants.ok() && grants.status() != file_status_) Log(LogLevel::kError, grants.status().message());
  stamp_ = stamp;
  file_status_ = grants.status();
  by_sha256_.clear();
  if (!grants.ok()) return;
  for (const Grant& grant : *grants) by_sha256_[grant.sha256] = grant;
}

absl::StatusOr<Grant> TokenChecker::Check(std::string_view token, absl::Time now) {
  if (token.empty())
    return absl::UnauthenticatedError("send a token in the header \"authorization: Bearer TOKEN\"");
  const std::string sha256 = Sha256Hex(token);
  const std::lock_guard lock(mutex_);
  Refresh();
  if (!file_status_.ok())
    return absl::UnavailableError("the service cannot read its token file; its log says why");
  const auto found = by_sha256_.find(sha256);
  if (found == by_sha256_.end())
    return absl::UnauthenticatedError("the token is not known; `tundish tokens add` makes one");
  if (found->second.expiry <= now) return absl::UnauthenticatedError("the token has expired");
  return found->second;
}

}  // namespace tundish::server
