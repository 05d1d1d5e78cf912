#include "services/diagnosis/cases/case_reasoner.h"

#include <absl/container/flat_hash_map.h>

#include "common/base/status.h"
#include "common/base/text.h"
#include "services/diagnosis/cases/classifier.h"

namespace tundish::diagnosis {
namespace {

class CaseReasoner final : public Reasoner {
 public:
  CaseReasoner(std::vector<Classifier> classifiers, const v1::Catalogue& catalogue)
      : classifiers_(std::move(classifiers)) {
    for (const v1::Cause& cause : catalogue.causes()) causes_.push_back({cause.healthy(), cause.aside()});
  }

  absl::StatusOr<Belief> Infer(const Observation& seen) const override {
    Belief belief{.fits = false};
    // The columns count as independent, given the signs.
    double all_healthy = 1;
    int cause = 0;
    for (const Classifier& classifier : classifiers_) {
      const Classifier::Verdict verdict = classifier.Classify(seen.signs);
      belief.fits = belief.fits || !verdict.strange;
      double healthy = 0;
      for (const double probability : verdict.probabilities) {
        healthy += causes_[cause].healthy ? probability : 0;
        if (seen.all_causes || !causes_[cause].aside) belief.chances.push_back({cause, probability});
        ++cause;
      }
      all_healthy *= healthy;
    }
    if (cause < causes_.size()) belief.chances.push_back({cause, all_healthy});
    belief.healthy = all_healthy > 0.5;
    return belief;
  }

  std::vector<Check> Checks(const Observation& seen, const Belief&) const override {
    std::vector<double> bits(seen.signs.size());
    for (const Classifier& classifier : classifiers_)
      classifier.tan().AddInformation(seen.signs, classifier.Classify(seen.signs).probabilities, bits);
    std::vector<Check> checks;
    for (int sign = 0; sign < bits.size(); ++sign) {
      if (std::isnan(seen.signs[sign])) checks.push_back({sign, bits[sign]});
    }
    return checks;
  }

 private:
  struct Kind {
    bool healthy, aside;
  };

  const std::vector<Classifier> classifiers_;
  std::vector<Kind> causes_;
};

}  // namespace

std::vector<SignShape> ShapesOf(const v1::Catalogue& catalogue) {
  std::vector<SignShape> shapes;
  absl::flat_hash_map<std::string, int> sensors;
  for (const v1::Sign& sign : catalogue.signs()) {
    const int place = shapes.size();
    const std::string words = Folded(sign.name());
    shapes.push_back(
        sign.kind() == v1::SIGN_KIND_READING
            ? SignShape{0, sensors.try_emplace(words.substr(0, words.rfind(' ')), place).first->second}
            : SignShape{std::max(2, sign.states_size()), place});
  }
  return shapes;
}

absl::StatusOr<std::unique_ptr<const Reasoner>> MakeCaseReasoner(
    const google::protobuf::RepeatedPtrField<stored::Classifier>& classifiers,
    const v1::Catalogue& catalogue) {
  const std::vector<SignShape> shapes = ShapesOf(catalogue);
  std::vector<Classifier> loaded;
  int left = catalogue.causes_size();
  for (const stored::Classifier& stored : classifiers) {
    ASSIGN_OR_RETURN(loaded.emplace_back(), Classifier::Load(stored, shapes));
    left -= stored.classes();
  }
  if (loaded.empty() || left < 0 || left > 1)
    return absl::DataLossError("its classifiers do not fit its causes");
  return std::make_unique<CaseReasoner>(std::move(loaded), catalogue);
}

}  // namespace tundish::diagnosis
