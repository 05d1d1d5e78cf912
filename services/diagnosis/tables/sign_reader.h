// From a case's cells to its signs.
#pragma once

#include <absl/container/flat_hash_map.h>

#include <span>

#include "common/datasets/frame.h"
#include "services/diagnosis/tables/words.h"
#include "tundish/diagnosis/v1/diagnosis.pb.h"

namespace tundish::diagnosis {

// Immutable. The catalogue must outlive it.
class SignReader {
 public:
  // What a column holds: a sign, or the reading of a measurement point.
  struct Target {
    int place = 0;
    bool is_point = false;

    bool operator==(const Target&) const = default;
  };
  struct Bound {
    const datasets::Series* column;
    Target target;
  };

  explicit SignReader(const v1::Catalogue& catalogue);

  // By its name or an alias, whatever the case and spacing. A unit in brackets may follow.
  std::optional<Target> Find(std::string_view column) const;
  // The error for a column that Find does not know, with the nearest names.
  absl::Status Unknown(std::string_view column) const;
  // Fails if the column's numbers are ambiguous, or its header has another unit than the point.
  absl::StatusOr<Bound> Bind(const datasets::Series& column, Target target) const;

  // Sets the signs that a cell decides, or fails and sets none. A state that past cases never had is no
  // error, since it may be rare: it counts as unobserved, and gets a note.
  absl::Status Read(const Bound& bound, int row, std::span<float> signs,
                    std::vector<std::string>& notes) const;

  // "present", a state's name or a number.
  std::string Describe(int sign, float value) const;

 private:
  absl::StatusOr<float> StateOf(int sign, const datasets::Series& column, int row,
                                std::vector<std::string>& notes) const;

  const v1::Catalogue& catalogue_;
  absl::flat_hash_map<std::string, Target> by_name_;
  // Nothing where a key fits several.
  absl::flat_hash_map<std::string, std::optional<Target>> by_key_;
  // By point.
  std::vector<std::vector<int>> signs_of_;
};

}  // namespace tundish::diagnosis
