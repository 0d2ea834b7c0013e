// Where a texture's texels lie in its buffer. Levels follow one another. Each has a plane for every
// layer or slice, and a plane has its rows with no gaps and starts on a word.
//
// library.cpp declares what the texture's type says: `Channel`, `axes`, `is_cube`, `is_real`,
// `is_multisampled` and `declared_format`, which is 0 unless it is a storage texture.

// `ViewWords` in words.hpp.
struct TextureView {
  size: vec3u,
  first_texel: u32,
  first_layer: u32,
  layers: u32,
  levels: u32,
  format: u32,
}
var<uniform> view: TextureView;

alias Texel = vec4<Channel>;
const faces = select(1u, 6u, is_cube);

fn format() -> u32 { return select(declared_format, view.format, declared_format == 0); }
fn texel_bytes() -> u32 { return format() & 255; }

fn texture_layers() -> u32 { return view.layers / faces; }
fn texture_levels() -> u32 { return select(view.levels, 1u, is_multisampled); }
fn texture_samples() -> u32 { return select(1u, view.levels, is_multisampled); }

// Its z counts the slices of a volume, or all the layers of the texture behind any other view.
fn texture_size(level: u32) -> vec3u {
  let size = max(view.size >> vec3(level), vec3(1));
  return vec3(size.xy, select(view.size.z, size.z, axes == 3));
}

fn plane_texels(size: vec3u) -> u32 {
  let spare = 3u >> (texel_bytes() / 2);
  return (size.x * size.y * texture_samples() + spare) & ~spare;
}

// One mip level of the view.
struct TextureLevel {
  size: vec3u,
  first_texel: u32,
}

fn level_at(level: u32) -> TextureLevel {
  var first = view.first_texel;
  for (var earlier = 0u; earlier < level; earlier++) {
    let size = texture_size(earlier);
    first += plane_texels(size) * size.z;
  }
  let size = texture_size(level);
  return TextureLevel(size, first + view.first_layer * plane_texels(size));
}

// `place.z` is a slice or a layer.
fn index_in(level: TextureLevel, place: vec3u) -> u32 {
  let in_plane = (place.y * level.size.x + place.x) * texture_samples();
  return level.first_texel + place.z * plane_texels(level.size) + in_plane;
}

fn texel_exists(place: vec3u, level: u32, sample: u32) -> bool {
  let size = texture_size(level);
  let end = vec3(size.xy, select(view.layers, size.z, axes == 3));
  return all(place < end) & (level < texture_levels()) & (sample < texture_samples());
}

fn texture_load(place: vec3u, level: u32, sample: u32) -> Texel {
  if !texel_exists(place, level, sample) { return Texel(); }
  return read_texel(index_in(level_at(level), place) + sample);
}
