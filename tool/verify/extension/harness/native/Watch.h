// What one call into a side does with the CUDA runtime. thcm_verify/native.py mirrors this.
#pragma once

struct Watch {
  /// Set before the call: the current stream, and the file of the side that runs.
  void *stream;
  const char *library;
  /// The byte that fresh device memory gets, or -1 outside a call.
  int fill = -1;
  /// Which of the side's own launches also leaves an error, counted from 1.
  int failingLaunch;

  int launches;
  /// Synchronisations, and work that went to another stream than the current one.
  int waits, strays;
  /// cudaMalloc less cudaFree.
  int blocks;
};

/// This thread's.
extern "C" Watch *thcm_watch();
