// NOLINTBEGIN(misc-definitions-in-headers): included once for each element type.
THCStorage *THCTensor_(storage)(THCState *, const THCTensor *self) { return self->storage; }
ptrdiff_t THCTensor_(storageOffset)(THCState *, const THCTensor *self) {
  return self->storageOffset;
}
int THCTensor_(nDimension)(THCState *, const THCTensor *self) { return self->nDimension; }
ptrdiff_t THCTensor_(nElement)(THCState *, const THCTensor *self) {
  return THReference_count(self->nDimension, self->size);
}
ptrdiff_t THCTensor_(numel)(THCState *state, THCTensor *self) {
  return THCTensor_(nElement)(state, self);
}
real *THCTensor_(data)(THCState *, const THCTensor *self) {
  return static_cast<real *>(operand(self, ReadOnly).data);
}

long THCTensor_(size)(THCState *, const THCTensor *self, int dim) {
  checkDim(self, dim, 2);
  return self->size[dim];
}

long THCTensor_(stride)(THCState *, const THCTensor *self, int dim) {
  checkDim(self, dim, 2);
  return self->stride[dim];
}

THLongStorage *THCTensor_(newSizeOf)(THCState *, THCTensor *self) {
  return newList(self->nDimension, self->size);
}
THLongStorage *THCTensor_(newStrideOf)(THCState *, THCTensor *self) {
  return newList(self->nDimension, self->stride);
}

int THCTensor_(isContiguous)(THCState *, const THCTensor *self) {
  const Shape dense = requested(self->nDimension, self->size, nullptr);
  for (int d = 0; d < self->nDimension; ++d)
    if (self->size[d] != 1 && self->stride[d] != dense.stride[d])
      return 0;
  return 1;
}

int THCTensor_(isSameSizeAs)(THCState *, const THCTensor *self, const THCTensor *other) {
  return Shape::of(self).size == Shape::of(other).size;
}
int THCTensor_(isSize)(THCState *, const THCTensor *self, const THLongStorage *sizes) {
  return Shape::of(self).size == listOf(sizes);
}

int THCTensor_(isSetTo)(THCState *, const THCTensor *self, const THCTensor *other) {
  return self->storage && self->storage == other->storage &&
         self->storageOffset == other->storageOffset &&
         satisfies(Shape::of(self), Shape::of(other), other->stride);
}

THCDescBuff THCTensor_(sizeDesc)(THCState *, const THCTensor *self) {
  std::string sizes;
  for (int d = 0; d < self->nDimension; ++d)
    sizes += (d > 0 ? " x " : "") + std::to_string(self->size[d]);
  THCDescBuff text{};
  snprintf(text.str, sizeof text.str, "[%s]", sizes.c_str());
  return text;
}

THCTensor *THCTensor_(new)(THCState *) {
  auto *self = new THCTensor{};
  Shape().assignTo(self);
  self->refcount = 1;
  self->flag = TH_TENSOR_REFCOUNTED;
  return self;
}

void THCTensor_(retain)(THCState *, THCTensor *self) { ++self->refcount; }

void THCTensor_(free)(THCState *state, THCTensor *self) {
  if (!self || --self->refcount > 0)
    return;
  THCStorage_(free)(state, self->storage);
  THFree(self->size);
  THFree(self->stride);
  delete self;
}

void THCTensor_(freeCopyTo)(THCState *state, THCTensor *self, THCTensor *destination) {
  if (self != destination)
    copyElements(state, destination, self);
  THCTensor_(free)(state, self);
}

THCTensor *THCTensor_(newClone)(THCState *state, THCTensor *source) {
  THCTensor *self = THCTensor_(new)(state);
  THCTensor_(resizeAs)(state, self, source);
  copyElements(state, self, source);
  return self;
}

THCTensor *THCTensor_(newContiguous)(THCState *state, THCTensor *source) {
  if (!THCTensor_(isContiguous)(state, source))
    return THCTensor_(newClone)(state, source);
  THCTensor_(retain)(state, source);
  return source;
}

void THCTensor_(resizeNd)(THCState *state, THCTensor *self, int dims, long *sizes, long *strides) {
  const Shape wanted = requested(dims, sizes, strides);
  if (satisfies(Shape::of(self), wanted, strides))
    return;
  wanted.assignTo(self);
  const ptrdiff_t count = THCTensor_(nElement)(state, self);
  if (count == 0)
    return;
  const ptrdiff_t end = self->storageOffset +
                        THReference_offset(self->nDimension, self->size, self->stride, count - 1) +
                        1;
  if (!self->storage)
    self->storage = THCStorage_(new)(state);
  if (end > self->storage->size)
    THCStorage_(resize)(state, self->storage, end);
}

void THCTensor_(resize)(THCState *state, THCTensor *self, THLongStorage *sizes,
                        THLongStorage *strides) {
  THArgCheck(sizes != nullptr, 2, "invalid size");
  THArgCheck(!strides || strides->size == sizes->size, 3, "invalid stride");
  THCTensor_(resizeNd)(state, self, lengthOf(sizes), dataOf(sizes), dataOf(strides));
}

void THCTensor_(resizeAs)(THCState *state, THCTensor *self, THCTensor *source) {
  THCTensor_(resizeNd)(state, self, source->nDimension, source->size, nullptr);
}

void THCTensor_(resize1d)(THCState *state, THCTensor *self, long size0) {
  THCTensor_(resize2d)(state, self, size0, -1);
}

void THCTensor_(resize2d)(THCState *state, THCTensor *self, long size0, long size1) {
  THCTensor_(resize3d)(state, self, size0, size1, -1);
}

void THCTensor_(resize3d)(THCState *state, THCTensor *self, long size0, long size1, long size2) {
  THCTensor_(resize4d)(state, self, size0, size1, size2, -1);
}

void THCTensor_(resize4d)(THCState *state, THCTensor *self, long size0, long size1, long size2,
                          long size3) {
  THCTensor_(resize5d)(state, self, size0, size1, size2, size3, -1);
}

void THCTensor_(resize5d)(THCState *state, THCTensor *self, long size0, long size1, long size2,
                          long size3, long size4) {
  long sizes[] = {size0, size1, size2, size3, size4};
  THCTensor_(resizeNd)(state, self, 5, sizes, nullptr);
}

THCTensor *THCTensor_(newWithSize)(THCState *state, THLongStorage *sizes, THLongStorage *strides) {
  return THCTensor_(newWithStorage)(state, nullptr, 0, sizes, strides);
}

THCTensor *THCTensor_(newWithSize1d)(THCState *state, long size0) {
  return THCTensor_(newWithStorage1d)(state, nullptr, 0, size0, -1);
}

THCTensor *THCTensor_(newWithSize2d)(THCState *state, long size0, long size1) {
  return THCTensor_(newWithStorage2d)(state, nullptr, 0, size0, -1, size1, -1);
}

THCTensor *THCTensor_(newWithSize3d)(THCState *state, long size0, long size1, long size2) {
  return THCTensor_(newWithStorage3d)(state, nullptr, 0, size0, -1, size1, -1, size2, -1);
}

THCTensor *THCTensor_(newWithSize4d)(THCState *state, long size0, long size1, long size2,
                                     long size3) {
  return THCTensor_(newWithStorage4d)(state, nullptr, 0, size0, -1, size1, -1, size2, -1, size3,
                                      -1);
}

#define LIST(...) __VA_ARGS__
#define DEFINE_ACCESS(Rank, parameters, index)                                                     \
  real THCTensor_(get##Rank)(THCState * state, const THCTensor *self, LIST parameters) {           \
    real value;                                                                                    \
    waits(state);                                                                                  \
    download(state, &value, elementAt(self, {LIST index}), sizeof value);                          \
    return value;                                                                                  \
  }                                                                                                \
  void THCTensor_(set##Rank)(THCState * state, THCTensor * self, LIST parameters, real value) {    \
    waits(state);                                                                                  \
    upload(state, elementAt(self, {LIST index}), &value, sizeof value);                            \
  }
DEFINE_ACCESS(1d, (long i0), (i0))
DEFINE_ACCESS(2d, (long i0, long i1), (i0, i1))
DEFINE_ACCESS(3d, (long i0, long i1, long i2), (i0, i1, i2))
DEFINE_ACCESS(4d, (long i0, long i1, long i2, long i3), (i0, i1, i2, i3))
#undef DEFINE_ACCESS
#undef LIST
// NOLINTEND(misc-definitions-in-headers)
