// The plant's directed graph of aggregates, for finding one's way in.
#pragma once

#include "services/route/units.h"

namespace tundish::route {

inline constexpr std::string_view kDirect = "direct";

// Immutable. Aggregates have their numbers in the message.
class Plant {
 public:
  struct Arc {
    int to = 0;
    int units = 0;
    bool rework = false, hidden = false, choice = false, on_return = false;
  };

  // DATA_LOSS if an arc names no aggregate.
  static absl::StatusOr<Plant> Make(const v1::Plant& message);

  const Names& names() const { return names_; }
  const v1::Aggregate& aggregate(int number) const { return aggregates_[number]; }
  // Null if there is none.
  const Arc* Find(int from, int to) const;
  // The arcs that a recommended route may leave an aggregate by, the busiest first.
  const std::vector<Arc>& Onward(int from) const { return onward_[from]; }

  // Where a unit goes that has been here before and went on, or Names::kNone if it goes as any other.
  int OnReturn(int from) const;

  // For each aggregate: whether it is closed, or every way from it to an end is.
  std::vector<bool> Blocked(const std::vector<bool>& closed) const;

  // For each of the unit's visits but the last: whether it is the first time that the unit leaves that
  // aggregate other than for rework.
  std::vector<bool> FirstDepartures(const Unit& unit) const;

  // The choices that a unit has made before it leaves the last of `visits`, joined by ">", or kDirect.
  std::string PathOf(std::span<const Visit> visits) const;

  // Why a unit cannot have gone from one to the other, or "".
  std::string Objection(int from, int to) const;

 private:
  std::vector<bool> CanFinish(const std::vector<bool>& closed) const;

  Names names_;
  std::vector<v1::Aggregate> aggregates_;
  std::vector<std::vector<Arc>> arcs_, onward_;
  std::vector<bool> is_chosen_;
};

}  // namespace tundish::route
