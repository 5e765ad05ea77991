// One GoogleTest test for each function of the table. Runs in the harness's folder, and leaves
// results.json there. A difference is a result, so only a fault of its own makes it fail.
#include "Explorer.h"
#include "Results.h"

#include <fstream>
#include <gtest/gtest.h>

namespace harness {
namespace {

int started = 0, finished = 0;

class Equivalence : public testing::Test {
public:
  Equivalence(int entry, Worker &worker, Ledger &ledger)
      : entry(entry), worker(worker), ledger(ledger) {}

  void TestBody() override {
    ++started;
    const Exploration found = explore(entry, worker, ledger);
    ++finished;
    RecordProperty("calls", found.compared);
    if (found.compared == 0)
      GTEST_SKIP() << found.obstacle;
    std::set<std::string> layouts;
    for (const Difference &difference : found.differences)
      if (layouts.insert(difference.call.layout).second)
        ADD_FAILURE() << difference.describe() << "\n  in " << difference.call.describe();
  }

private:
  int entry;
  Worker &worker;
  Ledger &ledger;
};

int run() {
  Worker worker;
  Ledger ledger;
  for (int i = 0; i < static_cast<int>(entries().size()); ++i)
    testing::RegisterTest(
        "Equivalence", entries()[i].symbol, nullptr, nullptr, __FILE__, __LINE__,
        [&, i]() -> testing::Test * { return new Equivalence(i, worker, ledger); });

  const Worker::Greeting device = worker.start();
  if (device.ready)
    std::ignore = RUN_ALL_TESTS();
  std::ofstream results("results.json");
  if (device.ready)
    writeResults(results, ledger, device.text.str());
  else
    writeObstacle(results, "cannot run on the device: " + device.text.str());
  // GoogleTest catches what a test throws, and would leave the function half compared.
  return results.flush() && finished == started ? EXIT_SUCCESS : EXIT_FAILURE;
}

} // namespace
} // namespace harness

int main(int argc, char **argv) {
  testing::InitGoogleTest(&argc, argv);
  return harness::run();
}
