// Filtering, by Vulkan's rules. `modes` is `SamplerWords` in words.hpp.

const repeat = 1;
const mirror = 2;

fn magnifies_linearly(modes: vec4u) -> bool { return (modes.y & 1) != 0; }
fn minifies_linearly(modes: vec4u) -> bool { return (modes.y & 2) != 0; }
fn blends_levels(modes: vec4u) -> bool { return (modes.y & 4) != 0; }

// The comparison has a bit for each outcome that passes.
fn compared(modes: vec4u, reference: f32, depth: f32) -> f32 {
  let held = select(reference, saturate(reference), encoding() == unorm16);
  let outcome = u32(held < depth) | (u32(held == depth) << 1) | (u32(held > depth) << 2);
  return f32(((modes.y >> 8) & outcome) != 0);
}

fn wrapped(place: vec3i, size: vec3i, modes: vec4u) -> vec3u {
  if all(vec3u(place) < vec3u(size)) { return vec3u(place); }
  let mode = (modes.xxx >> vec3(0, 8, 16)) & vec3(255);
  let period = select(size, 2 * size, mode == vec3(mirror));
  let signed_rest = place % period;
  let rest = select(signed_rest, signed_rest + period, signed_rest < vec3(0));
  let folded = select(rest, period - 1 - rest, rest >= size);
  return vec3u(select(clamp(place, vec3(0), size - 1), folded, mode >= vec3(repeat)));
}

// A point from 0 to 1 along each axis of the layer, or the face, that it lies in.
struct TexturePoint {
  place: vec3f,
  face: u32,
  first_layer: u32,
}

fn point_at(coordinates: vec3f, layer: u32) -> TexturePoint {
  let first_layer = min(layer, texture_layers() - 1) * faces;
  if !is_cube { return TexturePoint(coordinates, 0, first_layer); }
  let face = face_towards(coordinates);
  let seen = seen_from(face, coordinates);
  return TexturePoint(vec3(saturate(seen.xy / seen.z * 0.5 + 0.5), 0), face, first_layer);
}

const has_axis = vec3(true, axes > 1, axes > 2);

// The first of the texels around a point, and how far the point is towards the last.
struct TextureFootprint {
  first: vec3i,
  fraction: vec3f,
}

fn footprint(level: TextureLevel, point: TexturePoint, offset: vec3i, linear: bool)
    -> TextureFootprint {
  // The limit leaves room for the offset, and a NaN becomes it too.
  const far = vec3f(1 << 30);
  let scaled = point.place * vec3f(level.size) - select(0.0, 0.5, linear);
  let place = select(vec3(0), min(max(scaled, -far), far), has_axis);
  var first = vec3i(floor(place)) + offset;
  if is_cube & !linear { first = min(first, vec3i(level.size) - 1); }
  return TextureFootprint(first, select(vec3(0), place - floor(place), linear));
}

fn texel_near(level: TextureLevel, point: TexturePoint, place: vec3i, modes: vec4u) -> Texel {
  var inside: vec3u;
  if is_cube {
    inside = across_edge(point.face, place.xy, i32(level.size.x));
  } else {
    inside = wrapped(place, vec3i(level.size), modes);
  }
  return read_texel(index_in(level, inside + vec3(0, 0, point.first_layer)));
}

fn value_of(texel: Texel, modes: vec4u, compares: bool, reference: f32) -> Texel {
  if compares { return Texel(Channel(compared(modes, reference, f32(texel.x)))); }
  return texel;
}

// At a corner of a cube only three texels meet, and they share the weight of the fourth.
fn missing_weight(around: TextureFootprint, side: u32) -> f32 {
  let before = select(vec2(0), 1 - around.fraction.xy, around.first.xy < vec2(0));
  let past = select(before, around.fraction.xy, around.first.xy + 1 >= vec2(i32(side)));
  return past.x * past.y;
}

fn filtered(level: TextureLevel, point: TexturePoint, offset: vec3i, linear: bool, modes: vec4u,
            compares: bool, reference: f32) -> vec4f {
  let around = footprint(level, point, offset, linear);
  var sum = vec4f();
  for (var corner = 0u; corner < select(1u, 1u << axes, linear); corner++) {
    let step = (vec3(corner) >> vec3(0, 1, 2)) & vec3(1);
    let place = around.first + vec3i(step);
    let shares = select(1 - around.fraction, around.fraction, step == vec3(1));
    var weight = shares.x * shares.y * shares.z;
    if is_cube {
      let is_missing = all(vec2u(place.xy) >= level.size.xy);
      weight = select(weight + missing_weight(around, level.size.x) * (1.0 / 3), 0, is_missing);
    }
    // A texel that does not count must not spread its infinity.
    if weight > 0 {
      let texel = texel_near(level, point, place, modes);
      sum += weight * vec4f(value_of(texel, modes, compares, reference));
    }
  }
  return sum;
}

fn texture_sample(modes: vec4u, coordinates: vec3f, layer: u32, offset: vec3i, detail: f32,
                  compares: bool, reference: f32) -> vec4f {
  let point = point_at(coordinates, layer);
  let limited = min(max(detail, bitcast<f32>(modes.z)), bitcast<f32>(modes.w));
  let linear = select(minifies_linearly(modes), magnifies_linearly(modes), limited <= 0);
  let between = min(max(limited, 0), f32(view.levels - 1));
  let first = select(ceil(between + 0.5) - 1, floor(between), blends_levels(modes));
  let fraction = select(0, between - first, blends_levels(modes));
  var sum = vec4f();
  for (var step = 0u; step <= u32(fraction > 0); step++) {
    let level = level_at(u32(first) + step);
    let weight = select(1 - fraction, fraction, step == 1);
    sum += weight * filtered(level, point, offset, linear, modes, compares, reference);
  }
  return sum;
}

// How fast a point moves, in texels, when its coordinates change by `slope`.
fn texels_moved(coordinates: vec3f, slope: vec3f) -> vec3f {
  if !is_cube { return slope * vec3f(view.size); }
  let face = face_towards(coordinates);
  let seen = seen_from(face, coordinates);
  let change = seen_from(face, slope);
  return vec3((change.xy - seen.xy / seen.z * change.z) / seen.z * 0.5 * f32(view.size.x), 0);
}

fn texture_detail(coordinates: vec3f, ddx: vec3f, ddy: vec3f) -> f32 {
  let across = texels_moved(coordinates, ddx);
  let down = texels_moved(coordinates, ddy);
  return 0.5 * log2(max(max(dot(across, across), dot(down, down)), 1e-30));
}

fn texture_gather(modes: vec4u, coordinates: vec3f, layer: u32, offset: vec3i, component: u32,
                  compares: bool, reference: f32) -> Texel {
  let point = point_at(coordinates, layer);
  let level = level_at(0);
  let first = footprint(level, point, offset, true).first;
  var gathered: Texel;
  // Anticlockwise from the bottom left.
  for (var corner = 0; corner < 4; corner++) {
    let place = first + vec3((corner ^ (corner >> 1)) & 1, 1 - (corner >> 1), 0);
    let texel = value_of(texel_near(level, point, place, modes), modes, compares, reference);
    gathered = Texel(gathered.yzw, texel[component]);
  }
  return gathered;
}
