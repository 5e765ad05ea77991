// One GoogleTest test for each function of the table, and then the verdict on each site.
// Runs in the harness's folder, and leaves verdict.txt and verdict.json there.
#include "Explorer.h"
#include "Verdict.h"

#include <fstream>
#include <gtest/gtest.h>
#include <iostream>

namespace harness {
namespace {

class Equivalence : public testing::Test {
public:
  Equivalence(int entry, Worker &worker, Ledger &ledger)
      : entry(entry), worker(worker), ledger(ledger) {}

  void TestBody() override {
    const Exploration found = explore(entry, worker, ledger);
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
  if (!device.ready)
    ledger.blockAll("cannot run on the device: " + device.text.str());
  const bool passed = !device.ready || RUN_ALL_TESTS() == 0;

  const Verdict verdict(ledger, device.ready ? device.text.str() : "");
  std::ofstream text("verdict.txt");
  std::ofstream json("verdict.json");
  verdict.writeText(std::cout << '\n');
  verdict.writeText(text);
  verdict.writeJson(json);
  return passed ? verdict.status() : 1;
}

} // namespace
} // namespace harness

int main(int argc, char **argv) {
  testing::InitGoogleTest(&argc, argv);
  return harness::run();
}
