// LLVM's allocators poison memory in their headers, and its archives, built without the sanitizer,
// never take that back.
// NOLINTNEXTLINE(bugprone-reserved-identifier): the sanitizer looks for this name.
extern "C" const char *__asan_default_options() { return "allow_user_poisoning=0"; }
