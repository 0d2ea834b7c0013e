#pragma once

#include <cmath>

// The functions of <cmath> that MinGW has inexact versions of, which can be wrong in every digit.
// There these are Windows' own, whose long double is a double.

namespace weft::libm {

#ifdef __MINGW32__
double acosh(double x);
double asinh(double x);
double atanh(double x);
double cos(double x);
double fma(double a, double b, double c);
float fma(float a, float b, float c);
double pow(double x, double y);
double sin(double x);
double sqrt(double x);
double tan(double x);
inline long double acosh(long double x) { return acosh(static_cast<double>(x)); }
inline long double asinh(long double x) { return asinh(static_cast<double>(x)); }
inline long double atanh(long double x) { return atanh(static_cast<double>(x)); }
inline long double cos(long double x) { return cos(static_cast<double>(x)); }
inline long double sin(long double x) { return sin(static_cast<double>(x)); }
inline long double tan(long double x) { return tan(static_cast<double>(x)); }
inline long double pow(long double x, long double y) {
  return pow(static_cast<double>(x), static_cast<double>(y));
}
#else
using std::acosh, std::asinh, std::atanh, std::cos, std::fma, std::pow, std::sin, std::sqrt,
    std::tan;
#endif

}  // namespace weft::libm
