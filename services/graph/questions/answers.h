#pragma once

#include "services/graph/questions/intent.h"
#include "services/graph/questions/reply.h"

namespace tundish::graph {

// Each takes a query with the subjects that it needs.

// From the facts of its first subject, or between its two.
Reply AnswerFromFacts(const Meanings& meanings, const Query& query);

// Of kPlaces, kFaults, kCount and kFamily.
Reply AnswerFromRecords(const Meanings& meanings, const Query& query);

// An entity's name in a sentence.
std::string Named(const Meanings& meanings, EntityId entity);

}  // namespace tundish::graph
