"""A parameter is documented with fewer data types than the code accepts."""

from docwitness_rules.rule import Example, Rule

HEADER = """class Scale {
    /** @param src Input. Data types supported: %s. */
    static Status validate(const ITensorInfo *src);
};
"""
SOURCE = """
Status Scale::validate(const ITensorInfo *src)
{
    ARM_COMPUTE_RETURN_ERROR_ON_DATA_TYPE_NOT_IN(src, DataType::F16, DataType::F32);
}
"""
RULE = Rule(
    "dtype/too-narrow",
    "warning",
    __doc__,
    (
        Example({"Scale.h": HEADER % "F32", "Scale.cpp": SOURCE}, (("F32", "F16/F32"),)),
        Example({"Scale.h": HEADER % "F16/F32", "Scale.cpp": SOURCE}),
    ),
)
