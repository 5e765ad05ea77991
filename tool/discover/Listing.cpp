#include "tool/discover/Listing.h"

#include "tool/apply/Journal.h"
#include "tool/support/Files.h"
#include "tool/support/Git.h"

#include "llvm/ADT/SmallString.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

namespace thcm {
namespace {

namespace fs = llvm::sys::fs;

bool isForeign(StringRef folder) {
  static constexpr StringRef Names[] = {".git", ".hg", ".svn", "CMakeFiles", "node_modules"};
  static constexpr StringRef Markers[] = {"pyvenv.cfg", "conda-meta"};
  return llvm::is_contained(Names, llvm::sys::path::filename(folder)) ||
         llvm::any_of(Markers, [&](StringRef marker) { return fs::exists(folder + "/" + marker); });
}

class Lister {
public:
  Lister(StringRef root, const Excludes &excludes) : root(root), excludes(excludes) {}

  Expected<Listing> run() {
    if (Error error = listFolder("", std::nullopt))
      return error;
    return std::move(listing);
  }

private:
  /// Why a path is set aside, if it is.
  using Aside = std::optional<Omission::Kind>;

  Error listFolder(StringRef folder, Aside aside) {
    std::string absolute = joinPath(root, folder);
    if (!aside && (folder.empty() || fs::exists(absolute + "/.git")))
      for (const std::string &path : git::ignored(absolute))
        ignored.insert(joinPath(folder, path));
    std::error_code error;
    for (fs::directory_iterator entry(absolute, error, /*follow_symlinks=*/false), end;
         !error && entry != end; entry.increment(error))
      if (Error failure = visit(*entry, folder, aside))
        return failure;
    if (error && !aside)
      return fail("cannot list '" + absolute + "': " + error.message() +
                  "; check that you may read it, or exclude it");
    return Error::success();
  }

  Error visit(const fs::directory_entry &entry, StringRef folder, Aside aside) {
    StringRef name = llvm::sys::path::filename(entry.path());
    if (Journal::isFileName(name) && !aside)
      return fail("an apply was interrupted in '" + joinPath(root, folder) +
                  "'; run 'thc-migrate apply' on that folder, which first undoes it");
    fs::file_type type = entry.type();
    std::string path = joinPath(folder, name);
    if (type == fs::file_type::regular_file && !languageOf(path)) {
      if (!aside)
        listing.others.push_back(path);
      return Error::success();
    }
    if (excludes.match(path))
      aside = Omission::Excluded;
    else if (ignored.contains(path))
      aside = Omission::Ignored;

    if (type == fs::file_type::directory_file)
      return isForeign(entry.path()) ? Error::success() : listFolder(path, aside);
    if (type == fs::file_type::symlink_file)
      visitLink(path, aside);
    else if (type == fs::file_type::regular_file && aside)
      listing.omitted.push_back(
          {path, *aside, aside == Omission::Ignored ? "git ignores it" : "it is excluded"});
    else if (type == fs::file_type::regular_file)
      listing.files.push_back(path);
    else if (languageOf(path) && !aside)
      listing.omitted.push_back({path, Omission::Skipped, "it is not a regular file"});
    return Error::success();
  }

  void visitLink(const std::string &path, Aside aside) {
    llvm::SmallString<128> real;
    std::string absolute = joinPath(root, path);
    std::error_code error = fs::real_path(absolute, real);
    StringRef target = real, why;
    bool isInside = target.consume_front(root) && target.consume_front("/");
    if (error == std::errc::too_many_symbolic_link_levels ||
        (!error && absolute.starts_with((real + "/").str())))
      why = "it is a symbolic link that makes a loop";
    else if (error && languageOf(path))
      why = "it is a symbolic link that leads nowhere";
    else if (!error && !isInside && (languageOf(path) || fs::is_directory(real)))
      why = "it is a symbolic link that leads out of the tree";
    else if (isInside && languageOf(path))
      listing.links[path] = target;
    if (!why.empty() && !aside)
      listing.omitted.push_back({path, Omission::Skipped, why.str()});
  }

  StringRef root;
  const Excludes &excludes;
  llvm::StringSet<> ignored;
  Listing listing;
};

} // namespace

Error Excludes::add(StringRef pattern) {
  pattern = pattern.rtrim('/');
  bool anywhere = pattern.consume_front("**/") || !pattern.contains('/');
  pattern.consume_front("./");
  texts.push_back(
      std::make_shared<std::string>((anywhere ? "*/" : "/") + pattern.ltrim('/').str()));
  auto compiled = llvm::GlobPattern::create(*texts.back());
  if (!compiled)
    return compiled.takeError();
  patterns.push_back(std::move(*compiled));
  return Error::success();
}

bool Excludes::match(StringRef path) const {
  for (const llvm::GlobPattern &pattern : patterns)
    for (StringRef part = path; !part.empty(); part = llvm::sys::path::parent_path(part))
      if (pattern.match("/" + part.str()))
        return true;
  return false;
}

Expected<Listing> list(StringRef root, const Excludes &excludes) {
  return Lister(root, excludes).run();
}

} // namespace thcm
