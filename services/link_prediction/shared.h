// The parts of common/links that this service is written in.
#pragma once

#include "common/links/frequency_scorer.h"
#include "common/links/graph_data.h"
#include "common/links/queries.h"
#include "common/links/ranking.h"
#include "common/links/relation_types.h"
#include "common/links/validation.h"

namespace tundish::link_prediction {

using links::AnswerIndex;
using links::Best;
using links::CheckValidation;
using links::ClassifyRelations;
using links::ClearlyBetter;
using links::EntityPair;
using links::FrequencyScorer;
using links::HitsAt;
using links::kMaxModelEntities;
using links::kRuledOut;
using links::LearnedScorer;
using links::LinkData;
using links::LinkDataOf;
using links::LogTotal;
using links::MeanReciprocalRank;
using links::Names;
using links::NumberedTriples;
using links::NumberTriples;
using links::Query;
using links::RankEntities;
using links::RankRelations;
using links::ReadTrainingInput;
using links::ReadTripleRows;
using links::RelationType;
using links::Sample;
using links::Scorer;
using links::TrainingInput;
using links::Triple;
using links::TripleRow;
using links::WithValidationHeldOut;

}  // namespace tundish::link_prediction
