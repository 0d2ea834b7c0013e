// A sum with a product, within 1 ULP, for a device whose `mad` rounds twice. It adds back what the
// product and the sum lost, by Dekker's and Knuth's methods.
float fma_f32(float a, float b, float c) {
  const float a_high = asfloat((asuint(a) + 0x800u) & 0xfffff000u), a_low = a - a_high;
  const float b_high = asfloat((asuint(b) + 0x800u) & 0xfffff000u), b_low = b - b_high;
  const float product = a * b, sum = product + c, added = sum - product;
  const float lost = a_high * b_high - product + a_high * b_low + a_low * b_high + a_low * b_low;
  const float error = (product - (sum - added)) + (c - added) + lost;
  return (asuint(error) << 1) - 1u < 0xfeffffffu ? sum + error : sum;
}
