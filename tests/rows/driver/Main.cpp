// Runs every case on one side, and prints a line for each:
//
//   ID TRIALS HASH [SUM TOLERANCE]
//
// TRIALS has a bit for each trial that the side accepted. HASH covers all that those trials left
// behind, but for rounded numbers, which go into SUM.
//
//   side COUNT [ID...]   tries that many trials of each case
//   side FILE [ID...]    runs the trials that the side which printed FILE accepted
//
// With IDs, it prints those cases' trials in full instead.
#include "Draw.h"
#include "Elements.h"

#include <algorithm>
#include <atomic>
#include <cmath>
#include <csetjmp>
#include <csignal>
#include <cstdio>
#include <fstream>
#include <map>
#include <stdexcept>

namespace rows {
namespace {

std::vector<Case> &allCases() {
  static std::vector<Case> cases;
  return cases;
}

/// Says what the operands and the result hold.
class Description {
public:
  Description(const Operands &operands, bool isRounded) : operands(operands), isRounded(isRounded) {
    for (const Operands::Storage &storage : operands.storages)
      identities.push_back(identityOf(storage.handle));
    for (const Operands::Storage &storage : operands.storages) {
      std::vector<Number> numbers = numbersOf(storage.kind, storage.handle);
      numbers.resize(std::min(numbers.size(), storage.size));
      text += " {";
      for (const Number number : numbers)
        add(number);
      text += "}";
    }
    for (size_t i = 0; i < operands.params.size(); ++i)
      if (operands.params[i].noun != "reals")
        add(operands.params[i], operands.values[i]);
  }

  void add(const Param &param, const Value &value) {
    text += " | ";
    if (param.noun == "reals")
      addPointer(param.kind, static_cast<char *>(value.pointer));
    else if (!param.isTensor() && !param.isStorage())
      add(value.number);
    else if (!value.pointer)
      text += "null";
    else if (param.isTensor())
      addTensor(param, value.pointer);
    else
      addStorage(param, value.pointer);
  }

  std::string text;
  std::vector<Number> rounded;

private:
  void add(Number number) {
    char digits[40];
    if (std::isnan(number)) {
      text += "nan ";
    } else if (isRounded && std::isfinite(number)) {
      rounded.push_back(number);
      text += "~ ";
    } else if (number > 0 && number < 1e19L && number == std::floor(number)) {
      text += std::to_string(static_cast<uint64_t>(number)) + ' ';
    } else {
      text.append(digits, std::snprintf(digits, sizeof digits, "%La ", number));
    }
  }

  void addIdentity(Handle storage) {
    auto known = std::find(identities.begin(), identities.end(), identityOf(storage));
    text += "#" + std::to_string(known - identities.begin()) + " ";
    if (known == identities.end())
      identities.push_back(identityOf(storage));
  }

  /// As an offset into the first operand's storage. An empty tensor's pointer leads nowhere.
  void addPointer(const Kind &kind, const char *pointer) {
    Handle first = operands.values[0].pointer;
    if (operands.params[0].isTensor() && isEmpty(layoutOf(kind, first)))
      return;
    Handle storage = operands.params[0].isTensor() ? storageOf(kind, first) : first;
    if (sizeOf(kind, storage) > 0)
      text += std::to_string(pointer - dataOf(kind, storage));
  }

  static bool isEmpty(const Layout &layout) {
    return std::count(layout.sizes.begin(), layout.sizes.end(), 0) > 0 ||
           (!hasScalars() && layout.sizes.empty());
  }

  void addStorage(const Param &param, Handle storage) {
    addIdentity(storage);
    text += std::to_string(sizeOf(param.kind, storage)) + ": ";
    // An operand's numbers are told already, and what a resize adds has no value yet.
    const auto own = identities.begin() + static_cast<long>(operands.storages.size());
    if (!param.isResized && std::find(identities.begin(), own, identityOf(storage)) == own)
      for (const Number number : numbersOf(param.kind, storage))
        add(number);
  }

  void addTensor(const Param &param, Handle tensor) {
    const Layout layout = layoutOf(param.kind, tensor);
    if (isEmpty(layout) && ROWS_YEAR < 2018) {
      text += "empty";
      return;
    }
    std::vector<int64_t> places = {layout.offset};
    for (size_t d = 0; d < layout.sizes.size(); ++d) {
      if (layout.sizes[d] < 0)
        throw std::runtime_error("the result has a negative size");
      const bool steps = layout.sizes[d] > 1 && !isEmpty(layout);
      text += std::to_string(layout.sizes[d]) +
              (steps ? "*" + std::to_string(layout.strides[d]) : "") + " ";
      for (const int64_t start : std::exchange(places, {}))
        for (int64_t i = 0; i < layout.sizes[d]; ++i)
          places.push_back(start + i * layout.strides[d]);
    }
    if (places.empty())
      return;
    Handle storage = storageOf(param.kind, tensor);
    addIdentity(storage);
    text += "+" + std::to_string(layout.offset) + ": ";
    const std::vector<Number> numbers = numbersOf(param.kind, storage);
    // What a resize adds has no value yet.
    for (const int64_t place : places)
      if (const Number number = numbers.at(place); !param.isResized)
        add(number);
  }

  const Operands &operands;
  const bool isRounded;
  std::vector<const void *> identities;
};

sigjmp_buf refusal;
std::atomic<bool> isAttempting = false;

void onSignal(int signal) {
  if (isAttempting.exchange(false))
    siglongjmp(refusal, signal);
  std::_Exit(128 + signal);
}

/// None if the side throws, dies as a division by zero does, or leaves a tensor past its storage.
std::optional<Description> attempt(const Case &subject, const Operands &operands, bool isRounded,
                                   std::string &why) {
  if (const int signal = sigsetjmp(refusal, 0)) {
    why = "signal " + std::to_string(signal);
    return std::nullopt;
  }
  try {
    isAttempting = true;
    const Value result = subject.call(subject.function, operands.values);
    Description after(operands, isRounded);
    if (*subject.returns)
      after.add(Param(subject.returns, subject), result);
    isAttempting = false;
    return after;
  } catch (const std::exception &error) {
    isAttempting = false;
    why = error.what();
    why = why.substr(0, why.find('\n'));
    return std::nullopt;
  }
}

void print(int trial, const char *when, const Description &description) {
  std::printf("%d %s", trial, when);
  const Number *rounded = description.rounded.data();
  for (const char c : description.text)
    if (c == '~')
      std::printf("%.4Lg", *rounded++ + 0);
    else
      std::putchar(c);
  std::putchar('\n');
}

/// `trials` has a hex digit for each four of them.
void run(const Case &subject, const std::string &trials, bool isShown) {
  const bool isRounded = subject.draws == Draws::Rounded;
  if (isShown)
    std::printf("# %s\n", subject.id);
  std::string accepted;
  uint64_t hash = 0;
  Number sum = 0;
  int count = 0;
  for (const char digit : trials) {
    int bits = std::stoi(std::string(1, digit), nullptr, 16);
    for (int bit = 0; bit < 4; ++bit) {
      const int trial = static_cast<int>(accepted.size()) * 4 + bit;
      if (!(bits >> bit & 1))
        continue;
      const Operands operands = draw(subject, trial);
      if (isShown)
        print(trial, "before", Description(operands, true));
      std::string why;
      const std::optional<Description> after = attempt(subject, operands, isRounded, why);
      if (!after) {
        bits &= ~(1 << bit);
        if (isShown)
          std::printf("%d refused: %s\n", trial, why.c_str());
        continue;
      }
      if (isShown)
        print(trial, "after ", *after);
      hash = hashOf(after->text, hash);
      // Each number has its own weight, and counts by its relative error once it is large.
      for (const Number number : after->rounded)
        sum += (1 + ++count % 13 / 13.0) * std::asinh(static_cast<double>(number));
    }
    accepted += "0123456789abcdef"[bits];
  }
  if (isShown)
    return;
  std::printf("%s %s %06x", subject.id, accepted.c_str(), static_cast<unsigned>(hash >> 40));
  if (isRounded)
    std::printf(" %.4Lf %s", sum, subject.dtype == std::string("Half") ? "0.3" : "0.01");
  std::putchar('\n');
  std::fflush(stdout);
}

} // namespace

bool addCases(const Case *first, const Case *last) {
  allCases().insert(allCases().end(), first, last);
  return true;
}

} // namespace rows

int main(int argc, char **argv) {
  if (argc < 2)
    return 2;
  std::map<std::string, std::string> trials;
  std::ifstream file(argv[1]);
  for (std::string id, rest; file >> id >> trials[id] && std::getline(file, rest);)
    ;
  struct sigaction action = {};
  action.sa_handler = rows::onSignal;
  action.sa_flags = SA_NODEFER;
  rows::startLibrary();
  for (const int signal : {SIGFPE, SIGSEGV, SIGABRT})
    sigaction(signal, &action, nullptr);
  for (const rows::Case &subject : rows::allCases())
    if (argc == 2 || std::count(argv + 2, argv + argc, std::string(subject.id)))
      rows::run(subject,
                file.is_open() ? trials[subject.id] : std::string(std::stoul(argv[1]) / 4, 'f'),
                argc > 2);
  std::fflush(stdout);
  std::_Exit(0);
}
