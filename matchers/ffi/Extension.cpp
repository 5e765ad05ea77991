#include "matchers/ffi/Extension.h"

#include "clang/Basic/CharInfo.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"

namespace thcm::ffi {
namespace {

namespace json = llvm::json;
namespace path = llvm::sys::path;
using Strings = std::vector<std::string>;

/// One item a line if they are long together, for a statement that is `depth` levels deep.
std::string listOf(const Strings &items, size_t depth = 2) {
  std::string line = llvm::join(items, ", "), indent(4 * depth, ' ');
  if (line.size() <= 60)
    return "[" + line + "]";
  std::string next = "\n    " + indent;
  return "[" + next + llvm::join(items, "," + next) + ",\n" + indent + "]";
}

Strings literals(const Strings &texts) {
  Strings all;
  for (const std::string &text : texts)
    all.push_back(literal(text));
  return all;
}

void addOnce(Strings &all, const std::string &one) {
  if (!llvm::is_contained(all, one))
    all.push_back(one);
}

/// PyTorch used to load these for everyone, so a module could call them without linking them.
void addCalledLibraries(const SourceFile &file, Strings &libraries) {
  for (size_t i = 0; i < file.tokens.size(); ++i)
    for (StringRef library : {"cublas", "cufft", "curand", "cusolver", "cusparse"})
      if (StringRef name = file.spelling(i); name.consume_front(library) && !name.empty() &&
                                             clang::isUppercase(name[0]) &&
                                             file.is(i + 1, tok::l_paren))
        addOnce(libraries, library.str());
}

class Extension {
public:
  Extension(const RuleContext &context, const Module &module, Finding &finding, Strings &notes)
      : context(context), tree(context.tree()), module(module), call(module.call),
        files(module.files(tree)), finding(finding), notes(notes) {}

  json::Object describe() {
    listSources();
    listMacros();
    listLibraries();
    json::Object data{{"name", call.name},
                      {"package", relativePath(module.package(), call.folder)},
                      {"sources", listOf(always.sources, 1)},
                      {"builder", module.usesCuda() ? "CUDAExtension" : "CppExtension"}};
    Strings packages;
    for (StringRef rest = call.name; rest.contains('.');) {
      rest = rest.rsplit('.').first;
      packages.insert(packages.begin(), literal(llvm::join(llvm::split(rest, '.'), "/")));
    }
    if (!packages.empty())
      data["packages"] = json::Array{listOf(packages, 1)};

    if (module.isCudaOptional()) {
      json::Object cuda{{"macros", listOf(always.macros, 1)},
                        {"libraries", listOf(always.libraries, 1)},
                        {"cudaSources", listOf(withCuda.sources)},
                        {"cudaMacros", listOf(withCuda.macros)}};
      if (!withCuda.libraries.empty())
        cuda["cudaLibraries"] = json::Array{listOf(withCuda.libraries)};
      data["cuda"] = std::move(cuda);
      data["builder"] = "extension";
      arguments = {"define_macros=macros", "libraries=libraries"};
    } else {
      pass("define_macros", always.macros);
      pass("libraries", always.libraries);
    }
    passOptions();
    data["arguments"] = json::Array(arguments);
    noteLosses();
    return data;
  }

private:
  /// As Python expressions.
  struct Part {
    Strings sources, macros, libraries;
  };

  Part &cudaPart() { return module.isCudaOptional() ? withCuda : always; }

  std::string pathAfterPort(const SourceFile &file) const {
    for (const Finding &earlier :
         llvm::concat<const Finding>(context.findings(), ArrayRef(finding)))
      for (const Move &move : earlier.moves)
        if (move.from == file.path)
          return move.to;
    return file.path;
  }

  void listSources() {
    Strings stems;
    for (const SourceFile *file :
         llvm::concat<const SourceFile *const>(module.sources, module.kernels)) {
      std::string now = pathAfterPort(*file);
      StringRef extension = path::extension(now);
      std::string stem = StringRef(now).drop_back(extension.size()).str();
      // setuptools names an object after its source's stem.
      if (llvm::is_contained(stems, stem) && now == file->path) {
        do
          stem += "_kernel";
        while (tree.find(stem + extension.str()));
        now = stem + extension.str();
        finding.moves.push_back({file->path, now});
        notes.push_back(file->path + " is now " + now + ", as two sources cannot share a stem");
      }
      stems.push_back(stem);
      (module.isOptional(*file) ? withCuda : always)
          .sources.push_back(literal(relativePath(now, call.folder)));
    }
    always.sources.push_back(literal(relativePath(module.bindings, call.folder)));
  }

  void listMacros() {
    for (const auto &[name, value, onCpu] : call.macros)
      (onCpu ? always : cudaPart())
          .macros.push_back("(" + literal(name) + ", " +
                            (value.empty() ? "None" : literal(value.substr(1))) + ")");
    // The bindings test it.
    if (module.isCudaOptional() &&
        llvm::none_of(call.macros, [](const Macro &macro) { return macro.name == "WITH_CUDA"; }))
      withCuda.macros.emplace_back(R"(("WITH_CUDA", None))");
  }

  void listLibraries() {
    Strings libraries = call.libraries;
    for (const Finding &earlier : context.findings())
      if (earlier.isPorted() && files.contains(tree.find(earlier.file)))
        for (const std::string &library : earlier.libraries)
          addOnce(libraries, library);
    for (const SourceFile *file : files)
      addCalledLibraries(*file, libraries);
    for (const std::string &library : libraries)
      (library.starts_with("cu") ? cudaPart() : always).libraries.push_back(literal(library));
  }

  /// nvcc's own -I flags were relative to wherever it ran, so these come from the includes.
  Strings includeFolders() const {
    Strings folders = call.includeDirs;
    for (const SourceFile *main :
         llvm::concat<const SourceFile *const>(module.sources, module.kernels)) {
      Unit unit = tree.unitFor(*main);
      // The first is the file's own folder, which only a generic file's generator has to be told.
      bool hasGeneric = llvm::any_of(unit.files, std::mem_fn(&SourceFile::isGeneric));
      for (const std::string &folder : ArrayRef(unit.quoteDirs).drop_front(!hasGeneric))
        addOnce(folders, folder);
      for (const std::string &folder : unit.angleDirs)
        addOnce(folders, folder);
    }
    return folders;
  }

  void pass(StringRef keyword, const Strings &items) {
    if (!items.empty())
      arguments.push_back((keyword + "=" + listOf(items)).str());
  }

  /// They are made absolute, since ninja runs in another folder.
  void passPaths(StringRef keyword, const Strings &paths) {
    Strings items;
    for (StringRef one : paths) {
      std::string spelled = literal(relativePath(one, call.folder));
      addOnce(items, one.starts_with("/") ? spelled : "str(BASE / " + spelled + ")");
    }
    pass(keyword, items);
  }

  void passOptions() {
    passPaths("include_dirs", includeFolders());
    for (StringRef keyword : {"library_dirs", "runtime_library_dirs"})
      passPaths(keyword, call.libraries.empty() ? Strings() : call.libraryDirs);
    passPaths("extra_objects", call.objects);
    if (!call.compileArgs.empty() || !module.nvccFlags.empty())
      arguments.push_back("extra_compile_args={\"cxx\": " + listOf(literals(call.compileArgs)) +
                          ", \"nvcc\": " + listOf(literals(module.nvccFlags)) + "}");
    pass("extra_link_args", literals(call.linkArgs));
  }

  void noteLosses() {
    for (const std::string &argument : call.lost)
      notes.push_back("check " + argument + ", which could not be carried over in full");
    for (const std::string &object : call.objects)
      if (!object.starts_with("/"))
        notes.push_back("no source was found for " + object + ", which must be built first");
  }

  const RuleContext &context;
  const Tree &tree;
  const Module &module;
  const Creation &call;
  const llvm::SetVector<const SourceFile *> files;
  Finding &finding;
  Strings &notes;
  Part always, withCuda;
  Strings arguments;
};

} // namespace

// A JSON string is a Python one too.
std::string literal(const std::string &text) {
  return llvm::formatv("{0}", json::Value(json::isUTF8(text) ? text : json::fixUTF8(text)));
}

json::Object describeExtension(const RuleContext &context, const Module &module, Finding &finding,
                               Strings &notes) {
  return Extension(context, module, finding, notes).describe();
}

} // namespace thcm::ffi
