#include "common/table_readers/compound_file.h"

#include <absl/strings/match.h>

#include <vector>

#include "common/table_readers/formats.h"

namespace tundish::table_readers {
namespace {

// Higher numbers end a chain, or stand for no sector or entry.
constexpr uint32_t kLastNumber = 0xFFFFFFFA;
constexpr size_t kEntryBytes = 128;

absl::Status Broken() { return Damaged("its sectors do not join up"); }

struct Sectors {
  std::string_view bytes;
  size_t sector_bytes;
  // For each sector, the one after it.
  std::string successors;

  std::string_view At(uint32_t sector) const {
    return bytes.substr(std::min(sector * sector_bytes, bytes.size()), sector_bytes);
  }

  // The chain that starts at `sector`: all of it, or its first `size` bytes.
  absl::StatusOr<std::string> Chain(uint32_t sector, size_t size = SIZE_MAX) const {
    std::string content;
    for (; sector <= kLastNumber && content.size() < size;
         sector = NumberAt<uint32_t>(successors, 4UL * sector)) {
      if (At(sector).empty() || 4UL * sector >= successors.size() || content.size() > bytes.size())
        return Broken();
      content += At(sector);
    }
    if (size == SIZE_MAX) return content;
    if (content.size() < size) return Broken();
    content.resize(size);
    return content;
  }
};

absl::StatusOr<Sectors> SectorsOf(std::string_view file) {
  const auto shift = NumberAt<uint16_t>(file, 30);
  if ((shift != 9 && shift != 12) || file.size() < 1U << shift) return Broken();
  Sectors sectors{file.substr(1U << shift), 1U << shift};
  // The header lists the first 109 sectors of successors, and a chain of its own the others.
  std::string_view list = file.substr(76, 436);
  auto next_list = NumberAt<uint32_t>(file, 68);
  for (auto left = NumberAt<uint32_t>(file, 44); left > 0; --left, list.remove_prefix(4)) {
    if (list.empty()) {
      list = sectors.At(next_list);
      if (list.size() < sectors.sector_bytes) return Broken();
      next_list = NumberAt<uint32_t>(list, list.size() - 4);
      list.remove_suffix(4);
    }
    const std::string_view sector = sectors.At(NumberAt<uint32_t>(list, 0));
    if (sector.empty() || sectors.successors.size() > file.size()) return Broken();
    sectors.successors += sector;
  }
  return sectors;
}

// A folder's entries form a tree. Another folder may hold an embedded workbook.
std::optional<std::string_view> FindEntry(std::string_view directory, std::string_view name) {
  const size_t entries = directory.size() / kEntryBytes;
  std::vector<uint32_t> tree = {NumberAt<uint32_t>(directory, 76)};
  for (size_t i = 0; i < tree.size() && i <= 2 * entries; ++i) {
    if (tree[i] >= entries) continue;
    const std::string_view entry = directory.substr(tree[i] * kEntryBytes, kEntryBytes);
    std::string letters;
    for (size_t at = 0; at < 64 && entry[at] != 0; at += 2) letters += entry[at];
    if (absl::EqualsIgnoreCase(letters, name)) return entry;
    tree.insert(tree.end(), {NumberAt<uint32_t>(entry, 68), NumberAt<uint32_t>(entry, 72)});
  }
  return std::nullopt;
}

}  // namespace

absl::StatusOr<std::optional<std::string>> ReadStream(std::string_view file, std::string_view name) {
  ASSIGN_OR_RETURN(const Sectors sectors, SectorsOf(file));
  ASSIGN_OR_RETURN(const std::string directory, sectors.Chain(NumberAt<uint32_t>(file, 48)));
  const std::optional<std::string_view> entry = FindEntry(directory, name);
  if (!entry) return std::nullopt;
  const auto start = NumberAt<uint32_t>(*entry, 116), size = NumberAt<uint32_t>(*entry, 120);
  if (size >= NumberAt<uint32_t>(file, 56)) return sectors.Chain(start, size);

  // Short streams share the first entry's, in sectors of 64 bytes.
  ASSIGN_OR_RETURN(const std::string shared, sectors.Chain(NumberAt<uint32_t>(directory, 116)));
  ASSIGN_OR_RETURN(std::string successors, sectors.Chain(NumberAt<uint32_t>(file, 60)));
  return Sectors{shared, 64, std::move(successors)}.Chain(start, size);
}

}  // namespace tundish::table_readers
