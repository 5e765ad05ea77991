#include "tool/verify/SideWriter.h"

#include "tool/support/Files.h"
#include "tool/verify/Bridge.h"
#include "tool/verify/Instrument.h"
#include "tool/verify/Templates.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"

namespace thcm::verification {
namespace {

namespace fs = llvm::sys::fs;
namespace json = llvm::json;
namespace path = llvm::sys::path;

/// Whether make, a shell and nvcc all take `name` as it is.
bool isPlain(StringRef name) {
  return llvm::all_of(name,
                      [](char c) { return llvm::isAlnum(c) || StringRef("._-").contains(c); });
}

StringRef nameOf(Language language) {
  return language == Language::C ? "c" : language == Language::Cxx ? "cxx" : "cuda";
}

class SideWriter {
public:
  SideWriter(const Subject &subject, const Targets &targets, Device device, Side side,
             StringRef folder)
      : subject(subject), targets(targets), device(device), isLegacy(side == Side::Legacy),
        tree(isLegacy ? subject.legacy : subject.ported), name(isLegacy ? "legacy" : "ported"),
        home(joinPath(folder, name)) {}

  Error write(json::Array &rows) {
    for (const SourceFile &file : tree.files())
      if (file.isCode())
        files[joinPath("tree", file.path)] = contentsOf(file);
    for (const auto &[from, to] : tree.links())
      if (tree.file(to).isCode())
        files[joinPath("tree", from)] = files[joinPath("tree", to)];
    for (auto [number, main] : llvm::enumerate(mainFiles()))
      if (const SourceFile *file = tree.find(main))
        rows.push_back(rowOf(tree.unitFor(*file), number));

    for (const auto &[file, text] : files)
      if (Error error = writeFile(joinPath(home, file), text))
        return error;
    for (const auto &[target, link] : links)
      if (std::error_code error = fs::create_link(target, joinPath(home, link)))
        return fail("cannot make a link in '" + home + "': " + error.message() +
                    "; name a folder that can hold links");
    return Error::success();
  }

private:
  std::vector<std::string> mainFiles() const {
    std::vector<std::string> mains(targets.units.begin(), targets.units.end());
    // A port may have moved code into files of its own.
    for (const Unit &unit : tree.units())
      if (!subject.legacy.find(unit.main->path))
        mains.push_back(unit.main->path);
    return mains;
  }

  std::string contentsOf(const SourceFile &file) const {
    std::vector<Edit> edits;
    if (device == Device::Cpu && !Tree::isBundled(file))
      edits = kernelStubsFor(file);
    if (isLegacy)
      llvm::append_range(edits, probesFor(file, targets.sites));
    else if (device == Device::Cpu)
      llvm::append_range(edits, hostDeviceFor(file));
    std::string text = changeOf(&file, std::move(edits)).after;
    if (!isLegacy && targets.units.contains(file.path) && isBridged(subject, file.path))
      text += bridgesFor(subject, targets, file.path);
    return text;
  }

  /// A plain name for a folder, which is absolute or relative to the tree.
  std::string linkTo(StringRef folder) {
    for (StringRef root : {subject.legacy.root(), subject.ported.root()})
      if (StringRef rest = folder;
          rest.consume_front(root) && (rest.empty() || rest.consume_front("/")))
        folder = rest;
    std::string target = path::is_absolute(folder) ? folder.str() : joinPath("tree", folder);
    return joinPath(name,
                    links.try_emplace(target, "dir" + std::to_string(links.size())).first->second);
  }

  std::string sourceOf(const SourceFile &main, size_t number) {
    StringRef folder = path::parent_path(main.path);
    std::string file = path::filename(main.path).str();
    if (!isPlain(file)) {
      file = "thcm-unit-" + std::to_string(number);
      files[joinPath("tree", joinPath(folder, file))] = contentsOf(main);
    }
    return joinPath(linkTo(folder), file);
  }

  json::Object rowOf(const Unit &unit, size_t number) {
    json::Array given, macros;
    for (const std::string &word : subject.flags.of(*unit.main)) {
      StringRef flag = word;
      if (flag.consume_front("-I") || flag.consume_front("-isystem")) {
        given.push_back(linkTo(flag));
      } else {
        auto [macro, value] = flag.drop_front(2).split('=');
        macros.push_back(json::Object{{"defined", flag.starts_with("-D")},
                                      {"name", macro.str()},
                                      {"value", flag.contains('=') ? value.str() : "1"}});
      }
    }
    files["defines" + std::to_string(number) + ".h"] =
        render("defines.h", json::Object{{"macros", std::move(macros)}});

    const auto linked = [&](const std::string &folder) { return linkTo(folder); };
    return json::Object{{"side", name},
                        {"number", number},
                        {"language", nameOf(unit.language())},
                        {"onAten", unit.usesTorch},
                        {"source", sourceOf(*unit.main, number)},
                        {"given", std::move(given)},
                        {"quoted", json::Array(llvm::map_range(unit.quoteDirs, linked))},
                        {"angled", json::Array(llvm::map_range(unit.angleDirs, linked))}};
  }

  const Subject &subject;
  const Targets &targets;
  const Device device;
  const bool isLegacy;
  const Tree &tree;
  const StringRef name;
  const std::string home;
  /// What to write under `home`: the files by their paths, and the links by their targets.
  std::map<std::string, std::string> files, links;
};

} // namespace

Error writeSide(const Subject &subject, const Targets &targets, Device device, Side side,
                StringRef folder, json::Array &rows) {
  return SideWriter(subject, targets, device, side, folder).write(rows);
}

} // namespace thcm::verification
