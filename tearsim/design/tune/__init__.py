"""`tune`: searches for points and a layout that rate better, guided by estimates and checked by the solver."""
