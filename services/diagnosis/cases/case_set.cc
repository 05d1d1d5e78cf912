#include "services/diagnosis/cases/case_set.h"

namespace tundish::diagnosis {

CaseSet CaseSet::Select(const learning::Rows& rows) const {
  return {x(rows, Eigen::placeholders::all), signs, learning::Take(labels, rows), classes,
          learning::Take(groups, rows)};
}

Matrix Disturbed(const CaseSet& cases, double least, double most, std::mt19937& random) {
  std::uniform_real_distribution<double> uniform;
  std::normal_distribution<float> normal;
  Matrix x = cases.x;
  std::vector<double> draws(x.cols());
  for (auto row : x.rowwise()) {
    const double share = least + (most - least) * uniform(random);
    const bool by_sensor = uniform(random) < 0.5;
    for (double& draw : draws) draw = uniform(random);
    for (int sign = 0; sign < x.cols(); ++sign) {
      const SignShape& shape = cases.signs[sign];
      if (shape.noise > 0) row[sign] += shape.noise * normal(random);
      if (draws[by_sensor ? shape.sensor : sign] < share) row[sign] = NAN;
    }
  }
  return x;
}

}  // namespace tundish::diagnosis
