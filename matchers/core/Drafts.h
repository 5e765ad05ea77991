// Lets a rule have the sources parsed that it means to create in a fork of PyTorch. A bare checkout
// lacks ATen's generated headers, so they are read over the reference ATen that `verify` uses.
#pragma once

#include "matchers/core/Rule.h"

namespace thcm {

struct Drafts {
  /// The folder that holds ATen/ and THC/, with its slash.
  std::string root;
  /// The new sources, and the new headers that they include.
  Tree::Files files;
  Observer observe;
};

struct ParsedDrafts {
  /// At places in the drafts.
  Facts facts;
  /// By path, for each new source that Clang did not accept: why not.
  std::map<std::string, std::string> doubts;

  static ParsedDrafts unparsed(const Drafts &drafts, const std::string &why) {
    ParsedDrafts result;
    for (const auto &file : drafts.files)
      result.doubts[file->path] = why;
    return result;
  }
};

} // namespace thcm
