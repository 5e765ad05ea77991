#include "tool/frontend/Fork.h"

#include "matchers/core/Outline.h"
#include "tool/support/Files.h"
#include "tool/support/Resources.h"

#include "llvm/ADT/SetOperations.h"

namespace thcm {
namespace {

/// Sources that are parsed as one unit, as most of a parse goes to the headers that they share.
struct Batch {
  std::vector<const SourceFile *> sources;
  std::set<std::string> names;
};

std::vector<Batch> batchesOf(const Tree::Files &files) {
  std::vector<Batch> batches;
  for (const SourceFile &file : llvm::make_pointee_range(files)) {
    if (file.language == Language::Header)
      continue;
    std::set<std::string> names;
    for (const Declared &declared : outlineOf(file))
      if (!declared.name.empty())
        names.insert(declared.qualifiedName());
    auto batch = llvm::find_if(batches, [&](const Batch &one) {
      return llvm::set_intersection(one.names, names).empty();
    });
    if (batch == batches.end())
      batch = batches.emplace(batch);
    batch->sources.push_back(&file);
    batch->names.merge(names);
  }
  return batches;
}

/// The branches that `parsed` wants to see too, each as a job of its own.
void addWanted(const Tree &tree, const Job &job, const Parsed &parsed, std::set<Job> &jobs) {
  Facts seen;
  seen.merge(parsed.facts);
  for (const Location &start : seen.places<Wanted>()) {
    const SourceFile &file = tree.file(start.file);
    Job hidden = job;
    hidden.forced = file.conditionsOf(file.branches[file.branchAt(start.offset)]);
    jobs.insert(std::move(hidden));
  }
}

} // namespace

bool isStoodInFor(StringRef header) {
  static const std::vector<Resource> Headers = resourcesUnder("tool/verify/reference/fork/include");
  return llvm::any_of(Headers, [&](const Resource &one) {
    return one.path == header || one.path == joinPath("THC", header);
  });
}

void copyForReference(const Tree &tree, StringRef root, const SourceFile &file,
                      std::map<std::string, std::string> &texts) {
  StringRef path = includedPath(file);
  path.consume_front(root);
  if (!texts.try_emplace(path.str(), file.text).second)
    return;
  for (const Include &include : file.includes) {
    const SourceFile *target = tree.resolve(include);
    if (isStoodInFor(include.header))
      continue;
    if (target && (target->path.starts_with((root + "THC").str()) || Tree::isBundled(*target) ||
                   include.header.ends_with(".cuh") || include.header.ends_with("Op.h")))
      copyForReference(tree, root, *target, texts);
    else if ((isTorchHeader(include.header) || include.header.starts_with("TH")) &&
             !include.header.contains(".."))
      texts.try_emplace(include.header.str());
  }
}

Expected<ParsedDrafts> parseDrafts(const Tree &tree, const Drafts &drafts, Frontend &frontend) {
  if (Expected<std::string> cuda = findCuda(); !cuda)
    return ParsedDrafts::unparsed(drafts, toString(cuda.takeError()));

  // The unit holds no more of the fork than the drafts need.
  std::vector<Batch> batches = batchesOf(drafts.files);
  Tree withDrafts = tree.with(drafts.files);
  std::map<std::string, std::string> texts;
  std::vector<Job> jobs;
  for (const Batch &batch : batches) {
    std::string name = "drafts" + std::to_string(jobs.size()) + ".cu";
    texts[name] = "#include <tensoriter/native.cuh>\n";
    for (const SourceFile *source : batch.sources) {
      copyForReference(withDrafts, drafts.root, *source, texts);
      texts[name] += "#include <" + source->path.substr(drafts.root.size()) + ">\n";
    }
    jobs.push_back({.main = drafts.root + name, .forkRoot = drafts.root});
  }
  Tree::Files files;
  for (auto &[path, text] : texts)
    files.push_back(std::make_shared<SourceFile>(drafts.root + path, std::move(text),
                                                 languageOf(path).value_or(Language::Header)));
  Tree small("/thc-migrate-drafts", std::move(files));

  auto parsed = frontend.parse("Checking the new sources", small, jobs, drafts.observe);
  if (!parsed)
    return parsed.takeError();
  ParsedDrafts result;
  std::set<Job> wanted;
  for (auto [batch, job, one] : llvm::zip(batches, jobs, *parsed)) {
    result.facts.merge(one.facts);
    addWanted(small, job, one, wanted);
    // An error that no draft leads to is one of the fork's own headers over the reference.
    for (const ParseError &error : one.errors)
      for (const SourceFile *source : batch.sources)
        if (error.isCrash ||
            llvm::is_contained(llvm::map_range(error.trail, std::mem_fn(&Location::file)),
                               source->path))
          result.doubts.try_emplace(source->path, error.message);
  }
  parsed = frontend.parse("Checking the new sources", small,
                          std::vector(wanted.begin(), wanted.end()), drafts.observe);
  if (!parsed)
    return parsed.takeError();
  for (const Parsed &one : *parsed)
    result.facts.merge(one.facts);
  return result;
}

} // namespace thcm
