// A sequence that a prologue computes, so that it takes no memory.

fn computed_at(place: Index) -> prologue_Stored {
  return prologue(prologue_Index(place / prologue_RUN))[place % prologue_RUN];
}
