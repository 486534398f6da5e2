"""What a source must contain to define something. A check names them as its `marks`."""

CPDEF, SETATTR, EXPORT = PYTHON_MARKS = b"cpdef ", b"setattr(", b"_export("
