// The English words that questions are made of.
#pragma once

#include <optional>
#include <string_view>

namespace tundish::graph {

enum class Cue {
  // Not in the vocabulary, and no name.
  kUnknown,
  // Says nothing about what is asked.
  kFiller,
  // "does", "can"; "what", "which"; "it", "they"; "and", "what about"; "in", "on".
  kAuxiliary,
  kWh,
  kPronoun,
  kAnd,
  kPreposition,
  // "causes" and "leads to" point forwards, "due to" backwards.
  kForward,
  kBackward,
  kWhy,
  kEffect,
  kRoot,
  kUpstream,
  kFix,
  kSign,
  kIndicate,
  kDetect,
  kWhere,
  kConnect,
  kStandard,
  kPartOf,
  kConsist,
  kMaker,
  kModel,
  kSame,
  // "yesterday" says nothing about a cause, and is more than a count can follow.
  kWhen,
  kMost,
  kHowMany,
  kFail,
  kFaultNoun,
  kPartNoun,
  kMachineNoun,
  kRecordNoun,
  // These come from the graph and from the question's own numbers.
  kName,
  kOrdinal,
  kYear,
  kTop,
  kType,
  kRelation,
  kAttribute,
};

inline constexpr int kLongestCue = 4;

// `phrase` is Folded.
std::optional<Cue> CueOf(std::string_view phrase);

// The same for a long word with one slip in it.
std::optional<Cue> CueOfMisspelt(std::string_view word);

// 2 for "second" and "2nd", and -1 for "last".
std::optional<int> OrdinalOf(std::string_view word);

}  // namespace tundish::graph
