template <>
struct TensorUtils<THCTensor> {
  using DataType = real;
  using AccDataType = accreal;

  static constexpr auto &newTensor = THCTensor_(new);
  static constexpr auto &newContiguous = THCTensor_(newContiguous);
  static constexpr auto &newSizeOf = THCTensor_(newSizeOf);
  static constexpr auto &retain = THCTensor_(retain);
  static constexpr auto &free = THCTensor_(free);
  static constexpr auto &freeCopyTo = THCTensor_(freeCopyTo);
  static constexpr auto &resize = THCTensor_(resize);
  static constexpr auto &resizeAs = THCTensor_(resizeAs);
  static constexpr auto &squeeze1d = THCTensor_(squeeze1d);
  static constexpr auto &getData = THCTensor_(data);
  static constexpr auto &getNumElements = THCTensor_(nElement);
  static constexpr auto &getSize = THCTensor_(size);
  static constexpr auto &getStride = THCTensor_(stride);
  static constexpr auto &getDims = THCTensor_(nDimension);
  static constexpr auto &getDevice = THCTensor_(getDevice);
  static constexpr auto &isContiguous = THCTensor_(isContiguous);
  static constexpr auto &copyIgnoringOverlaps = THCTensor_(copyIgnoringOverlaps);

  static bool overlappingIndices(THCState *, THCTensor *tensor) {
    return thc_reference::mayOverlap(tensor->nDimension, tensor->size, tensor->stride);
  }
  static bool canUse32BitIndexMath(THCState *, THCTensor *tensor) {
    const ptrdiff_t count = THReference_count(tensor->nDimension, tensor->size);
    return count < UINT_MAX && THReference_offset(tensor->nDimension, tensor->size, tensor->stride,
                                                  count - 1) < UINT_MAX;
  }
};
