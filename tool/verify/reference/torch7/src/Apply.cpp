// The part of an apply that is the same for every functor.
#include "Internal.h"

#include <algorithm>
#include <map>
#include <utility>

namespace thc_reference {
namespace {

/// The elements that a launch reaches through two different indices, and so from two threads.
class SharedElements {
public:
  SharedElements(THCState *state, const View *views, int arity) : state(state) {
    if (!observer || !mayShare(views, arity))
      return;
    std::map<char *, long> firstIndex;
    for (const View *view = views; view != views + arity; ++view)
      for (long i = 0, count = countOf(*view); i < count; ++i)
        if (firstIndex.emplace(view->element(i), i).first->second != i)
          shared.emplace(view->element(i), view->elementSize);
    before = contents();
  }

  bool changed() const { return before != contents(); }

private:
  static bool mayShare(const View *views, int arity) {
    const auto last = [](const View &view) { return view.element(countOf(view) - 1); };
    for (const View *a = views; a != views + arity; ++a) {
      if (mayOverlap(a->dims, a->size, a->stride))
        return true;
      for (const View *b = views; b != a; ++b)
        if (a->data <= last(*b) && b->data <= last(*a))
          return true;
    }
    return false;
  }

  std::vector<char> contents() const {
    std::vector<char> bytes;
    // Neighbours are fetched together: a transfer for each element would take too long.
    for (auto run = shared.begin(); run != shared.end();) {
      char *end = run->first;
      auto next = run;
      for (; next != shared.end() && next->first == end; ++next)
        end += next->second;
      const size_t length = end - run->first;
      bytes.resize(bytes.size() + length);
      download(state, &bytes[bytes.size() - length], run->first, length);
      run = next;
    }
    return bytes;
  }

  THCState *state;
  std::map<char *, long> shared;
  std::vector<char> before;
};

View denseCopy(THCState *state, const View &view) {
  const std::vector<char> elements = gather(state, view);
  void *block = nullptr;
  THCudaCheck(THCudaMalloc(state, &block, elements.size()));
  upload(state, block, elements.data(), elements.size());
  return {static_cast<char *>(block), view.elementSize, 1, {countOf(view)}, {1}};
}

void copyBack(THCState *state, const View &original, const View &dense) {
  const std::vector<char> elements = gather(state, dense);
  scatter(state, original, elements.data());
  // THC lets any of an element's writers win, so the result is defined only if they all agree.
  if (observer && gather(state, original) != elements)
    observer->raced();
  THCudaCheck(THCudaFree(state, dense.data));
}

bool fit(const Operand *operands, int arity, long count) {
  return std::all_of(operands, operands + arity, [&](const Operand &operand) {
    return operand.dims <= MAX_CUTORCH_DIMS &&
           THReference_count(operand.dims, operand.size) == count;
  });
}

} // namespace

bool mayOverlap(int dims, const long *size, const long *stride) {
  std::vector<std::pair<long, long>> steps;
  for (int d = 0; d < dims; ++d)
    if (size[d] > 1)
      steps.emplace_back(stride[d], size[d]);
  std::sort(steps.begin(), steps.end());
  long covered = 1;
  for (const auto &[step, extent] : steps) {
    if (step < covered)
      return true;
    covered = step * extent;
  }
  return false;
}

bool apply(THCState *state, const Operand *operands, int arity, const void *op,
           void (*launch)(const Views &views, long count, const void *op, cudaStream_t stream)) {
  const long count = THReference_count(operands[0].dims, operands[0].size);
  const bool valid = fit(operands, arity, count);
  if (valid && count > 0) {
    const Order order = observer ? observer->order : Order::Parallel;
    Views views{{}, order != Order::Parallel, order == Order::Backward};
    for (int i = 0; i < arity; ++i) {
      const Operand &operand = operands[i];
      views.of[i] = viewOf(operand);
      if (operand.use == ReadWrite && mayOverlap(operand.dims, operand.size, operand.stride))
        views.of[i] = denseCopy(state, views.of[i]);
    }
    const SharedElements shared(state, views.of, arity);
    launch(views, count, op, THCState_getCurrentStream(state));
    if (shared.changed())
      observer->raced();
    for (int i = 0; i < arity; ++i)
      if (views.of[i].data != operands[i].data)
        copyBack(state, viewOf(operands[i]), views.of[i]);
  }
  if (observer)
    observer->visited(*operands[0].type, valid ? count : 0);
  return valid;
}

} // namespace thc_reference
