"""Prints a knight's tour: python3 route.py ./libknight.so [SQUARE]."""

import ctypes
import sys
from ctypes import POINTER, byref, c_char_p, c_size_t, c_uint16, c_void_p


def route(library_path: str, start: int) -> list[int]:
    """Return the squares of the tour from `start`, or raise the library's error."""
    library = ctypes.CDLL(library_path)
    library.knight_new.restype = c_void_p
    library.knight_error.restype = c_char_p

    state = c_void_p(library.knight_new())
    if not state:
        raise RuntimeError("the library could not make a state")
    try:
        squares, count = POINTER(c_uint16)(), c_size_t()
        if library.knight_route(state, c_uint16(start), byref(squares), byref(count)):
            raise RuntimeError(library.knight_error(state).decode())
        return list(squares[: count.value])
    finally:
        library.knight_free(state)


if __name__ == "__main__":
    for square in route(sys.argv[1], int(sys.argv[2]) if len(sys.argv) > 2 else 29):
        print(square)
