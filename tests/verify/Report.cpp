#include "tests/verify/Report.h"

#include "tool/verify/Gpu.h"

namespace thcm::test {
namespace {

namespace json = llvm::json;

std::string summaryOf(const json::Value &site) {
  const json::Object &fields = *site.getAsObject();
  return (*fields.getString("verdict") + ": " + *fields.getString("message")).str();
}

} // namespace

std::string fixture(const std::string &name) { return THCM_SOURCE_DIR "/fixtures/" + name; }

void replaceOnce(Files &files, const std::string &path, const std::string &from,
                 const std::string &to) {
  std::string &text = files.at(path);
  ASSERT_EQ(llvm::StringRef(text).count(from), 1U) << from << " in\n" << text;
  text.replace(text.find(from), from.size(), to);
}

Files portedFiles(const std::string &legacy) {
  const Scratch folder;
  const Outcome applied =
      runTool({"apply", legacy, "--rules", "pointwise", "--out", folder.path("port")});
  EXPECT_LE(applied.status, 1) << applied;
  return folder.read("port");
}

Report::Report(const std::string &json, int status)
    : status(status), root{{"findings", json::Array()}} {
  if (auto parsed = json::parse(json))
    root = std::move(*parsed->getAsObject());
  else
    ADD_FAILURE() << toString(parsed.takeError()) << " in\n" << json;
}

Report Report::of(Words args, const Scratch &temporary) {
  args.insert(args.begin(), {"verify", "--quiet", "--format", "json", "--rules", "pointwise"});
  const Outcome outcome = runTool(args, ".", {"TMPDIR=" + temporary.path()});
  EXPECT_EQ(outcome.err, "");
  return {outcome.out, outcome.status};
}

std::string Report::text(llvm::StringRef key) const {
  return root.getString(key).value_or("").str();
}

std::vector<std::string> Report::sites() const {
  std::vector<std::string> found;
  for (const json::Value &site : findings())
    found.push_back(summaryOf(site));
  return found;
}

std::string Report::siteAfter(const std::string &legacy, const std::string &file,
                              const std::string &landmark) const {
  const std::string source = readTree(legacy).at(file);
  const auto line =
      static_cast<int64_t>(llvm::StringRef(source).split(landmark).first.count('\n')) + 1;
  for (const json::Value &site : findings())
    if (site.getAsObject()->getString("file") == file &&
        site.getAsObject()->getInteger("line") >= line)
      return summaryOf(site);
  return "no site follows " + landmark;
}

json::Object Report::differenceIn(llvm::StringRef function) const {
  for (const json::Value &site : findings())
    for (const json::Value &difference : *site.getAsObject()->getArray("differences"))
      if (difference.getAsObject()->getString("function") == function)
        return *difference.getAsObject();
  return {};
}

void OnDevice::SetUp() {
  if (GetParam() == std::string("cuda") && !verification::firstGpu())
    GTEST_SKIP() << "there is no GPU";
}

Report OnDevice::verify(Words args) const {
  args.insert(args.end(), {"--device", GetParam()});
  return Report::of(args, temporary);
}

INSTANTIATE_TEST_SUITE_P(Verify, OnDevice, testing::Values("cpu", "cuda"),
                         [](const auto &info) { return info.param; });

} // namespace thcm::test
