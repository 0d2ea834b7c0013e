// Copies a factor with any strides into dense panels, which are padded with the semiring's zero.
// A panel is `height` lines of `width` elements, and the source's lines are cut to fill several.
//
// From the prelude: Index, Element, GROUP, LINES and the semiring.

struct Parameters {
  length: Index,  // of the source's lines
  height: Index,
  width: Index,
  panels: Index,  // for each matrix
  batch: array<Index, BATCH_AXES>,
  source: Layout,  // `outer` leads to the next line, and `deep` along one
}
var<immediate> params: Parameters;
var<storage> source: array<Element>;
var<storage, read_write> packed: array<Element>;

@compute @workgroup_size(GROUP)
fn pack(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
  // Neighbouring workgroups read the same lines, each for its panel.
  let pieces = (params.width + GROUP - 1) / GROUP;
  let bands = (params.height + LINES - 1) / LINES;
  let number = Index(group.x) / pieces;
  let panel = number % params.panels;
  let top = number / params.panels % bands * LINES;
  let matrix = number / params.panels / bands;
  let x = Index(group.x) % pieces * GROUP + Index(lane);
  let along = panel * params.width + x;
  let start = start_of(params.source, matrix) + along * params.source.deep;
  let above = (matrix * params.panels + panel) * params.height;
  for (var y = top; y < min(top + LINES, params.height); y++) {
    var value = Element(semiring_zero());
    if along < params.length { value = source[start + y * params.source.outer]; }
    if x < params.width { packed[(above + y) * params.width + x] = value; }
  }
}
