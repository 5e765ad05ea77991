// Usage: driver LIBRARY... -- NUMBER...
// Runs the function run_NUMBER of the last library, each in a process of its own.
#include <cstdio>
#include <cstring>
#include <dlfcn.h>
#include <exception>
#include <string>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

int calls = 0;
// The programs only pass it on.
struct THCState *state = nullptr;

namespace {

/// A port gives a C function C++'s linkage.
void *find(void *library, const std::string &name) {
  void *function = dlsym(library, name.c_str());
  return function ? function
                  : dlsym(library, ("_Z" + std::to_string(name.size()) + name + "v").c_str());
}

void run(void *function) {
  const rlimit seconds{2, 2}, noCore{0, 0};
  setrlimit(RLIMIT_CPU, &seconds);
  setrlimit(RLIMIT_CORE, &noCore);
  try {
    reinterpret_cast<void (*)()>(function)();
  } catch (const std::exception &error) {
    // Each library adds words of its own around the program's, which are between [[ and ]].
    std::string text = error.what();
    const size_t begin = text.find("[["), end = text.find("]]");
    text = end == std::string::npos ? text.substr(0, text.find('\n'))
                                    : text.substr(begin, end + 2 - begin);
    std::printf("error: %s\n", text.c_str());
  }
  std::printf("calls: %d\n", calls);
}

} // namespace

int main(int, char **words) {
  std::setvbuf(stdout, nullptr, _IOLBF, 0);
  void *library = nullptr;
  for (++words; std::strcmp(*words, "--") != 0; ++words) {
    library = dlopen(*words, RTLD_LAZY | RTLD_GLOBAL);
    if (!library) {
      std::fprintf(stderr, "%s\n", dlerror());
      return 1;
    }
  }
  while (*++words) {
    std::printf("== %s\n", *words);
    if (fork() == 0) {
      run(find(library, std::string("run_") + *words));
      _exit(0);
    }
    int status = 0;
    wait(&status);
    if (status != 0)
      std::printf("crashed: status %d\n", status);
  }
}
