#include "base/libm.hpp"

#include "base/library.hpp"

#ifdef __MINGW32__
namespace weft::libm {
namespace {

// Each call has a lambda of its own type, and so a function of its own.
template <class Name, class Real, class... Rest>
Real call(Name name, Real first, Rest... rest) {
  static const auto function = [&] {
    Real (*found)(Real, Rest...) = nullptr;
    Library("ucrtbase.dll").bind(found, name());
    return found;
  }();
  return function(first, rest...);
}

}  // namespace

double acosh(double x) {
  return call([] { return "acosh"; }, x);
}
double asinh(double x) {
  return call([] { return "asinh"; }, x);
}
double atanh(double x) {
  return call([] { return "atanh"; }, x);
}
double cos(double x) {
  return call([] { return "cos"; }, x);
}
double sin(double x) {
  return call([] { return "sin"; }, x);
}
double sqrt(double x) {
  return call([] { return "sqrt"; }, x);
}
double tan(double x) {
  return call([] { return "tan"; }, x);
}
double pow(double x, double y) {
  return call([] { return "pow"; }, x, y);
}
double fma(double a, double b, double c) {
  return call([] { return "fma"; }, a, b, c);
}
float fma(float a, float b, float c) {
  return call([] { return "fmaf"; }, a, b, c);
}

}  // namespace weft::libm
#endif
