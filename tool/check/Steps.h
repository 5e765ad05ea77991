// What `check` runs: the tree's builds, and the imports of what they make.
#pragma once

#include "matchers/core/Facts.h"
#include "matchers/core/Tree.h"

namespace thcm::check {

struct Step {
  /// The file that a failure is reported in, unless it names a better place. It runs in its folder.
  Location origin;
  /// For the progress lines: "building ops/setup.py".
  std::string title;
  /// A program, or `Harness` and then a step of harness/steps.py.
  std::vector<std::string> command;
};

constexpr StringRef Harness = "thcm-step";

/// What a build script may call to download or install something.
constexpr StringRef Installers[] = {"apt",   "apt-get", "conda", "curl", "easy_install", "gdown",
                                    "mamba", "pip",     "pip3",  "sudo", "uv",           "wget"};

struct Builds {
  /// CMake, make and shell scripts come first, as they may make objects for the others.
  std::vector<Step> first, second;
  /// The last part of each module's name.
  std::set<std::string> modules;
  /// The setup scripts that are not run, as the tree has none of their sources.
  std::set<std::string> unused;
};

Builds buildsOf(const Tree &tree, const Facts &facts);

/// The Python files that import one of `modules`, but for tests, programs and build scripts.
std::vector<const SourceFile *> importersOf(const Tree &tree, const std::set<std::string> &modules);

} // namespace thcm::check
