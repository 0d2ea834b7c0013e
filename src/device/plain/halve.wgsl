// Fills one mip level from the level before it. textures.cpp declares `is_srgb`, and the storage
// textures `Layers` and `Volume` in the texture's format.

var layers: texture_2d_array<f32>;
var volume: texture_3d<f32>;
var linear: sampler;
var smaller_layers: Layers;
var smaller_volume: Volume;

fn as_stored(texel: vec4f) -> vec4f {
  if !is_srgb { return texel; }
  let curve = 1.055 * pow(texel.rgb, vec3(1 / 2.4)) - 0.055;
  return vec4(select(curve, texel.rgb * 12.92, texel.rgb <= vec3(0.0031308)), texel.a);
}

@compute @workgroup_size(16, 4) fn halve_layers(@builtin(global_invocation_id) id: vec3u) {
  let size = textureDimensions(smaller_layers);
  if any(id.xy >= size) { return; }
  let texel = textureSampleLevel(layers, linear, (vec2f(id.xy) + 0.5) / vec2f(size), id.z, 0);
  textureStore(smaller_layers, id.xy, id.z, as_stored(texel));
}

@compute @workgroup_size(16, 4) fn halve_volume(@builtin(global_invocation_id) id: vec3u) {
  let size = textureDimensions(smaller_volume);
  if any(id >= size) { return; }
  let texel = textureSampleLevel(volume, linear, (vec3f(id) + 0.5) / vec3f(size), 0);
  textureStore(smaller_volume, id, as_stored(texel));
}
