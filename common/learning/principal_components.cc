#include "common/learning/principal_components.h"

#include <Eigen/Eigenvalues>

namespace tundish::learning {

Projection PrincipalComponents(const Matrix& points, int components) {
  Eigen::MatrixXd centred = points.cast<double>();
  centred.rowwise() -= centred.colwise().mean().eval();
  const Eigen::MatrixXd scatter = centred.transpose().lazyProduct(centred);
  const Eigen::SelfAdjointEigenSolver<Eigen::MatrixXd> solver(scatter);
  Projection projection{Matrix::Zero(points.rows(), components), std::vector<double>(components)};
  for (int i = 0; i < std::min<int>(components, points.cols()) && scatter.trace() > 0; ++i) {
    const int place = points.cols() - 1 - i;
    projection.coordinates.col(i) = (centred * solver.eigenvectors().col(place)).cast<float>();
    projection.explained[i] = std::max(solver.eigenvalues()[place], 0.0) / scatter.trace();
  }
  return projection;
}

}  // namespace tundish::learning
