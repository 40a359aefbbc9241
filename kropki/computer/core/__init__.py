"""The part of the computer that Numba compiles. It allocates nothing: all state is in structs."""
