#include "matchers/core/Declarations.h"

#include "matchers/core/Outline.h"
#include "tests/support/InMemory.h"
#include "tool/frontend/Frontend.h"

#include "llvm/ADT/StringExtras.h"

#include <gmock/gmock.h>

namespace thcm::test {
namespace {

using testing::HasSubstr;

/// "function a::f(x, y) defined internal".
std::string describe(const Declared &declared) {
  static constexpr StringRef Kinds[] = {"other", "function", "variable",  "record",
                                        "enum",  "alias",    "enumerator"};
  std::string text = Kinds[declared.kind].str() + " " + declared.qualifiedName();
  std::vector<StringRef> names;
  names.reserve(declared.takes.size());
  for (const Declared::Parameter &parameter : declared.takes)
    names.push_back(parameter.name ? declared.file->spelling(*parameter.name) : "_");
  if (declared.parameters)
    text += "(" + llvm::join(names, ", ") + ")";
  for (auto [holds, word] : {std::pair(declared.isDefinition, " defined"),
                             {declared.isInternal, " internal"},
                             {declared.isTemplate, " template"},
                             {declared.isVariadic, " variadic"}})
    text += holds ? word : "";
  return text;
}

/// The declarations of `code`, a line each, as Clang or else the fallback reads them.
std::string read(const std::string &code, bool withClang) {
  Tree tree = treeOf({{"a.cpp", code}});
  Facts facts;
  if (withClang) {
    Frontend frontend({}, Flags());
    std::vector<Parsed> parsed = llvm::cantFail(
        frontend.parse("", tree, Job{.main = "a.cpp", .isReal = true}, observeDeclarations));
    facts.merge(parsed.front().facts);
  }
  DeclarationIndex index(&facts);
  std::string lines;
  for (const Declared &whole : index.of(tree.file("a.cpp")))
    for (const Declared *one : whole.declarators())
      lines += describe(*one) + (withClang && !one->isParsed ? " guessed\n" : "\n");
  return lines;
}

TEST(Declarations, TheFallbackAgreesWithClang) {
  const std::string code = R"(
namespace a::b { inline namespace v1 { int *f(int x, float y = 1) { return nullptr; } } }
namespace { void hidden(int (*visit)(int), ...); }
extern "C" { extern int count; unsigned long size(const char *const name, long); }
static int first = 1, table[2] = {1, 2};
typedef int (*Callback)(int);
template <typename T, int N = (1 > 2)> struct Box { T get() const; };
template <typename T> Box<T> boxed(Box<T, 1> other) { return {}; }
struct Point { Point(int x); int x, y; };
Point::Point(int x) : x{x}, y(0) {}
__attribute__((cold)) bool operator<(Point left, Point right) { return true; }
)";
  const std::string expected = R"(function a::b::v1::f(x, y) defined
function hidden(visit) internal variadic
variable count
function size(name, _)
variable first defined internal
variable table defined internal
alias Callback defined
record Box defined template
function boxed(other) defined template
record Point defined
function Point::Point(x) defined
function operator<(left, right) defined
)";
  EXPECT_EQ(read(code, true), expected);
  EXPECT_EQ(read(code, false), expected);
}

TEST(Declarations, ClangSeesThroughMacrosAndTheFallbackFillsItsGaps) {
  EXPECT_EQ(read("#define LOCAL static\n#define MAKE(n) int make##n() { return n; }\n"
                 "LOCAL int f(int x) { return x; }\nMAKE(2)\n"
                 "#if 0\nvoid g(int y);\n#endif\nint h;\n",
                 true),
            "function f(x) defined internal\nfunction make2 defined\nfunction g(y) guessed\n"
            "variable h defined\n");
}

TEST(Declarations, TheFallbackTellsACallFromAPrototype) {
  auto declares = [](const std::string &code) {
    SourceFile file("a.cu", code, Language::Cuda);
    size_t name = file.tokenAt(code.find("F("));
    return DeclarationIndex().functionAt({&file, name, name}).has_value();
  };
  for (const char *code : {"void F(int a);", "int *F() {}", "void g() { int F(int); }",
                           "#define M(T) static T F(T a) { return a; }"})
    EXPECT_TRUE(declares(code)) << code;
  for (const std::string code : {"return F(a);", "x = y * F(a);", "x += y > F(a);", "n::F(a);",
                                 "ok && F(a);", "EACH(i) F(i);", "if (x) F(a);", "(void)F(a);"})
    for (const std::string &place : {"void g() { " + code + " }", "#define M " + code})
      EXPECT_FALSE(declares(place)) << place;
}

Ported portFile(const std::string &code, bool isQuick = false) {
  return portOf({{"a.cpp", "#include <TH/TH.h>\n" + code}}, {}, {.quick = isQuick});
}

TEST(Census, AMacroOfTheTreeThatDeclaresOneOfThsVariablesDoesNotOwnItsName) {
  Ported ported = portFile("#define EACH(CODE) { long *TH_TENSOR_DIM_APPLY_counter = 0; CODE }\n",
                           /*isQuick=*/true);
  EXPECT_THAT(ported.findings(), HasSubstr("now apply_counter"));
}

TEST(EntryChecks, GoInEveryFunctionThatOtherUnitsCanCall) {
  Ported ported = portFile(R"(
typedef THFloatTensor *Handle;
#define LOCAL static
#define BEGIN namespace opened {
namespace a::b { void nested(THFloatTensor *t1) {} }
inline namespace v1 { extern "C++" { void linked(const THFloatTensor *const t2) {} } }
BEGIN void afterMacro(THFloatTensor *t3) {} }
struct Layer { void run(THFloatTensor *t4) {} private: void step(THFloatTensor *n1) {} };
void aliased(Handle t5) {}
namespace { void unnamed(THFloatTensor *n2) {} }
LOCAL void local(THFloatTensor *n3) {}
)");
  std::string text = ported.text("a.cpp");
  for (const char *name : {"t1", "t2", "t3", "t4", "t5"})
    EXPECT_THAT(text, HasSubstr("CHECK_CPU(float, " + std::string(name) + ")"));
  EXPECT_EQ(StringRef(text).count("ATEN_COMPAT_CHECK"), 5) << text;
  EXPECT_EQ(ported.port.count(Status::Review), 0) << ported.findings();
}

TEST(EntryChecks, ThatRestOnTheFallbackAreForReview) {
  const std::string code = "void f(THFloatTensor *t) {}\n";
  EXPECT_THAT(portFile(code).findings(), HasSubstr("exact tensor/entry"));
  EXPECT_THAT(portFile(code, /*isQuick=*/true).findings(), HasSubstr("review tensor/entry"));
}

} // namespace
} // namespace thcm::test
