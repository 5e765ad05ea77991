// Binds with pybind11 what cffi read from the headers.
#include "matchers/core/Rule.h"
#include "matchers/ffi/Exports.h"
#include "matchers/ffi/Module.h"
#include "matchers/ffi/Templates.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/Path.h"

namespace thcm::ffi {
namespace {

namespace json = llvm::json;

Finding bind(const RuleContext &context, const Module &module) {
  llvm::StringSet<> always, bound;
  std::vector<StringRef> unbindable;
  auto part = [&](const Part *wanted) {
    // Two parts may declare the same, each where the other is not built.
    llvm::StringSet<> seen = always;
    json::Array headers, functions, constants;
    auto add = [&](json::Array &to, ArrayRef<StringRef> names) {
      for (StringRef name : names)
        if (seen.insert(name).second)
          to.push_back(name);
    };
    for (const SourceFile *header : module.headers) {
      if (module.partOf(*header) != wanted)
        continue;
      Exports exports = exportsOf(*header, context.declarations());
      headers.push_back(relativePath(header->path, llvm::sys::path::parent_path(module.bindings)));
      add(functions, exports.functions);
      add(constants, exports.constants);
      llvm::append_range(unbindable, exports.unbindable);
    }
    for (const json::Value &name : functions)
      bound.insert(*name.getAsString());
    if (!wanted)
      always = seen;
    return json::Object{{"macro", wanted ? StringRef(wanted->name).upper() : ""},
                        {"headers", std::move(headers)},
                        {"functions", std::move(functions)},
                        {"constants", std::move(constants)}};
  };
  json::Object data{{"name", module.call.name}, {"always", part(nullptr)}};
  json::Array parts;
  for (const Part &one : module.call.parts)
    if (llvm::any_of(module.headers, [&](auto *header) { return module.partOf(*header) == &one; }))
      parts.push_back(part(&one));
  data["parts"] = std::move(parts);
  size_t count = bound.size();

  Finding finding{.file = module.script->path, .range = module.call.range};
  finding.edits.push_back({module.bindings, {}, renderBindings(std::move(data))});
  finding.needs.push_back({{module.bindings, 0}, "aten_compat/bindings.h"});
  std::string done = module.bindings + " binds the " +
                     (count == 1 ? "function" : std::to_string(count) + " functions") + " of " +
                     module.call.name;
  if (unbindable.empty())
    return finding.exact(done);
  return finding.review(done + ", but no variable and nothing that takes '...' or a function; " +
                        "if Python uses " + llvm::join(unbindable, ", ") + ", bind that there");
}

void propose(RuleContext &context) {
  for (const Module &module : portableModules(context))
    context.report(bind(context, module));
}

} // namespace

static Rule bindingsRule() {
  return {.name = "ffi/bindings",
          .phase = Phase::Module,
          .summary = "Writes pybind11 bindings for the headers that create_extension listed.",
          .why = "cffi made a Python function of each declaration. The bindings keep its ways: "
                 "None is a null tensor, autograd sees nothing, and the GIL is released.",
          .before = "create_extension('_ext.pool', ['src/pool.h'], ['src/pool.c'])",
          .after = "m.def(\"pool_forward\", aten_compat::wrap(&::pool_forward));",
          .limits = "Variables, callbacks and variadic functions are reported. A call runs on the "
                    "device of its first CUDA tensor, where cffi left the current one.",
          .scope = Scope::Everywhere,
          .propose = propose};
}

static const Registration Rules{bindingsRule};

} // namespace thcm::ffi
