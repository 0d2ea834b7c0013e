inline f32 fraction_of(f32 value) {
  i32 exponent = 0;
  return metal::frexp(value, exponent);
}
inline i32 exponent_of(f32 value) {
  i32 exponent = 0;
  metal::frexp(value, exponent);
  return metal::isfinite(value) ? exponent : 0;
}
