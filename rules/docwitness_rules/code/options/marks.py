"""What a source must contain to declare something. A check names them as its `marks`."""

CPP_FLAG_MARKS = b"cl::desc", b"DEFINE_", b"ABSL_FLAG"
PYTHON_FLAG_MARKS = b"add_argument(", b"click.option("
VARIABLE_MARKS = b"getenv(", b"get_env(", b"environ.get(", b"environ["
PREFIX_MARKS = b"env_prefix", b"envvar_prefix", b"EnvPrefix"
ATTRIBUTE_MARKS = b"env.", b"envs."
SUBCOMMAND_MARK = b"command("
PACKAGE_MARK = b"setuptools"
MARKS = (
    *(*CPP_FLAG_MARKS, *PYTHON_FLAG_MARKS, *VARIABLE_MARKS, *PREFIX_MARKS, *ATTRIBUTE_MARKS),
    *(SUBCOMMAND_MARK, PACKAGE_MARK),
)
