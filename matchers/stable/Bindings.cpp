// Turns a pybind11 module into operators, and a Python module that calls them.
#include "matchers/core/Template.h"
#include "matchers/stable/Operator.h"
#include "matchers/stable/Rows.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/Path.h"

namespace thcm::stable {
namespace {

constexpr StringRef Blocks = R"({{#shared}}
// Each build of this file needs a namespace of its own.
#ifndef {{{space}}}
#define {{{space}}} {{{shared}}}
#endif

{{/shared}}
STABLE_TORCH_LIBRARY({{{space}}}, {{{m}}}) {
{{{schemas}}}}

STABLE_TORCH_LIBRARY_IMPL({{{space}}}, CompositeExplicitAutograd, {{{m}}}) {
{{{kernels}}}}

ATEN_PYTHON_MODULE({{{name}}}, {{{space}}}, {{{m}}}) {)";

/// `text` as C++ string literals, broken after commas so that each fits a line that starts at
/// `column`.
std::string literal(StringRef text, size_t column) {
  std::string all = "\"";
  size_t width = column;
  for (StringRef rest = text; !rest.empty();) {
    const StringRef part = rest.take_front(std::min(rest.find(", "), rest.size()) + 2);
    if (width > column && width + part.size() + 4 > LineLimit) {
      all += "\"\n" + std::string(column, ' ') + "\"";
      width = column;
    }
    all += part;
    width += part.size();
    rest = rest.drop_front(part.size());
  }
  return all + "\"";
}

/// A namespace for the operators, which no other module of the tree has.
std::string spaceFor(const Tree &tree, const Module &module, StringRef function,
                     llvm::StringSet<> &taken) {
  std::string space = identifierFor(module.name);
  // Every project has an `_ext`, and PyTorch takes each namespace once.
  if (llvm::is_contained(
          {"C", "ext", "backend", "cuda", "ops", "the_module", "aten", "prims", "torchvision"},
          space))
    space += "_" + identifierFor(function);
  auto isTaken = [&] {
    return taken.contains(space) || llvm::any_of(tree.files(), [&](const SourceFile &file) {
             return StringRef(file.text).contains("TORCH_LIBRARY(" + space + ",");
           });
  };
  const std::string base =
      identifierFor(llvm::sys::path::parent_path(module.script).str() + " " + space);
  for (int count = 1; isTaken(); ++count)
    space = count == 1 ? base : base + "_" + std::to_string(count);
  taken.insert(space);
  return space;
}

std::string elsewhere(StringRef key) {
  return "another build's function " + key.split('/').first.str();
}

class Binder {
public:
  Binder(RuleContext &context, const Module &module, const Call &macro)
      : context(context), module(module), file(*macro.file), macro(macro), m(macro.arg(1).str()),
        writes(context.facts(), module), results(context.facts(), module),
        finding{.file = file.path, .range = macro.range()} {}

  void run(size_t close, llvm::StringSet<> &spaces) {
    for (size_t i = macro.close + 2; i < close; ++i)
      if (const int line = file.tokens[i].directive; line != None) {
        const Directive &directive = file.directives[line];
        if (directive.name.starts_with("if") || directive.name.starts_with("e"))
          for (std::string *block : {&schemas, &kernels})
            *block += file.slice(file.span(directive)).str() + "\n";
        i = directive.last;
      } else if (!file.is(i, tok::semi)) {
        const size_t first = i;
        for (; i < close && !file.is(i, tok::semi); ++i)
          if (file.is(i, tok::l_paren) || file.is(i, tok::l_brace))
            i = closing(file, i).value_or(close);
        read(first, i - 1);
      }
    const std::string space =
        spaceFor(context.tree(), module, names.empty() ? "" : names[0], spaces);
    const bool isShared = llvm::count_if(movingModules(context.facts()),
                                         [&](const Module &one) { return one.has(file.path); }) > 1;
    finding.replace(
        file.span(macro.first, macro.close + 1),
        renderTemplate(Blocks,
                       llvm::json::Object{{"space", isShared ? NamespaceMacro.str() : space},
                                          {"shared", isShared ? llvm::json::Value(space) : false},
                                          {"m", m},
                                          {"name", macro.arg(0)},
                                          {"schemas", schemas},
                                          {"kernels", kernels}}));
    finding.need((Folder + "module.h").str());
    const std::string what =
        "the functions of " + module.name + " are now operators of torch.ops." + space;
    context.report(hasFfi ? finding.review(what +
                                           "; one that resizes a tensor that needs a gradient now "
                                           "raises, and cffi's NULL is no longer taken for None")
                          : finding.exact(what));
  }

private:
  void read(size_t first, size_t last) {
    const Range statement = file.span(first, last);
    const bool isOnModule = file.spelling(first) == m && file.is(first + 1, tok::period);
    if (isOnModule && llvm::is_contained({"attr", "doc"}, file.spelling(first + 2)))
      return;
    const std::vector<Bound> seen = context.facts().at<Bound>(file.at(first + 2));
    std::string obstacle = "this statement of a pybind11 module";
    if (isOnModule && !seen.empty() && closing(file, first + 3) == last)
      obstacle = llvm::any_of(branchesOf[seen[0].name],
                              [&](int branch) { return branch == file.branchAt(statement.begin); })
                     ? "the overloads of " + seen[0].name
                     : seen[0].obstacle;
    else if (file.is(first + 1, tok::coloncolon))
      obstacle = "pybind11::" + file.spelling(first + 2).str();
    if (obstacle.empty() && !writes.of(seen[0].key))
      obstacle = elsewhere(seen[0].key);
    if (obstacle.empty())
      return bind(seen[0], statement);
    // Its own parts are then not named again.
    Finding stop{.file = file.path, .range = statement};
    context.hold(stop.manual(obstacle));
  }

  void bind(const Bound &function, Range statement) {
    const Operator made = operatorFor(function, writes, results);
    const std::string indent = file.lineAt(statement.begin).begin < macro.range().end
                                   ? "  "
                                   : file.indentAt(statement.begin).str();
    const std::string start = indent + m + ".def(", next = "\n" + indent + "    .";
    schemas += start + literal(made.schema, start.size()) + ");\n";
    const char *box = function.isFfi ? "box_ffi" : function.releasesGil ? "box" : "box_with_gil";
    kernels += indent + m + ".impl(\"" + function.name + "\", aten::" + box + "<" +
               file.slice(function.function).str() + ">);\n";
    std::string code = m + ".def(\"" + function.name + "\"" +
                       (function.doc.empty() ? "" : ", " + file.slice(function.doc).str()) + ")";
    if (!made.constant.empty())
      code += ".returns(\"" + made.constant + "\")";
    if (!made.fake.empty()) {
      const bool fits = indent.size() + code.size() + made.fake.size() + 10 <= LineLimit;
      code += (fits ? "." : next) + "fake(" + literal(made.fake, indent.size() + 10) + ")";
    }
    Finding one{.file = file.path, .range = statement};
    one.replace(statement, code);
    context.report(one.exact("now the operator " + made.schema));
    if (made.fake.empty())
      context.report(Finding{.file = file.path, .range = statement}.hazard(
          function.name +
          " has no fake kernel, and so is still a graph break under torch.compile: " +
          made.whyNoFake));
    names.push_back(function.name);
    branchesOf[function.name].push_back(file.branchAt(statement.begin));
    hasFfi |= function.isFfi;
  }

  RuleContext &context;
  const Module &module;
  const SourceFile &file;
  const Call macro;
  const std::string m;
  Writes writes;
  Results results;
  Finding finding;
  std::string schemas, kernels;
  std::vector<std::string> names;
  std::map<std::string, std::vector<int>> branchesOf;
  bool hasFfi = false;
};

void observe(const ParsedUnit &unit, Facts &facts) {
  observeBound(unit, facts);
  observeFlows(unit, facts);
  observeReturns(unit, facts);
}

void bindAll(RuleContext &context, const Module &module, const SourceFile &file,
             llvm::StringSet<> &spaces) {
  for (size_t i = 0; i < file.tokens.size(); ++i) {
    if (file.spelling(i) != "PYBIND11_MODULE" || file.tokens[i].directive != None)
      continue;
    const std::optional<Call> macro = callOf({&file, i, i});
    if (macro && macro->args.size() == 2 && file.is(macro->close + 1, tok::l_brace))
      if (std::optional<size_t> close = closing(file, macro->close + 1))
        Binder(context, module, *macro).run(*close, spaces);
  }
}

void propose(RuleContext &context) {
  llvm::StringSet<> seen, spaces;
  for (const Module &module : movingModules(context.facts())) {
    const Writes writes(context.facts(), module);
    for (const auto &[key, caller] : writes.foreign())
      context.report(Finding{.file = caller.file, .range = {caller.offset, caller.offset}}.manual(
          elsewhere(key)));
    for (const std::string &path : module.files)
      if (seen.insert(path).second)
        bindAll(context, module, context.tree().file(path), spaces);
  }
}

} // namespace

static Rule bindingRule() {
  return {.name = "stable/binding",
          .phase = Phase::Statements,
          .summary = "Makes a pybind11 module's functions operators, under their old names.",
          .why = "The stable ABI passes tensors only through the dispatcher. A schema marks each "
                 "tensor that may be written, and a fake kernel lets torch.compile trace the call.",
          .before = "m.def(\"scale\", &scale);",
          .after = "m.def(\"scale(Tensor(a!) x, float factor) -> ()\");\n"
                   "...\n"
                   "m.impl(\"scale\", aten::box_with_gil<&scale>);\n"
                   "...\n"
                   "m.def(\"scale\").fake(\"lambda *args: None\");",
          .limits = "Classes, enums, overloads, lambdas and pointer parameters have no stable "
                    "form. A function whose results' shapes cannot be read gets a `hazard`.",
          .scope = Scope::Everywhere,
          .observe = observe,
          .propose = propose};
}

static const Registration Rules{bindingRule};

} // namespace thcm::stable
