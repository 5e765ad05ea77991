#include "tool/discover/Discover.h"

#include "matchers/core/Legacy.h"
#include "tool/discover/Read.h"
#include "tool/frontend/Python.h"

#include "llvm/ADT/SmallString.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/ThreadPool.h"

#include <set>

namespace thcm {
namespace {

namespace fs = llvm::sys::fs;
using llvm::sys::path::parent_path;
using Paths = std::set<std::string>;

class Reader {
public:
  Reader(std::string root, Listing listing, const FrontendOptions &options)
      : root(std::move(root)), listing(std::move(listing)), options(options) {}

  Expected<Discovery> run() {
    if (Error error = read({listing.files.begin(), listing.files.end()}))
      return error;
    auto built = ignoredButBuilt();
    if (Error error = built ? read(*built) : built.takeError())
      return error;
    for (Paths more; !(more = unreadButIncluded()).empty();)
      if (Error error = read(more))
        return error;
    llvm::sort(listing.omitted, [](auto &a, auto &b) { return a.path < b.path; });
    return Discovery{treeOf(files), std::move(listing.omitted)};
  }

private:
  Error read(const Paths &paths) {
    std::erase_if(listing.omitted, [&](auto &omission) { return paths.contains(omission.path); });
    std::vector<std::optional<Expected<ReadFile>>> results(paths.size());
    {
      // The pool's threads must be gone before any worker is forked.
      llvm::DefaultThreadPool pool(llvm::hardware_concurrency(options.jobs));
      for (auto [path, result] : llvm::zip(paths, results))
        pool.async([this, &path, &result] { result.emplace(readSource(root, path)); });
    }
    for (auto &result : results) {
      if (!*result)
        return result->takeError();
      if (auto *omission = std::get_if<Omission>(&**result))
        listing.omitted.push_back(*omission);
      else
        files.push_back(std::get<0>(**result));
    }
    return Error::success();
  }

  Tree treeOf(Tree::Files sources) const {
    llvm::StringSet<> paths;
    for (const auto &file : sources)
      paths.insert(file->path);
    Tree::Links links = listing.links;
    std::erase_if(links, [&](const auto &link) { return !paths.contains(link.second); });
    return {root, std::move(sources), std::move(links)};
  }

  /// Empty stand-ins for the code that is set aside, so that names can be resolved to it unread.
  Tree::Files standIns(ArrayRef<Omission::Kind> kinds, Language last) const {
    Tree::Files made;
    for (const Omission &omission : listing.omitted)
      if (llvm::is_contained(kinds, omission.kind) && *languageOf(omission.path) <= last)
        made.push_back(std::make_shared<SourceFile>(omission.path, "", *languageOf(omission.path)));
    return made;
  }

  Tree treeWith(Tree::Files aside) const {
    llvm::append_range(aside, files);
    return treeOf(std::move(aside));
  }

  Expected<Paths> ignoredButBuilt() const {
    Paths found;
    Tree::Files aside = standIns({Omission::Ignored}, Language::C);
    if (aside.empty())
      return found;
    Tree whole = treeWith(aside);
    auto python = readPython(whole);
    if (!python)
      return python.takeError();
    auto flags = Flags::load(whole, options.flags, *python);
    if (!flags)
      return flags.takeError();
    for (const auto &file : aside)
      if (flags->isNamed(*file))
        found.insert(file->path);
    return found;
  }

  /// A build folder holds copies of the tree's headers, and may hold PyTorch's. So a file that is
  /// set aside counts only if it is beside its includer, or if nothing else has that name.
  Paths asideButIncluded() const {
    Paths found;
    Tree::Files aside = standIns({Omission::Ignored, Omission::Excluded}, Language::Header);
    if (aside.empty())
      return found;
    Tree kept = treeOf(files), whole = treeWith(aside);
    for (const SourceFile &file : kept.files())
      for (const Include &include : file.includes) {
        const SourceFile *target = whole.resolve(include);
        if (!target || kept.find(target->path) == target)
          continue;
        bool isLibrarys = isLegacyHeader(include.header) || isTorchHeader(include.header);
        if (parent_path(target->path) == parent_path(file.path) ||
            (!kept.resolve(include) && !isLibrarys))
          found.insert(target->path);
      }
    return found;
  }

  Paths unreadButIncluded() {
    Paths found = asideButIncluded();
    // <vector> is the library's, even if a file here has that name.
    llvm::StringSet<> names;
    for (const auto &file : files)
      for (const Include &include : file->includes)
        if (!include.angled || llvm::sys::path::has_extension(include.header))
          names.insert(llvm::sys::path::filename(include.header));
    std::erase_if(listing.others, [&](const std::string &path) {
      return names.contains(llvm::sys::path::filename(path)) && found.insert(path).second;
    });
    return found;
  }

  const std::string root;
  Listing listing;
  const FrontendOptions &options;
  Tree::Files files;
};

} // namespace

Expected<std::string> rootOf(StringRef folder) {
  llvm::SmallString<128> root;
  if (std::error_code error = fs::real_path(folder, root))
    return fail("cannot open '" + folder + "': " + error.message() +
                "; name the folder that holds the sources");
  if (!fs::is_directory(root))
    return fail("'" + folder + "' is not a folder; name the folder that holds it");
  return root.str().str();
}

Expected<Discovery> discover(StringRef folder, const Excludes &excludes,
                             const FrontendOptions &options) {
  auto root = rootOf(folder);
  if (!root)
    return root.takeError();
  auto listing = list(*root, excludes);
  if (!listing)
    return listing.takeError();
  return Reader(std::move(*root), std::move(*listing), options).run();
}

} // namespace thcm
