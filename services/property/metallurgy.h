// Transformation temperatures and the ferrite that forms, from chemistry. docs/metallurgy.md has the sources.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace tundish::property {

// Mass %. What is not known counts as 0.
struct Steel {
  double c = 0, mn = 0, si = 0, cr = 0, ni = 0, mo = 0, cu = 0, v = 0, b = 0;

  // The member for an element's symbol; null if no formula uses that element.
  double* Element(std::string_view symbol);
};

// For products that are not coiled.
inline constexpr double kDefaultCoilingC = 600;

// At equilibrium, in °C.
double Ae1(const Steel& steel);
double Ae3(const Steel& steel);

// In mass %.
double CarbonEquivalent(const Steel& steel);
double Pcm(const Steel& steel);

// The rest is Fe-Mn-Si-C in paraequilibrium, where only carbon moves. Inputs far outside the range of the
// model are clamped, so that results stay finite.
struct Ferrite {
  // To nucleate ferrite, per mole of metal atoms; positive when it can form.
  double driving_force_j_per_mol;
  double fraction;
};
Ferrite FerriteAt(const Steel& steel, double temperature_c);
double ParaequilibriumA3(const Steel& steel);

// One line for each formula that the steel or the temperature is outside the range of.
std::vector<std::string> RangeWarnings(const Steel& steel, double temperature_c);

}  // namespace tundish::property
