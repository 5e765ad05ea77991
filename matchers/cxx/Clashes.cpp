// ATen's headers bring in much of the C library, and a few namespaces, that TH's did not.
#include "matchers/cxx/Repairs.h"

#include "clang/AST/TypeLoc.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"

namespace thcm::cxx {
namespace {

using namespace clang;

struct Clash : Request {
  static constexpr StringRef Kind = "cxx/name-clash";
};

/// Those of their global names that a program might have chosen for itself.
constexpr StringRef Taken =
    "access acct alarm at aten_compat basename brk c10 caffe2 canonicalize chdir clone close "
    "crypt daemon dup environ error_t exp10 exp10f fadd fdiv ffma fmaximum fminimum fmul fork "
    "fsqrt fsub getcwd getopt isalnum isalpha isblank isdigit isgraph islower isprint ispunct "
    "isspace issubnormal isupper iszero kill lerp link nextdown nextup nice optarg optind pause "
    "pipe py pybind11 raise read revoke rmdir roundeven sem_t signal sincos sincosf sleep stack_t "
    "std swab sync tolower torch totalorder toupper truncate unlink unshare usleep write";

class Names final : public Finder {
public:
  using Finder::Finder;

  bool VisitNamedDecl(const NamedDecl *decl) override { return check(*decl, decl->getLocation()); }
  bool VisitDeclRefExpr(const DeclRefExpr *use) override {
    return check(*use->getDecl(), use->getLocation());
  }
  bool VisitTypedefTypeLoc(TypedefTypeLoc use) override {
    return check(*use.getDecl(), use.getNameLoc());
  }
  bool VisitTagTypeLoc(TagTypeLoc use) override { return check(*use.getDecl(), use.getNameLoc()); }

private:
  /// What other units can name keeps its name: a function then overloads the library's.
  bool clashes(const NamedDecl &decl) const {
    static const llvm::StringSet<> All(llvm::from_range, llvm::split(Taken, ' '));
    return decl.getIdentifier() && All.contains(decl.getName()) &&
           decl.getDeclContext()->getRedeclContext()->isTranslationUnit() &&
           !isa<ParmVarDecl>(decl) && originOf(unit, decl) == Origin::Tree &&
           !(isa<FunctionDecl>(decl) && decl.hasExternalFormalLinkage()) &&
           (!isa<VarDecl>(decl) || cast<VarDecl>(decl).getActingDefinition() ||
            cast<VarDecl>(decl).getDefinition());
  }

  bool check(const NamedDecl &decl, SourceLocation loc) {
    if (!clashes(decl))
      return true;
    std::string now = decl.getName().str();
    do
      now += '_';
    while (ast.Idents.find(now) != ast.Idents.end());
    if (auto names = spellingsOf(unit, loc); !names.empty())
      request<Clash>(names[0],
                     {Repair::exact("now " + now + ", as ATen's headers declare that name")
                          .replace(names[0].range, now)});
    return true;
  }
};

Rule clashRule() {
  return {.name = "cxx/name-clash",
          .phase = Phase::Language,
          .summary = "Renames what a C file declares at file scope and ATen's headers declare too.",
          .why = "They bring in names that TH's did not, such as std, read and lerp.",
          .before = "static float std(float variance) { return sqrtf(variance); }",
          .after = "static float std_(float variance) { return sqrtf(variance); }",
          .limits = "A function that other files can call keeps its name. The re-check reports it "
                    "if it does not compile.",
          .observe = observeC<Names>,
          .propose = repairAll<Clash>};
}

const Registration Rules{clashRule};

} // namespace
} // namespace thcm::cxx
