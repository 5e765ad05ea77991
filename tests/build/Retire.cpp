// What goes from a script along with a command.
#include "matchers/build/Retire.h"
#include "matchers/build/Commands.h"
#include "tool/plan/Plan.h"

#include <gmock/gmock.h>

namespace thcm::build {
namespace {

std::string withoutNvcc(const std::string &name, const std::string &text) {
  const SourceFile file(name, text, Language::Shell);
  std::vector<Range> commands;
  for (const Command &command : commandsOf(file))
    if (!command.words.empty() && StringRef(command.words[0]).ends_with("nvcc"))
      commands.push_back(command.range);
  Finding finding{.file = name};
  retire(finding, file, commands, "Nothing is left.");
  return changeOf(&file, finding.edits).after;
}

TEST(Retire, TakesTheEchoTheFoldersAndTheVariablesThatOnlyServedIt) {
  EXPECT_EQ(withoutNvcc("make.sh",
                        "#!/bin/sh\nA=-O2\nB=\"$A \\\n -G\"\nC=1\nexport D=2\n"
                        "echo 'by nvcc'\ncd ops/src\n# the kernel\nnvcc $B $C $D -c a.cu\n"
                        "cd ..\npython build.py $C\n"),
            "#!/bin/sh\nC=1\nexport D=2\ncd ops\npython build.py $C\n");
}

TEST(Retire, TakesABlockWholeOrLeavesEachBranchACommand) {
  EXPECT_EQ(withoutNvcc(
                "make.sh",
                "if test -n \"$1\"; then\n  for f in a b; do\n    nvcc -c $f.cu\n  done\nfi\nls\n"),
            "ls\n");
  EXPECT_EQ(
      withoutNvcc("make.sh", "if a; then\n  nvcc -c a.cu\nelse\n  exit\nfi\nb && nvcc -c b.cu\n"),
      "if a; then\n  true\nelse\n  exit\nfi\nb && true\n");
  EXPECT_EQ(withoutNvcc("make.sh", "nvcc -c a.cu\n"), "# Nothing is left.\n");
}

TEST(Retire, TakesARuleOfMakeOffWhatOthersNeedButLeavesWhatHasItsOwnRule) {
  EXPECT_EQ(
      withoutNvcc("Makefile",
                  "FLAGS := -G\nK := out/k.so\nall: out/m/m.so\nout/m/m.so: $(K) build.py\n"
                  "\tpython build.py\nout/%.so: %.cu\n\t@mkdir -p out\n\tnvcc $(FLAGS) -o $@ $<\n"),
      "all: out/m/m.so\nout/m/m.so: build.py\n\tpython build.py\n");
}

TEST(Retire, KeepsAPatternRuleWhoseTargetsAnotherMayMake) {
  EXPECT_EQ(
      withoutNvcc("Makefile", "all: a.o b.o\n%.o: %.cu\n\tnvcc -c $<\n%.o: %.c\n\tcc -c $<\n"),
      "all: a.o b.o\n%.o: %.cu\n\t@true\n%.o: %.c\n\tcc -c $<\n");
}

} // namespace
} // namespace thcm::build
