// What a shader that runs on the host asks of the test program (workgroup.cpp).
#pragma once

/// The invocations of a subgroup that came to one operation together.
struct Meeting {
  unsigned active;      ///< A bit for each.
  unsigned lane;        ///< The caller's.
  unsigned values[32];  ///< What each brought; arbitrary for the others.
};

extern "C" {
Meeting stand_in_meet(unsigned value);
void stand_in_barrier();
void stand_in_discard();
/// The address of the workgroup's next variable, which holds arbitrary bytes.
unsigned long stand_in_threadgroup(unsigned long bytes);
}
