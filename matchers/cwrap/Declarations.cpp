#include "matchers/cwrap/Declarations.h"

#include "clang/Basic/CharInfo.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"

namespace thcm::cwrap {
namespace {

bool isTrue(const Yaml *flag) { return flag && StringRef(flag->text).equals_insensitive("true"); }
bool isFalse(const Yaml *flag) { return flag && StringRef(flag->text).equals_insensitive("false"); }

/// The first key that asks the generator for something that a port does not know about.
StringRef unknownKey(const Yaml &map, ArrayRef<StringRef> known) {
  for (const Yaml &child : map.children)
    if (StringRef key = StringRef(child.key).rtrim(':');
        !llvm::is_contained(known, key) && !key.starts_with("cpu_"))
      return key;
  return "";
}

Dtypes cudaDtypes(const Yaml &block, const Yaml &option) {
  const Yaml *listed = inherited(block, option, "types");
  if (const Yaml *byBackend = inherited(block, option, "backend_types"))
    listed = byBackend->find("CUDA");
  Dtypes dtypes = dtypesNamed(listed ? listed->words() : std::vector<std::string>{"all"});
  for (auto [name, flag] : {std::pair("Bool", "cuda_bool"), {"BFloat16", "cuda_bfloat16"}})
    if (!isTrue(inherited(block, option, flag)))
      dtypes.erase(findDtype(name));
  return dtypes;
}

std::optional<Argument> argumentOfType(StringRef type) {
  static const llvm::StringMap<Argument> Types = {
      {"THTensor*", {}},
      {"THByteTensor*", {.type = "uint8_t"}},
      {"THBoolTensor*", {.type = "bool"}},
      {"THIndexTensor*", {.type = "int64_t"}},
      {"real", {.kind = Argument::Real}},
      {"accreal", {.kind = Argument::AccReal}},
      {"long", {.kind = Argument::Plain, .type = "int64_t"}},
      {"int64_t", {.kind = Argument::Plain, .type = "int64_t"}},
      {"double", {.kind = Argument::Plain, .type = "double"}},
      {"bool", {.kind = Argument::Plain, .type = "bool"}}};
  auto found = Types.find(type);
  return found == Types.end() ? std::nullopt : std::optional(found->second);
}

void readBroadcast(StringRef name, StringRef spec, Option &option) {
  auto [others, flags] = spec.split(' ');
  if (flags.contains("dims:"))
    option.obstacle = "its wrapper broadcasts to chosen dimensions";
  option.broadcastsInPlace = flags.contains("inplace");
  option.broadcast = {name.str()};
  for (StringRef other : llvm::split(others, ','))
    option.broadcast.push_back(other.str());
}

void readArgument(const Yaml &node, Option &option) {
  auto [type, name] = (node.kind == Yaml::Map ? node.get("arg") : StringRef(node.text)).split(' ');
  std::optional<Argument> argument = argumentOfType(type);
  StringRef key = unknownKey(node, {"arg", "output", "broadcast", "default", "kwarg_only"});
  option.actuals.push_back(name.str());
  if (!argument || !clang::isValidAsciiIdentifier(name)) {
    option.obstacle = ("it takes '" + type + " " + name + "'").str();
    return;
  }
  if (!key.empty() || (argument->kind == Argument::Tensor && node.find("default")))
    option.obstacle =
        ("its wrapper applies '" + (key.empty() ? "default" : key) + "' to " + name).str();
  if (node.find("broadcast"))
    readBroadcast(name, node.get("broadcast"), option);
  argument->name = name;
  argument->isOutput = isTrue(node.find("output"));
  if (!option.formal(name))
    option.formals.push_back(*argument);
}

void readResult(StringRef result, Option &option) {
  if (result == "self") {
    option.results = {"self"};
  } else if (result.consume_front("argument ")) {
    for (StringRef number : llvm::split(result, ','))
      if (size_t index = 0; !number.getAsInteger(10, index) && index < option.actuals.size())
        option.results.push_back(option.actuals[index]);
      else
        option.obstacle = "it returns an argument that it does not have";
  } else if (result != "bool") {
    option.obstacle = ("it returns '" + result + "'").str();
  }
}

Option readOption(const Block &block, const Yaml &node) {
  static constexpr StringRef Keys[] = {
      "name",          "cname",        "variants",    "return",        "arguments",
      "options",       "types",        "backends",    "backend_types", "cuda_bool",
      "cuda_bfloat16", "scalar_check", "device_guard"};
  auto value = [&](StringRef key) { return inherited(block.yaml, node, key); };
  Option option{.wrapper = block.name,
                .function =
                    "THCTensor_(" + (value("cname") ? value("cname")->text : block.name) + ")",
                .dtypes = cudaDtypes(block.yaml, node),
                .guardsDevice = !isFalse(value("device_guard"))};
  if (const Yaml *arguments = value("arguments"))
    for (const Yaml &argument : arguments->children)
      readArgument(argument, option);
  readResult(value("return") ? value("return")->text : "void", option);
  if (value("scalar_check") || option.hasOutputs())
    readScalarCheck(value("scalar_check"), option);

  for (const std::string &name : llvm::concat<std::string>(option.results, option.broadcast))
    if (const Argument *formal = option.formal(name); !formal || formal->kind != Argument::Tensor)
      option.obstacle = "it returns or broadcasts " + name + ", which is not one of its tensors";
  for (const Yaml *map : {&block.yaml, &node})
    if (StringRef key = unknownKey(*map, Keys); !key.empty())
      option.obstacle = ("its block has the key '" + key + "'").str();
  return option;
}

/// Up to 2019 the generator sends a 0-dim tensor to the Scalar overload, unless it is broadcast.
void noteScalarOverloads(std::vector<Option> &options) {
  for (Option &option : options)
    for (const Option &other : options)
      for (auto [mine, theirs] : llvm::zip(option.formals, other.formals))
        if (option.formals.size() == other.formals.size() && mine.kind == Argument::Tensor &&
            theirs.kind == Argument::Real && !llvm::is_contained(option.broadcast, mine.name))
          option.obstacle = "its wrapper may treat a 0-dim " + mine.name + " as a Scalar";
}

void readBlock(const SourceFile &file, Range extent, Range body, Declarations &into) {
  std::optional<Yaml> yaml = readYaml(file, body, into.faults);
  if (!yaml)
    return;
  Block block{&file, extent, std::move(*yaml)};
  block.name = block.yaml.get("name");
  if (block.name.empty())
    return into.faults.push_back({&file, extent.begin, "it has no name", extent});
  for (const Yaml &node : optionsOf(block.yaml)) {
    const Yaml *arguments = inherited(block.yaml, node, "arguments");
    // In 2017 a block could just register a function that was written by hand.
    if (arguments ? arguments->kind != Yaml::List : !block.yaml.find("only_register"))
      return into.faults.push_back({&file, std::max(node.range.begin, extent.begin),
                                    block.name + " has no list of arguments", extent});
    std::vector<std::string> backends = backendsOf(block.yaml, node);
    if (std::erase(backends, "CUDA") > 0)
      block.options.push_back(readOption(block, node));
    block.hasCpu |= !backends.empty();
  }
  noteScalarOverloads(block.options);
  into.blocks.push_back(std::move(block));
}

void readCwrap(const SourceFile &file, Declarations &into) {
  std::optional<Range> opening;
  auto size = static_cast<unsigned>(file.text.size());
  auto leftOpen = [&](unsigned end) {
    // A doubled `[[` is harmless, and PyTorch has had one.
    if (opening && !file.slice({opening->end, end}).trim().empty())
      into.faults.push_back({&file, opening->begin, "no ]] closes it", {opening->begin, end}});
  };
  for (unsigned at = 0; at < size; at = file.lineAt(at).end) {
    Range line = file.lineAt(at);
    if (StringRef text = file.slice(line).trim(); text == "[[") {
      leftOpen(line.begin);
      opening = line;
    } else if (text == "]]" && opening) {
      readBlock(file, {opening->begin, line.end}, {opening->end, line.begin}, into);
      opening.reset();
    }
  }
  leftOpen(size);
}

} // namespace

const Argument *Option::formal(StringRef name) const {
  auto found = llvm::find_if(formals, [&](const Argument &one) { return one.name == name; });
  return found == formals.end() ? nullptr : &*found;
}

bool Option::hasOutputs() const { return llvm::any_of(formals, std::mem_fn(&Argument::isOutput)); }

const Argument *Option::dispatcher() const {
  const Argument *chosen = nullptr;
  for (const Argument &one : formals)
    if (one.kind == Argument::Tensor && one.type.empty() && !one.isOutput &&
        (!chosen || one.name == "self"))
      chosen = &one;
  return chosen;
}

StringRef NativeFunction::name() const {
  return yaml.get("func").take_until([](char c) { return c == '(' || c == '.'; });
}

const Yaml *inherited(const Yaml &block, const Yaml &option, StringRef key) {
  return option.find(key) ? option.find(key) : block.find(key);
}

std::vector<std::string> backendsOf(const Yaml &block, const Yaml &option) {
  std::vector<std::string> backends;
  if (const Yaml *types = inherited(block, option, "backend_types")) {
    for (const Yaml &backend : types->children)
      backends.push_back(backend.key);
    return backends;
  }
  const Yaml *listed = inherited(block, option, "backends");
  return listed ? listed->words() : std::vector<std::string>{"CPU", "CUDA"};
}

ArrayRef<Yaml> optionsOf(const Yaml &block) {
  const Yaml *options = block.find("options");
  return options ? ArrayRef(options->children) : ArrayRef(block);
}

void readScalarCheck(const Yaml *check, Option &option) {
  for (Argument &result : option.formals) {
    const Yaml *own = check && check->kind == Yaml::Map ? check->find(result.name) : check;
    if (!llvm::is_contained(option.results, result.name) || isFalse(own) || (check && !own))
      continue;
    for (const Argument &input : option.formals)
      if (!check && input.kind == Argument::Tensor && !input.isOutput)
        result.zeroDimWith.push_back(input.name);
    if (!own)
      continue;
    for (StringRef term : llvm::split(own->text, "&&"))
      if (term = term.trim(); term.consume_back("_->dim() == 0") && option.formal(term))
        result.zeroDimWith.push_back(term.str());
      else
        option.obstacle = "its scalar_check is '" + own->text + "'";
  }
}

Declarations readDeclarations(const Tree &tree, const Library &library) {
  Declarations all;
  for (const SourceFile &file : tree.files()) {
    StringRef name = llvm::sys::path::filename(file.path);
    if (file.language == Language::Cwrap)
      readCwrap(file, all);
    else if (name == "nn.yaml")
      readNn(file, tree, library, all);
    else if (name == "native_functions.yaml")
      for (Yaml &entry : readEntries(file, all.faults))
        all.natives.push_back({&file, std::move(entry)});
  }
  return all;
}

} // namespace thcm::cwrap
