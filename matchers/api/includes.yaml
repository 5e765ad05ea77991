# Names that are still there, and that used to arrive through another header.
- rule: include/missing
  unrun: only an include is added; a test compiles each name with it
  rows:
    - prefix: "thrust::"
      aten: "thrust::$N"
      rows:
        - {old: adjacent_difference, headers: thrust/adjacent_difference.h}
        - {old: advance, headers: thrust/advance.h}
        - {old: binary_search equal_range lower_bound upper_bound, headers: thrust/binary_search.h}
        - {old: complex, headers: thrust/complex.h}
        - {old: copy copy_if copy_n, headers: thrust/copy.h}
        - {old: count count_if, headers: thrust/count.h}
        - {old: device_free, headers: thrust/device_free.h}
        - {old: device_malloc, headers: thrust/device_malloc.h}
        - {old: device_pointer_cast device_ptr raw_pointer_cast, headers: thrust/device_ptr.h}
        - {old: device_vector, headers: thrust/device_vector.h}
        - {old: distance, headers: thrust/distance.h}
        - {old: equal, headers: thrust/equal.h}
        - {old: "cuda::par device host seq", headers: thrust/execution_policy.h}
        - {old: max max_element min min_element minmax_element, headers: thrust/extrema.h}
        - {old: fill fill_n, headers: thrust/fill.h}
        - {old: find find_if find_if_not, headers: thrust/find.h}
        - {old: for_each for_each_n, headers: thrust/for_each.h}
        - {old: divides equal_to greater greater_equal less less_equal maximum minimum minus
             multiplies negate not_equal_to plus, headers: thrust/functional.h}
        - {old: gather gather_if, headers: thrust/gather.h}
        - {old: generate generate_n, headers: thrust/generate.h}
        - {old: host_vector, headers: thrust/host_vector.h}
        - {old: inner_product, headers: thrust/inner_product.h}
        - {old: all_of any_of none_of, headers: thrust/logical.h}
        - {old: merge merge_by_key, headers: thrust/merge.h}
        - {old: mismatch, headers: thrust/mismatch.h}
        - {old: make_pair pair, headers: thrust/pair.h}
        - {old: partition partition_copy stable_partition, headers: thrust/partition.h}
        - {old: default_random_engine minstd_rand normal_distribution uniform_int_distribution
             uniform_real_distribution, headers: thrust/random.h}
        - {old: reduce reduce_by_key, headers: thrust/reduce.h}
        - {old: remove remove_copy remove_copy_if remove_if, headers: thrust/remove.h}
        - {old: replace replace_copy replace_copy_if replace_if, headers: thrust/replace.h}
        - {old: reverse reverse_copy, headers: thrust/reverse.h}
        - {old: exclusive_scan exclusive_scan_by_key inclusive_scan inclusive_scan_by_key,
             headers: thrust/scan.h}
        - {old: scatter scatter_if, headers: thrust/scatter.h}
        - {old: sequence, headers: thrust/sequence.h}
        - {old: set_difference set_intersection set_union, headers: thrust/set_operations.h}
        - {old: shuffle, headers: thrust/shuffle.h}
        - {old: is_sorted sort sort_by_key stable_sort stable_sort_by_key, headers: thrust/sort.h}
        - {old: swap swap_ranges, headers: thrust/swap.h}
        - {old: tabulate, headers: thrust/tabulate.h}
        - {old: transform transform_if, headers: thrust/transform.h}
        - {old: transform_reduce, headers: thrust/transform_reduce.h}
        - {old: transform_exclusive_scan transform_inclusive_scan, headers: thrust/transform_scan.h}
        - {old: get make_tuple tie tuple, headers: thrust/tuple.h}
        - {old: uninitialized_fill uninitialized_fill_n, headers: thrust/uninitialized_fill.h}
        - {old: unique unique_by_key unique_by_key_copy unique_copy, headers: thrust/unique.h}
        - {old: constant_iterator make_constant_iterator,
             headers: thrust/iterator/constant_iterator.h}
        - {old: counting_iterator make_counting_iterator,
             headers: thrust/iterator/counting_iterator.h}
        - {old: discard_iterator make_discard_iterator, headers: thrust/iterator/discard_iterator.h}
        - {old: permutation_iterator make_permutation_iterator,
             headers: thrust/iterator/permutation_iterator.h}
        - {old: reverse_iterator make_reverse_iterator, headers: thrust/iterator/reverse_iterator.h}
        - {old: transform_iterator make_transform_iterator,
             headers: thrust/iterator/transform_iterator.h}
        - {old: zip_iterator make_zip_iterator, headers: thrust/iterator/zip_iterator.h}
    - prefix: "std::"
      aten: "std::$N"
      rows:
        - {old: copy_n count_if find find_if for_each max_element min_element remove_if reverse sort
             stable_sort transform unique, headers: algorithm}
        - {old: accumulate inner_product iota partial_sum, headers: numeric}
        - {old: int8_t int16_t int32_t int64_t uint8_t uint16_t uint32_t uint64_t, headers: cstdint}
        - {old: numeric_limits, headers: limits}
        - {old: invalid_argument logic_error out_of_range runtime_error, headers: stdexcept}
        - {old: make_shared make_unique shared_ptr unique_ptr, headers: memory}
        - {old: function, headers: functional}
        - {old: cerr cout, headers: iostream}
        - {old: setprecision setw, headers: iomanip}
        - {old: priority_queue queue, headers: queue}
        - {old: stack, headers: stack}
        - {old: default_random_engine mt19937 normal_distribution random_device
             uniform_int_distribution uniform_real_distribution, headers: random}
        - {old: string to_string, headers: string}
        - {old: vector, headers: vector}
        - {old: map, headers: map}
        - {old: set, headers: set}
        - {old: unordered_map, headers: unordered_map}
        - {old: unordered_set, headers: unordered_set}
        - {old: thread, headers: thread}
        - {old: lock_guard mutex, headers: mutex}
    - aten: $N
      rows:
        - {old: int8_t int16_t int32_t int64_t uint8_t uint16_t uint32_t uint64_t uintptr_t,
             headers: stdint.h}
        - {old: DBL_EPSILON DBL_MAX DBL_MIN FLT_EPSILON FLT_MAX FLT_MIN, headers: cfloat}
        - {old: assert, headers: cassert}
        - {old: fprintf printf stderr, headers: cstdio}
        - {old: gpuAtomicAdd, headers: ATen/cuda/Atomic.cuh}
    - prefix: "c10::cuda::"
      aten: "c10::cuda::$N"
      rows:
        - {old: CUDAGuard CUDAStreamGuard OptionalCUDAGuard, headers: c10/cuda/CUDAGuard.h}
        - {old: "CUDACachingAllocator::get CUDACachingAllocator::emptyCache
             CUDACachingAllocator::raw_alloc CUDACachingAllocator::raw_delete",
             headers: c10/cuda/CUDACachingAllocator.h}
    - prefix: "at::cuda::"
      aten: "at::cuda::$N"
      rows:
        - {old: CUDAGuard CUDAStreamGuard OptionalCUDAGuard, headers: c10/cuda/CUDAGuard.h}
        - {old: "CUDACachingAllocator::get CUDACachingAllocator::emptyCache
             CUDACachingAllocator::raw_alloc CUDACachingAllocator::raw_delete",
             headers: c10/cuda/CUDACachingAllocator.h}
        - {old: CUDAEvent, headers: ATen/cuda/CUDAEvent.h}
        - {old: "blas::gemm blas::gemv", headers: ATen/cuda/CUDABlas.h}
        - {old: ATenCeilDiv CUDA_tensor_apply2, headers: ATen/cuda/CUDAApplyUtils.cuh}
    - prefix: "at::"
      aten: "at::$N"
      rows:
        - {old: acc_type, headers: ATen/AccumulateType.h}
        - {old: ceil_div, headers: ATen/ceil_div.h}
        - {old: CPUGeneratorImpl, headers: ATen/CPUGeneratorImpl.h}
        - {old: CUDAGeneratorImpl, headers: ATen/cuda/CUDAGeneratorImpl.h}
