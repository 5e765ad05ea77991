// The warp intrinsics from before Volta, which took whichever lanes were active.
#pragma once

// These declare overloads of the old names, so they come before the macros.
#include <cuda_bf16.h>
#include <cuda_fp16.h>

// NOLINTBEGIN(bugprone-reserved-identifier)
#define __shfl(...) __shfl_sync(__activemask(), __VA_ARGS__)
#define __shfl_up(...) __shfl_up_sync(__activemask(), __VA_ARGS__)
#define __shfl_down(...) __shfl_down_sync(__activemask(), __VA_ARGS__)
#define __shfl_xor(...) __shfl_xor_sync(__activemask(), __VA_ARGS__)
#define __ballot(vote) __ballot_sync(__activemask(), vote)
// NOLINTEND(bugprone-reserved-identifier)
