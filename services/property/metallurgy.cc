#include "services/property/metallurgy.h"

#include <absl/strings/str_format.h>
#include <absl/strings/str_join.h>

#include <algorithm>
#include <cmath>

namespace tundish::property {
namespace {

constexpr double kGasConstant = 8.3145;
constexpr double kZeroC = 273.15;
constexpr double kMostCarbon = 0.3;

// The Inden-Hillert-Jarl function of temperature over the Curie temperature, for a body-centred lattice.
double MagneticOrdering(double r) {
  constexpr double kP = 0.4;
  constexpr double kD = 518.0 / 1125 + 11692.0 / 15975 * (1 / kP - 1);
  if (r >= 1) {
    const double r5 = 1 / (r * r * r * r * r);
    return -(r5 / 10 + r5 * r5 * r5 / 315 + r5 * r5 * r5 * r5 * r5 / 1500) / kD;
  }
  const double r3 = r * r * r;
  const double r9 = r3 * r3 * r3;
  return 1 -
         (79 / (140 * kP * r) + 474.0 / 497 * (1 / kP - 1) * (r3 / 6 + r9 / 135 + r9 * r3 * r3 / 600)) / kD;
}

double Mixing(double y) { return y * std::log(y) + (1 - y) * std::log1p(-y); }

// Gibbs energies of austenite and ferrite at one temperature, in J per mole of metal atoms, as functions of
// u, the carbon atoms for each metal atom. Two sublattices, with the parameters of the MatCalc steel
// database 2.059.
class Phases {
 public:
  Phases(const Steel& steel, double celsius)
      : t_(std::clamp(celsius, 200.0, 1200.0) + kZeroC), rt_(kGasConstant * t_) {
    const double c = std::clamp(steel.c, 0.0001, 2.0);
    const double mn = std::clamp(steel.mn, 0.0, 5.0);
    const double si = std::clamp(steel.si, 0.0, 3.0);
    const double metal = (100 - c - mn - si) / 55.847 + mn / 54.938 + si / 28.0855;
    const double m = mn / 54.938 / metal;
    const double s = si / 28.0855 / metal;
    const double f = 1 - m - s;
    carbon_ = c / 12.011 / metal;

    const double t = t_;
    const double t_ln_t = t * std::log(t);
    const double iron = -1462.4 + 8.282 * t - 1.15 * t_ln_t + 0.00064 * t * t;
    const double fcc_manganese = 4675.98 + 1.825 * t - 1.0595 * t_ln_t + 0.00134768 * t * t - 227.1 / t;
    const double bcc_manganese = 4879.98 - 2.209 * t - 0.2418 * t_ln_t - 0.00009503 * t * t - 9827.1 / t;
    const double fe_mn_c = f * m * (34052 - 23.467 * t);
    austenite_ = {.empty = f * iron + m * fcc_manganese + s * (51000 - 21.8 * t) +
                           f * m * (-7762 + 3.865 * t - 259 * (f - m)) +
                           f * s * (-125248 + 41.116 * t - 142707.6 * (f - s) + 89907.3 * (f - s) * (f - s)) +
                           m * s * (-95600 + 2.94097 * t - 7500 * (m - s)) +
                           f * m * s * (-56655 - 55.613 * t),
                  .full = f * (iron + 77207 - 15.877 * t) + m * (502 + 15.261 * t) + s * (-20510 + 38.7 * t) +
                          fe_mn_c + f * s * (226100 - 34.25 * t - 202400 * (f - s)),
                  .between = -34671 * f - 43433 * m};
    ferrite_ = {.empty = m * bcc_manganese + s * (47000 - 22.5 * t) + f * m * (-2759 + 1.237 * t) +
                         f * s * (-153141.08 + 46.48 * t - 92352 * (f - s) + 62240 * (f - s) * (f - s)) +
                         m * s * (-89620.7 + 2.94097 * t - 7500 * (m - s)) - 97474 * f * m * s,
                .full = f * (322050 + 75.667 * t) + m * (10000 + 30 * t) + s * (369050 - 98.167 * t) +
                        fe_mn_c + f * s * (1000000 - 100 * t - 900000 * (f - s)),
                .between = -190 * t * f};
    iron_ = f;
    manganese_ = m;
    curie_shift_ = -580 * m + 123 * f * m + 504 * f * s * (f - s);
    // Ferrite holds so little carbon that the magnetic term is a straight line in it.
    magnetic_slope_ = (Magnetic(0.001) - Magnetic(0)) / 0.001;
  }

  double carbon() const { return carbon_; }

  struct Nucleus {
    double driving_force;
    double carbon;
  };

  // The ferrite whose tangent is parallel to that of austenite with carbon `u`, and how far it lies below it.
  Nucleus NucleusIn(double u) const {
    const double potential = austenite_.Slope(u) + rt_ * std::log(u / (1 - u));
    double a = 0.0001;
    for (int step = 0; step < 3; ++step)
      a = std::min(a * std::exp((potential - FerritePotential(a)) / rt_), 1.0);
    const double tangent = austenite_.At(u) + rt_ * Mixing(u) + potential * (a - u);
    return {tangent - (ferrite_.At(a / 3) + 3 * rt_ * Mixing(a / 3) + Magnetic(a / 3)), a};
  }

 private:
  // With the share y of the carbon sites filled.
  struct Sublattice {
    double empty, full, between;

    double At(double y) const { return (1 - y) * empty + y * full + y * (1 - y) * between; }
    double Slope(double y) const { return full - empty + (1 - 2 * y) * between; }
  };

  double Magnetic(double y) const {
    return rt_ * std::log(1 + 2.22 * iron_ - 0.27 * manganese_ * (1 - y)) *
           MagneticOrdering(t_ / (1043 * iron_ + (1 - y) * curie_shift_));
  }

  double FerritePotential(double u) const {
    const double y = u / 3;
    return (ferrite_.Slope(y) + magnetic_slope_) / 3 + rt_ * std::log(y / (1 - y));
  }

  double t_, rt_;
  double carbon_, iron_, manganese_, curie_shift_;
  double magnetic_slope_;
  Sublattice austenite_, ferrite_;
};

// Where `f` crosses 0 between `low`, where it is positive, and `high`, by the Illinois method. An end, if it
// does not.
template <typename Function>
double Root(Function f, double low, double high, double tolerance) {
  double at_low = f(low);
  double at_high = f(high);
  if (at_low <= 0) return low;
  if (at_high >= 0) return high;
  double x = low;
  for (int step = 0, side = 0; step < 50; ++step) {
    x = (low * at_high - high * at_low) / (at_high - at_low);
    const double value = f(x);
    if (std::abs(value) < tolerance) break;
    const int now = value > 0 ? 1 : -1;
    (now > 0 ? low : high) = x;
    (now > 0 ? at_low : at_high) = value;
    if (std::exchange(side, now) == now) (now > 0 ? at_high : at_low) /= 2;
  }
  return x;
}

}  // namespace

double* Steel::Element(std::string_view symbol) {
  const std::pair<std::string_view, double*> members[] = {{"C", &c},   {"Mn", &mn}, {"Si", &si},
                                                          {"Cr", &cr}, {"Ni", &ni}, {"Mo", &mo},
                                                          {"Cu", &cu}, {"V", &v},   {"B", &b}};
  for (const auto& [name, member] : members) {
    if (name == symbol) return member;
  }
  return nullptr;
}

double Ae1(const Steel& s) {
  const double q = std::sqrt(std::max(s.c, 0.0));
  return 732.3 - 9.0 * q - 47.4 * s.mn + 14.5 * s.si + 23.6 * s.cr - 28.1 * s.ni + 7.3 * s.mo +
         33.7 * q * s.mn - 6.5 * s.mn * s.cr;
}

double Ae3(const Steel& s) {
  const double q = std::sqrt(std::max(s.c, 0.0));
  return 932.8 - 160.8 * q - 114.2 * s.c - 47.7 * s.mn + 37.6 * s.si - 10.9 * s.cr - 27.5 * s.ni +
         16.1 * s.mo + 42.3 * q * s.mn;
}

double CarbonEquivalent(const Steel& s) {
  return s.c + s.mn / 6 + (s.cr + s.mo + s.v) / 5 + (s.ni + s.cu) / 15;
}

double Pcm(const Steel& s) {
  return s.c + s.si / 30 + (s.mn + s.cu + s.cr) / 20 + s.ni / 60 + s.mo / 15 + s.v / 10 + 5 * s.b;
}

Ferrite FerriteAt(const Steel& steel, double temperature_c) {
  const Phases phases(steel, temperature_c);
  const double driving_force = phases.NucleusIn(phases.carbon()).driving_force;
  if (driving_force <= 0) return {driving_force, 0};
  // Ferrite grows until the carbon that it rejects has used up the driving force.
  const double rich =
      Root([&](double u) { return phases.NucleusIn(u).driving_force; }, phases.carbon(), kMostCarbon, 0.01);
  return {driving_force,
          std::clamp((rich - phases.carbon()) / (rich - phases.NucleusIn(rich).carbon), 0.0, 1.0)};
}

double ParaequilibriumA3(const Steel& steel) {
  const auto driving_force = [&](double celsius) {
    const Phases phases(steel, celsius);
    return phases.NucleusIn(phases.carbon()).driving_force;
  };
  return Root(driving_force, 500, 1000, 0.01);
}

std::vector<std::string> RangeWarnings(const Steel& s, double temperature_c) {
  struct Range {
    std::string_view name;
    double value, least, most;
  };
  std::vector<std::string> warnings;
  const auto check = [&](std::string_view formulas, std::initializer_list<Range> ranges) {
    std::vector<std::string> outside;
    for (const auto& [name, value, least, most] : ranges) {
      if (value < least || value > most)
        outside.push_back(absl::StrFormat("%s %g is not from %g to %g", name, value, least, most));
    }
    if (!outside.empty())
      warnings.push_back(absl::StrCat("outside the range of ", formulas, ": ", absl::StrJoin(outside, ", ")));
  };
  check("A1 and A3", {{"C", s.c, 0.023, 0.44},
                      {"Mn", s.mn, 0.13, 2},
                      {"Si", s.si, 0.01, 0.6},
                      {"Cr", s.cr, 0, 1},
                      {"Ni", s.ni, 0, 0.6},
                      {"Mo", s.mo, 0, 0.25}});
  check("the driving force and the ferrite fraction", {{"C", s.c, 0, 0.8},
                                                       {"Mn", s.mn, 0, 2.5},
                                                       {"Si", s.si, 0, 1},
                                                       {"Cr + Ni + Mo", s.cr + s.ni + s.mo, 0, 2},
                                                       {"temperature", temperature_c, 400, 1000}});
  check("Pcm", {{"C", s.c, 0, 0.25}});
  return warnings;
}

}  // namespace tundish::property
