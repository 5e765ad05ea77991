// What the programs share with the driver. It is pasted at the top of each generated file.
#include <THC/THC.h>
#ifdef __cplusplus
#include <THC/THCDeviceUtils.cuh>
#include <THC/THCNumerics.cuh>
#include <algorithm>
#include <string>
#include <vector>
#endif

extern THCState *state;

// Counts the side effects. The driver prints it when a program ends.
extern int calls;

static void show(double value) { printf("%a %d\n", value == value ? value : NAN, calls); }
static int next(void) { return calls++ % 3 + 1; }
#ifdef __cplusplus
template <int Step>
int next_by() {
  return (calls += Step) % 3 + 1;
}
#endif
