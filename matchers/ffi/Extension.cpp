#include "matchers/ffi/Extension.h"

#include "matchers/build/Standard.h"
#include "matchers/ffi/KernelFlags.h"

#include "clang/Basic/CharInfo.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"

namespace thcm::ffi {
namespace {

namespace json = llvm::json;
namespace path = llvm::sys::path;
using build::literal;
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
  Extension(const RuleContext &context, const Module &module, StringRef base, Finding &finding,
            Strings &notes)
      : context(context), tree(context.tree()), module(module), call(module.call),
        files(module.files(tree)), base(base), finding(finding), notes(notes) {}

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
      const std::string folder = llvm::join(llvm::split(rest, '.'), "/");
      // The innermost one is the build's own, which scripts remove.
      if (packages.empty() || !tree.find(build::resolvePath(call.folder, folder + "/__init__.py")))
        packages.insert(packages.begin(), literal(folder));
    }
    data["packages"] = json::Array(packages);

    Strings parameters;
    json::Array parts;
    bool addsMacros = false, addsLibraries = false;
    for (const Part &part : call.parts) {
      const Lists &lists = optional[&part];
      if (part.test.empty())
        parameters.push_back(part.name);
      json::Array lines;
      for (auto [name, items] : {std::pair("sources", &lists.sources),
                                 {"macros", &lists.macros},
                                 {"libraries", &lists.libraries}})
        if (!items->empty())
          lines.push_back(name + (" += " + listOf(*items)));
      if (&part == module.cudaPart())
        lines.push_back("extension = CUDAExtension");
      if (!lines.empty())
        parts.push_back(json::Object{{"test", part.test.empty() ? part.name : part.test},
                                     {"lines", std::move(lines)}});
      addsMacros |= !lists.macros.empty();
      addsLibraries |= !lists.libraries.empty();
    }
    data["parts"] = std::move(parts);
    passGrowing("define_macros", "macros", always.macros, addsMacros || module.cudaPart());
    passGrowing("libraries", "libraries", always.libraries, addsLibraries);
    if (module.cudaPart()) {
      locals.emplace_back("extension = CppExtension");
      data["builder"] = "extension";
    }
    passOptions();
    for (const Computed &list : call.computed)
      parameters.push_back(list.keyword);
    data["parameters"] = llvm::join(parameters, ", ");
    data["locals"] = json::Array(locals);
    data["arguments"] = json::Array(arguments);
    data["ownFlags"] = ownFlags();
    data["result"] = module.hasOwnFlags() ? "ext = " : "return ";
    noteLosses();
    return data;
  }

private:
  /// As Python expressions.
  struct Lists {
    Strings sources, macros, libraries;
  };

  Lists &listsOf(const Part *part) { return part ? optional[part] : always; }

  const Computed *computed(StringRef keyword) const {
    auto found = llvm::find_if(call.computed, [&](auto &list) { return list.keyword == keyword; });
    return found == call.computed.end() ? nullptr : &*found;
  }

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
      spelled[file] = literal(relativePath(now, call.folder));
      listsOf(module.partOf(*file)).sources.push_back(spelled[file]);
    }
    always.sources.push_back(literal(relativePath(module.bindings, call.folder)));
  }

  void listMacros() {
    const auto macros = computed("define_macros") ? std::vector<Macro>() : call.macros;
    for (const auto &[name, value, onCpu] : macros)
      listsOf(onCpu ? nullptr : module.cudaPart())
          .macros.push_back("(" + literal(name) + ", " +
                            (value.empty() ? "None" : literal(value.substr(1))) + ")");
    // The bindings test these.
    for (const Part &part : call.parts) {
      std::string name = StringRef(part.name).upper();
      bool isTested = &part == module.cudaPart() || llvm::any_of(module.headers, [&](auto *header) {
        return module.partOf(*header) == &part;
      });
      if (isTested && llvm::none_of(macros, [&](const Macro &macro) { return macro.name == name; }))
        optional[&part].macros.push_back("(" + literal(name) + ", None)");
    }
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
      if (!llvm::is_contained(call.passedOn, library))
        listsOf(library.starts_with("cu") ? module.cudaPart() : nullptr)
            .libraries.push_back(literal(library));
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

  /// What the script has computed, as the new build needs it: a comprehension, or just its name.
  std::string adapted(const Computed &list) const {
    const std::string &name = list.keyword;
    if (name.ends_with("_dirs"))
      return "str(" + base + " / path) for path in " + name;
    // The libraries that the tree built are now among the sources, and TH's are gone.
    Strings gone, tests;
    for (StringRef word : list.words)
      if (StringRef library = word;
          (name == "libraries" || (name == "extra_link_args" && library.consume_front("-l"))) &&
          !llvm::is_contained(call.libraries, library))
        gone.push_back(literal(word));
    if (!gone.empty())
      tests.push_back("word not in [" + llvm::join(gone, ", ") + "]");
    if (list.hasStandard)
      tests.emplace_back(R"("-std=" not in word)");
    if (list.hasObjects)
      tests.emplace_back(R"(not word.endswith((".o", ".a", ".so")))");
    if (tests.empty() && !list.hasRelativeFolder)
      return name;
    std::string item =
        list.hasRelativeFolder
            ? "word[:2] + str(" + base + R"( / word[2:]) if word[:2] in ("-I", "-L") else word)"
            : "word";
    return item + " for word in " + name +
           (tests.empty() ? "" : " if " + llvm::join(tests, " and "));
  }

  /// The script's own list comes first. PyTorch adds to what it is given, so that is a copy.
  std::string listWith(StringRef keyword, Strings items, size_t depth = 2) const {
    if (const Computed *list = computed(keyword)) {
      std::string own = adapted(*list);
      if (items.empty())
        return own == keyword ? "list(" + own + ")" : "[" + own + "]";
      items.insert(items.begin(), own == keyword ? "*" + own : "*(" + own + ")");
    }
    return listOf(items, depth);
  }

  void pass(StringRef keyword, const Strings &items, StringRef as = "") {
    if (!items.empty() || computed(keyword))
      arguments.push_back(((as.empty() ? keyword : as) + "=" + listWith(keyword, items)).str());
  }

  /// A list that a part may add to is a variable.
  void passGrowing(StringRef keyword, StringRef variable, const Strings &items, bool grows) {
    if (!grows)
      return pass(keyword, items);
    locals.push_back((variable + " = " + listWith(keyword, items, 1)).str());
    arguments.push_back((keyword + "=" + variable).str());
  }

  /// They are made absolute, since ninja runs in another folder.
  std::string pathOf(StringRef path) const {
    std::string relative = literal(relativePath(path, call.folder));
    return path.starts_with("/") ? relative : "str(" + base + " / " + relative + ")";
  }

  Strings pathsOf(const Strings &paths) const {
    Strings items;
    for (const std::string &one : paths)
      if (!llvm::is_contained(call.passedOn, one))
        addOnce(items, pathOf(one));
    return items;
  }

  Strings withStandard(Strings flags) const {
    if (build::defaultsToCxx14(context.baseline()))
      flags.push_back(build::Cxx17IfOld.str());
    return flags;
  }

  void passOptions() {
    pass("include_dirs", pathsOf(includeFolders()));
    if (!call.libraries.empty() || computed("libraries") || computed("extra_link_args"))
      for (StringRef keyword : {"library_dirs", "runtime_library_dirs"})
        pass("library_dirs", pathsOf(call.libraryDirs), keyword);
    Strings objects;
    for (const std::string &object : call.objects) {
      const Part *part = module.partWith(object);
      objects.push_back(!part ? pathOf(object)
                              : "*([" + pathOf(object) + "] if " +
                                    (part->test.empty() ? part->name : part->test) + " else [])");
    }
    pass("extra_objects", objects);

    auto plain = [&](StringRef keyword, const Strings &flags) {
      return computed(keyword) ? Strings() : literals(flags);
    };
    Strings forNvcc;
    for (const Compilation &one : module.compilations)
      if (!one.standsApart && one.source->language == Language::Cuda)
        forNvcc = pythonItems(one.flags);
    forNvcc = withStandard(std::move(forNvcc));
    std::string forHost =
        listWith("extra_compile_args", withStandard(plain("extra_compile_args", call.compileArgs)));
    if (forHost != "[]" || !forNvcc.empty())
      arguments.push_back("extra_compile_args={\"cxx\": " + forHost +
                          ", \"nvcc\": " + listOf(forNvcc) + "}");
    pass("extra_link_args", plain("extra_link_args", call.linkArgs));
  }

  json::Value ownFlags() const {
    Strings pairs;
    for (const Compilation &one : module.compilations)
      if (one.standsApart)
        pairs.push_back("(" + spelled.at(one.source) + ", " +
                        listOf(one.source->language == Language::C
                                   ? pythonItems(one.flags)
                                   : withStandard(pythonItems(one.flags))) +
                        ")");
    return pairs.empty() ? json::Value(false) : json::Array{listOf(pairs, 1)};
  }

  void noteLosses() {
    for (const std::string &argument : call.lost)
      notes.push_back("check " + argument + ", which could not be carried over in full");
    for (const std::string &flag : module.lostFlags)
      notes.push_back("add " + flag + " by hand, as only the shell or make can tell its value");
    for (const std::string &object : call.objects)
      if (!object.starts_with("/"))
        notes.push_back("no source was found for " + object + ", which must be built first");
  }

  const RuleContext &context;
  const Tree &tree;
  const Module &module;
  const Creation &call;
  const llvm::SetVector<const SourceFile *> files;
  const std::string base;
  Finding &finding;
  Strings &notes;
  Lists always;
  std::map<const Part *, Lists> optional;
  /// The sources as the new script names them.
  std::map<const SourceFile *, std::string> spelled;
  Strings locals, arguments;
};

} // namespace

json::Object describeExtension(const RuleContext &context, const Module &module, StringRef base,
                               Finding &finding, Strings &notes) {
  return Extension(context, module, base, finding, notes).describe();
}

} // namespace thcm::ffi
