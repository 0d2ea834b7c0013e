// FXC hands the attribute of an `if` on a constant down to the statements in it, and then refuses
// those that have one already. It does not look through a call.
bool branch_on(bool condition) { return condition; }
