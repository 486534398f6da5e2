"""A parameter is documented with a data type that the code rejects."""

from docwitness_rules.rule import Example, Rule

HEADER = """class Scale {
    /** @param src Input. Data types supported: %s. */
    static Status validate(const ITensorInfo *src);
};
"""
SOURCE = """
Status Scale::validate(const ITensorInfo *src)
{
    ARM_COMPUTE_RETURN_ERROR_ON_DATA_TYPE_NOT_IN(src, DataType::F32);
}
"""
RULE = Rule(
    "dtype/too-wide",
    "warning",
    __doc__,
    (
        Example({"Scale.h": HEADER % "F16/F32", "Scale.cpp": SOURCE}, (("F16/F32", "F32"),)),
        Example({"Scale.h": HEADER % "F32", "Scale.cpp": SOURCE}),
    ),
)
