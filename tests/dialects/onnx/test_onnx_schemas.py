from docwitness_rules.config import Config
from docwitness_rules.dialects.definitions import documented_in, find_definition
from docwitness_rules.engine.tree import Tree
from docwitness_rules.engine.workspace import Workspace
from docwitness_rules.evidence import Evidence
from docwitness_rules.snapshot import snapshot_of
from support import scan_files

FILES = {
    "docs.cc": 'const char kDoc_Clip[] = R"DOC(The `limit` attribute clips `data`.)DOC";',
    "defs.cc": """
static const char* Clip_ver1_doc = R"DOC(Old (text).)DOC";
static std::function<void(OpSchema&)> Unary(const char* name) {
  return [=](OpSchema& schema) {
    std::string doc = R"DOC(Applies {name}.)DOC";
    schema.SetDoc(doc);
    schema.Input(0, "X", "In, // not a comment", "T");
  };
}
ONNX_OPERATOR_SET_SCHEMA(Clip, 1, OpSchema().SetDoc(Clip_ver1_doc).Input(0, "x", "", "T"));
ONNX_OPERATOR_SET_SCHEMA(Clip, 6, OpSchema()
    .SetDoc(kDoc_Clip)
    .Attr("max", "The " "limit.", AttributeProto::FLOAT, 1.0f)
    // .Attr("gone", "", AttributeProto::INT)
    .Input(0, "data", "", "T", OpSchema::Optional)
    .Output(0, "out", "", "T", OpSchema::Variadic)
    .TypeConstraint("T", {"tensor(float)", "tensor(double)"}, "Floats."));
ONNX_OPERATOR_SET_SCHEMA(Neg, 2, OpSchema().FillUsing(Unary("negation")));
ONNX_OPERATOR_SET_SCHEMA(Far, 2, OpSchema().SetDoc("Of `y` operand.").FillUsing(Elsewhere()));
void Register() {
  ONNX_CONTRIB_OPERATOR_SCHEMA(Extra).SinceVersion(3).SetDoc("More.").Input(0, "a", "", "T");
}
""",
}


def read(path):
    tree = Tree(snapshot_of(FILES), Config(), Workspace())
    evidence = Evidence(tree, drifts=True)
    return documented_in(tree.whole_document(path), evidence), evidence


def summary(ops):
    return [(op.name, op.version, op.doc("description").text, op.complete) for op in ops]


def test_each_doc_is_tied_to_its_op_and_version():
    assert summary(read("defs.cc")[0]) == [
        ("Clip", 1, "Old (text).", True),
        ("Clip", 6, "", True),
        ("Neg", 2, "Applies {name}.", True),
        ("Far", 2, "Of `y` operand.", False),
        ("Extra", 3, "More.", True),
    ]
    assert summary(read("docs.cc")[0]) == [("Clip", 6, "The `limit` attribute clips `data`.", True)]


def test_the_latest_version_has_its_members():
    op = find_definition(read("defs.cc")[1], "onnx.Clip")
    assert [(x.name, x.role, x.optional, x.variadic, x.default) for x in op.members] == [
        ("max", "attribute", True, False, "1.0f"),
        ("data", "operand", True, False, ""),
        ("out", "result", False, True, ""),
    ]
    assert op.type_constraints[0].allowed == (("T", ("tensor(float)", "tensor(double)")),)


def test_a_doc_in_another_file_is_held_against_the_schema():
    findings = scan_files(FILES, "kernel/operand-name").findings
    assert [(finding.path, finding.text) for finding in findings] == [("docs.cc", "limit")]
