// A sequence that lies in memory.

var<storage> input: array<Stored>;

fn stored_at(place: Index) -> Stored {
  return input[place];
}
