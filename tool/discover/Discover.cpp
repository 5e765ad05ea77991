#include "tool/discover/Discover.h"

#include "tool/support/Files.h"

#include "llvm/ADT/SmallString.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/ThreadPool.h"

namespace thcm {
namespace {

namespace fs = llvm::sys::fs;

bool isForeign(StringRef folder) {
  static constexpr StringRef Names[] = {".git", ".hg", ".svn", "CMakeFiles", "node_modules"};
  static constexpr StringRef Markers[] = {"pyvenv.cfg", "conda-meta"};
  return llvm::is_contained(Names, llvm::sys::path::filename(folder)) ||
         llvm::any_of(Markers, [&](StringRef marker) { return fs::exists(folder + "/" + marker); });
}

struct Listing {
  std::vector<std::string> files;
  Tree::Links links;
};

Error list(StringRef root, StringRef folder, Listing &listing) {
  std::error_code error;
  std::string absolute = joinPath(root, folder);
  for (fs::directory_iterator entry(absolute, error, /*follow_symlinks=*/false), end;
       !error && entry != end; entry.increment(error)) {
    std::string path = joinPath(folder, llvm::sys::path::filename(entry->path()));
    llvm::SmallString<128> real;
    if (entry->type() == fs::file_type::directory_file) {
      if (Error failure = isForeign(entry->path()) ? Error::success() : list(root, path, listing))
        return failure;
    } else if (entry->type() == fs::file_type::regular_file && languageOf(path)) {
      listing.files.push_back(path);
    } else if (languageOf(path) && !fs::real_path(entry->path(), real)) {
      if (StringRef target = real; target.consume_front(root) && target.consume_front("/"))
        listing.links[path] = target;
    }
  }
  if (error)
    return fail("cannot list '" + absolute + "': " + error.message() +
                "; check that you may read it");
  return Error::success();
}

} // namespace

Expected<Tree> discover(StringRef folder, unsigned jobs) {
  llvm::SmallString<128> root;
  if (std::error_code error = fs::real_path(folder, root))
    return fail("cannot open '" + folder + "': " + error.message() +
                "; name the folder that holds the sources");
  if (!fs::is_directory(root))
    return fail("'" + folder + "' is not a folder; name the folder that holds it");
  Listing listing;
  if (Error error = list(root, "", listing))
    return error;
  llvm::sort(listing.files);
  std::erase_if(listing.links,
                [&](const auto &link) { return !llvm::binary_search(listing.files, link.second); });

  Tree::Files files(listing.files.size());
  std::vector<std::string> failures(files.size());
  {
    // The pool's threads must be gone before any worker is forked.
    llvm::DefaultThreadPool pool(llvm::hardware_concurrency(jobs));
    for (size_t i = 0; i < files.size(); ++i)
      pool.async([&, i] {
        const std::string &path = listing.files[i];
        if (auto text = readFile(joinPath(root, path)))
          files[i] = std::make_shared<SourceFile>(path, std::move(*text), *languageOf(path));
        else
          failures[i] = toString(text.takeError());
      });
  }
  for (const std::string &failure : failures)
    if (!failure.empty())
      return fail(failure);
  return Tree(root.str().str(), std::move(files), std::move(listing.links));
}

} // namespace thcm
