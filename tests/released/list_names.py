"""Writes a C++ program that uses every public name of a release's headers, from Clang's syntax tree.

Usage: list_names.py INCLUDE_FOLDER HEADER... > names.cpp
The folder holds the installed headers. The headers named, and all that they include, are listed. Name the
generated ones first, since templates are tried with a message.
"""

import json
import re
import subprocess
import sys
import textwrap
from pathlib import Path

CLANG = "clang++-14"  # Later ones write a nested type without the name of its class.
FUNCTIONS = {"FunctionDecl", "CXXMethodDecl", "CXXConstructorDecl", "CXXConversionDecl"}
# What templates are tried with, by the name of their parameter.
SAMPLES = {
    **dict.fromkeys(["T", "Tag", "Value", "Values", "Rep"], "int"),
    **dict.fromkeys(["Message", "Reply", "Request"], "v1::GetClockReply"),
    "Period": "std::milli",
    "Duration": "Millis",
    "Source": "Table::Source",  # No parameter, but the one nested type that Clang does not write in full.
}
OPENING = """\
// Uses every public name of this release's headers, with the types that it had. Made by ../list_names.py.
// It is compiled and linked, and nothing but `main` runs. "reaches" lists what a header included.
// clang-format off
#include <initializer_list>
#include <type_traits>

template <class T> T a() { throw 0; }
template <class T> void gives(std::type_identity_t<T>) {}
template <class T> void is(std::type_identity_t<T>&) {}
template <class A, class B> void same() { static_assert(std::is_same_v<A, B>); }
template <class... Messages> void made() { (Messages().SerializeAsString(), ...); }
template <class E> constexpr bool count_from(int number, std::initializer_list<E> values) {
  for (const E value : values) if (static_cast<int>(value) != number++) return false;
  return true;
}
int main() {}
"""


def children(node, *kinds):
    return [child for child in node.get("inner", []) if child["kind"] in kinds]


def type_of(node):
    text = re.sub(r"\bpackraid::|\.\.\.$", "", node["type"]["qualType"])
    return re.sub(r"\w+", lambda word: SAMPLES.get(word[0], word[0]), text).replace(" &", "&")


def calls(node, owner, explicit):
    """With every argument, and with only those that have no default."""
    name, signature = node["name"], type_of(node)
    result, qualifiers = signature[: signature.index("(")].strip(), signature[signature.rindex(")") :]
    parameters = children(node, "ParmVarDecl")
    for count in sorted({len(parameters), sum("init" not in p for p in parameters)}):
        arguments = ", ".join(f"a<{type_of(p)}>()" for p in parameters[:count])
        if node["kind"] == "CXXConstructorDecl":
            yield f"new {owner}({arguments});"
            continue
        call = f"{name}{explicit}({arguments})"
        if owner and node.get("storageClass") == "static":
            call = f"{owner}::{call}"
        elif owner:
            reference = "&&" if "&&" in qualifiers else "&"
            call = f"a<{'const ' * ('const' in qualifiers)}{owner}{reference}>().{call}"
        yield f"{call};" if result == "void" else f"gives<{result}>({call});"


def uses_of_class(node, name):
    public, fields = node["tagUsed"] == "struct", []
    for member in node["inner"]:
        if member["kind"] == "AccessSpecDecl":
            public = member["access"] == "public"
        elif public and member["kind"] == "FieldDecl":
            fields.append(member)
        elif public:
            yield from uses_of(member, name)
    if fields:
        each = " ".join(f"is<{type_of(field)}>(o.{field['name']});" for field in fields)
        in_order = ", ".join(f"o.{field['name']}" for field in fields)
        yield f"{{ auto o = a<{name}>(); {each} o = {{{in_order}}}; }}"


def uses_of(node, owner="", explicit=""):
    kind, name = node["kind"], node.get("name", "")
    whole = f"{owner}::{name}" if owner else name
    if node.get("isImplicit") or node.get("explicitlyDeleted"):
        return
    if kind == "NamespaceDecl":
        for child in node.get("inner", []):
            yield from uses_of(child, whole)
    elif kind in FUNCTIONS:
        yield from calls(node, owner, explicit)
    elif kind in ["ClassTemplateDecl", "FunctionTemplateDecl"]:
        samples = ", ".join(SAMPLES[p["name"]] for p in children(node, "TemplateTypeParmDecl"))
        pattern = children(node, "CXXRecordDecl", *FUNCTIONS)[0]
        yield from uses_of(pattern, owner, f"<{samples}>")
    elif kind == "CXXRecordDecl" and node.get("completeDefinition"):
        yield from uses_of_class(node, whole + explicit)
    elif kind == "EnumDecl":
        values = children(node, "EnumConstantDecl")
        first = re.search(r'"value": "(\d+)"|$', json.dumps(values[0]))[1] or 0
        names = ", ".join(value["name"] for value in values)
        yield f"{{ using enum {whole}; static_assert(count_from({first}, {{{names}}})); }}"
    elif kind == "VarDecl":
        yield f"is<{type_of(node)}>({whole});" if "array" not in type_of(node) else f"{whole}.size();"
    elif kind == "TypeAliasDecl":
        yield f"same<{whole}, {type_of(node).replace('struct ', '')}>();"
    elif kind == "FriendDecl" and not node["inner"][0].get("isImplicit"):
        operator = node["inner"][0]["name"].removeprefix("operator")
        yield f"a<{owner}>() {operator} a<{owner}>();"


def syntax_trees(folder, header, namespace):
    dump = ["-Xclang", "-ast-dump=json", "-Xclang", f"-ast-dump-filter={namespace}"]
    command = [CLANG, "-std=c++20", "-fsyntax-only", "-w", "-xc++", f"-I{folder}", *dump, folder / header]
    text = subprocess.run(command, check=True, capture_output=True, text=True).stdout
    return json.loads("[" + re.sub(r"(?m)^}\n(Dumping .*\n)?{", "},{", text[text.index("{") :]) + "]")


def section(folder, header):
    text = (folder / header).read_text()
    if header.endswith(".pb.h"):
        messages = re.findall(r"(?m)^class (\w+) final", text)
        return "packraid::v1", [f"made<{', '.join(m for m in messages if 'DoNotUse' not in m)}>();"]
    namespace = re.findall(r"(?m)^namespace (packraid\S*) {", text)[-1]
    own = syntax_trees(folder, header, namespace)[-1]  # What it includes comes before.
    return namespace, [use for node in own["inner"] for use in uses_of(node)]


def write(folder, header, written):
    if header in written:
        return
    written.add(header)
    text = "" if header.endswith(".pb.h") else (folder / header).read_text()
    included = re.findall(r'(?m)^#include [<"](.*)[>"]', text)
    for other in included:
        if (folder / other).is_file():
            write(folder, other, written)
    namespace, uses = section(folder, header)
    print(f'\n#include "{header}"  // reaches:', *included)
    print(f"namespace {namespace} {{ void use_{re.sub(r'[/.]', '_', header)}() {{")
    print(textwrap.fill(" ".join(uses), 150, break_long_words=False, break_on_hyphens=False))
    print("} }")


if __name__ == "__main__":
    print(OPENING, end="")
    done = set()
    for root in sys.argv[2:]:
        write(Path(sys.argv[1]), root, done)
