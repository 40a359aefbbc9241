"""The part of the computer that Numba compiles. It allocates nothing: all state is in structs.

Inner loops use `&` for `and`, and write to a list before deciding whether to keep the item,
because the processor cannot predict a branch on a point's colour.
"""
