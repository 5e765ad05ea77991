// An entry of nn.yaml gives a signature. The rest of each wrapper comes from THCUNN's prototypes.
#include "matchers/cwrap/Declarations.h"
#include "matchers/cwrap/Library.h"

#include "llvm/ADT/StringExtras.h"

namespace thcm::cwrap {
namespace {

/// What the generator calls one of THCUNN's parameters.
std::string atenName(StringRef parameter) {
  static const llvm::StringMap<StringRef> Renamed = {
      {"input", "self"}, {"weights", "weight"}, {"train", "training"},
      {"val", "value"},  {"lambda", "lambd"},   {"negval", "negative_slope"}};
  return Renamed.contains(parameter) ? Renamed.lookup(parameter).str()
                                     : llvm::convertToSnakeFromCamelCase(parameter);
}

class EntryReader {
public:
  EntryReader(Block &block, const Library &library) : block(block), library(library) {
    for (StringRef parameter : llvm::split(block.yaml.get("name").split('(').second, ',')) {
      auto [type, name] = parameter.trim(" )").split('=').first.split(' ');
      Argument argument{.name = name.str()};
      if (type == "Scalar")
        argument.kind = Argument::AccReal;
      else if (type == "int64_t" || type == "double" || type == "bool")
        argument = {Argument::Plain, name.str(), type.str()};
      else if (type != "Tensor")
        obstacle = ("it takes '" + parameter.trim(" )") + "'").str();
      inputs.push_back(argument);
    }
    if (const Yaml *names = block.yaml.find("buffers"))
      buffers = names->words();
    if (block.yaml.find("wrap_dim"))
      obstacle = "it works along a dimension";
  }

  void read() {
    std::vector<Argument> forward = inputs, backward = {{.name = "grad_output"}};
    llvm::append_range(backward, inputs);
    std::vector<std::string> results = {"output"};
    llvm::append_range(results, buffers);
    for (const std::string &name : results) {
      forward.push_back({.name = name, .isOutput = true});
      backward.push_back({.name = name});
    }
    backward.push_back({.name = "grad_input", .isOutput = true});

    if (!add("_forward", "_updateOutput", forward))
      return;
    if (block.yaml.get("has_inplace").equals_insensitive("true"))
      add("_forward_", "_updateOutput", inputs);
    add("_backward", "_updateGradInput", backward);
    for (StringRef suffix : {"_accGradParameters", "_backward"})
      if (add("_backward", suffix, backward))
        block.options.back().obstacle = "it has gradients for its parameters";
  }

private:
  /// False if THCUNN has no such function.
  bool add(StringRef form, StringRef suffix, std::vector<Argument> formals) {
    Option option{.wrapper = block.name + form.str(),
                  .function = ("THNN_(" + block.yaml.get("cname") + suffix + ")").str(),
                  .dtypes = dtypes(form == "_backward"),
                  .formals = std::move(formals),
                  .obstacle = obstacle};
    auto declared = library.named(option.function);
    const auto *prototype = llvm::find_if(
        declared, [](const Definition *one) { return one->kind == Definition::Prototype; });
    if (prototype == declared.end())
      return false;
    bind(option, **prototype, /*inPlace=*/form.ends_with("_"));
    block.options.push_back(std::move(option));
    return true;
  }

  void bind(Option &option, const Definition &prototype, bool inPlace) const {
    for (const Parameter &parameter : prototype.parameters) {
      std::string name = inPlace && parameter.name == "output" ? "self" : atenName(parameter.name);
      if (name == "state")
        continue;
      if (option.formal(name))
        option.actuals.push_back(name);
      else if (name == "scale" || name == "inplace")
        option.actuals.emplace_back(name == "scale" ? "1" : inPlace ? "true" : "false");
      else
        option.obstacle = "nn.yaml has no argument for " + parameter.name.str();
    }
    std::erase_if(option.formals, [&](const Argument &formal) {
      return !llvm::is_contained(option.actuals, formal.name);
    });
    const SourceFile &file = *prototype.item->file;
    Range extent = prototype.item->range;
    if (file.slice({extent.begin, file.lineAt(extent.end - 1).end}).contains("[OPTIONAL]"))
      option.obstacle = "it has an optional tensor";

    for (const Argument &formal : option.formals)
      if (inPlace ? formal.name == "self" : formal.isOutput)
        option.results.push_back(formal.name);
    const Yaml *check = block.yaml.find("scalar_check");
    if (!inPlace && (check || !option.formal("grad_input")))
      readScalarCheck(check, option);
    if (option.formal("grad_input") && option.formal("self") &&
        !(check && check->find("grad_input")))
      option.formals.back().zeroDimWith = {"self"};
  }

  Dtypes dtypes(bool isBackward) const {
    const Yaml *cuda = block.yaml.find("CUDA");
    const Yaml *listed =
        cuda ? cuda->find(isBackward ? "backward_scalar_types" : "forward_scalar_types") : nullptr;
    return listed ? dtypesNamed(listed->words()) : dtypesNamed({"Float", "Double", "Half"});
  }

  Block &block;
  const Library &library;
  std::vector<Argument> inputs;
  std::vector<std::string> buffers;
  std::string obstacle;
};

} // namespace

void readNn(const SourceFile &file, const Tree &tree, const Library &library, Declarations &into) {
  std::string cpuPrototypes;
  for (const SourceFile &header : tree.files())
    if (StringRef(header.path).ends_with("generic/THNN.h"))
      cpuPrototypes += header.text;

  for (Yaml &entry : readEntries(file, into.faults)) {
    Range extent{file.lineAt(entry.range.begin).begin, entry.range.end};
    if (!entry.get("name").contains('(') || entry.get("cname").empty()) {
      into.faults.push_back({&file, extent.begin, "it needs a signature and a cname", extent});
      continue;
    }
    Block block{&file, extent, std::move(entry)};
    block.name = block.yaml.get("name").split('(').first;
    block.hasCpu = StringRef(cpuPrototypes)
                       .contains(("THNN_(" + block.yaml.get("cname") + "_updateOutput)").str());
    EntryReader(block, library).read();
    into.blocks.push_back(std::move(block));
  }
}

} // namespace thcm::cwrap
