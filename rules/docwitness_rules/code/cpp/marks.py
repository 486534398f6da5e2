"""What a source must contain to define something. A check names them as its `marks`."""

EXPORT_MARKS = b"PYBIND11_MODULE", b"NB_MODULE", b"TORCH_LIBRARY", b"_DISPATCH(", b"DISPATCH_TO"
# Each starts the pattern for a kind of name.
ALIAS, TYPEDEF, MACRO, MODULE, INIT = b"using ", b"typedef ", b"define", b"_MODULE(", b"PyInit_"
CPP_MARKS = *EXPORT_MARKS, ALIAS, TYPEDEF, MACRO, MODULE, INIT
