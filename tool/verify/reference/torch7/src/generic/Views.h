// NOLINTBEGIN(misc-definitions-in-headers): included once for each element type.
void THCTensor_(setStorageNd)(THCState *state, THCTensor *self, THCStorage *storage,
                              ptrdiff_t offset, int dims, long *sizes, long *strides) {
  THCStorage_(retain)(state, storage);
  THCStorage_(free)(state, self->storage);
  self->storage = storage;
  if (offset < 0)
    THError("Tensor: invalid storage offset");
  self->storageOffset = offset;
  THCTensor_(resizeNd)(state, self, dims, sizes, strides);
}

void THCTensor_(setStorage)(THCState *state, THCTensor *self, THCStorage *storage, ptrdiff_t offset,
                            THLongStorage *sizes, THLongStorage *strides) {
  THArgCheck(!sizes || !strides || sizes->size == strides->size, 5,
             "inconsistent size/stride sizes");
  THCTensor_(setStorageNd)(state, self, storage, offset, lengthOf(sizes), dataOf(sizes),
                           dataOf(strides));
}

void THCTensor_(setStorage1d)(THCState *state, THCTensor *self, THCStorage *storage,
                              ptrdiff_t offset, long size0, long stride0) {
  THCTensor_(setStorage2d)(state, self, storage, offset, size0, stride0, -1, -1);
}

void THCTensor_(setStorage2d)(THCState *state, THCTensor *self, THCStorage *storage,
                              ptrdiff_t offset, long size0, long stride0, long size1,
                              long stride1) {
  THCTensor_(setStorage3d)(state, self, storage, offset, size0, stride0, size1, stride1, -1, -1);
}

void THCTensor_(setStorage3d)(THCState *state, THCTensor *self, THCStorage *storage,
                              ptrdiff_t offset, long size0, long stride0, long size1, long stride1,
                              long size2, long stride2) {
  THCTensor_(setStorage4d)(state, self, storage, offset, size0, stride0, size1, stride1, size2,
                           stride2, -1, -1);
}

void THCTensor_(setStorage4d)(THCState *state, THCTensor *self, THCStorage *storage,
                              ptrdiff_t offset, long size0, long stride0, long size1, long stride1,
                              long size2, long stride2, long size3, long stride3) {
  long sizes[] = {size0, size1, size2, size3};
  long strides[] = {stride0, stride1, stride2, stride3};
  THCTensor_(setStorageNd)(state, self, storage, offset, 4, sizes, strides);
}

void THCTensor_(set)(THCState *state, THCTensor *self, THCTensor *source) {
  if (self != source)
    THCTensor_(setStorageNd)(state, self, source->storage, source->storageOffset,
                             source->nDimension, source->size, source->stride);
}

// In the functions that re-point a tensor, a null source means the tensor itself.

void THCTensor_(narrow)(THCState *state, THCTensor *self, THCTensor *source, int dim, long first,
                        long size) {
  source = source ? source : self;
  checkDim(source, dim, 3);
  THArgCheck(first >= 0 && first < source->size[dim], 4, "out of range");
  THArgCheck(size > 0 && first + size <= source->size[dim], 5, "out of range");
  THCTensor_(set)(state, self, source);
  self->storageOffset += first * self->stride[dim];
  self->size[dim] = size;
}

void THCTensor_(select)(THCState *state, THCTensor *self, THCTensor *source, int dim, long index) {
  THArgCheck((source ? source : self)->nDimension > 1, 1, "cannot select on a vector");
  THCTensor_(narrow)(state, self, source, dim, index, 1);
  THCTensor_(squeeze1d)(state, self, nullptr, dim);
}

void THCTensor_(transpose)(THCState *state, THCTensor *self, THCTensor *source, int dim1,
                           int dim2) {
  source = source ? source : self;
  checkDim(source, dim1, 1);
  checkDim(source, dim2, 2);
  THCTensor_(set)(state, self, source);
  std::swap(self->size[dim1], self->size[dim2]);
  std::swap(self->stride[dim1], self->stride[dim2]);
}

void THCTensor_(unfold)(THCState *state, THCTensor *self, THCTensor *source, int dim, long size,
                        long step) {
  source = source ? source : self;
  checkDim(source, dim, 2);
  THArgCheck(size <= source->size[dim], 3, "out of range");
  THArgCheck(step > 0, 4, "invalid step");
  THCTensor_(set)(state, self, source);
  Shape shape = Shape::of(self);
  shape.size.push_back(size);
  shape.stride.push_back(self->stride[dim]);
  shape.size[dim] = (shape.size[dim] - size) / step + 1;
  shape.stride[dim] *= step;
  shape.assignTo(self);
}

void THCTensor_(squeeze1d)(THCState *state, THCTensor *self, THCTensor *source, int dim) {
  source = source ? source : self;
  checkDim(source, dim, 3);
  THCTensor_(set)(state, self, source);
  Shape shape = Shape::of(self);
  if (shape.size[dim] == 1 && shape.size.size() > 1)
    shape.erase(dim);
  shape.assignTo(self);
}

void THCTensor_(squeeze)(THCState *state, THCTensor *self, THCTensor *source) {
  THCTensor_(set)(state, self, source ? source : self);
  for (int dim = self->nDimension - 1; dim >= 0; --dim)
    THCTensor_(squeeze1d)(state, self, nullptr, dim);
}

void THCTensor_(unsqueeze1d)(THCState *state, THCTensor *self, THCTensor *source, int dim) {
  source = source ? source : self;
  THArgCheck(dim >= 0 && dim <= source->nDimension, 3, "dimension out of range");
  THArgCheck(source->nDimension > 0, 3, "cannot unsqueeze empty tensor");
  THCTensor_(set)(state, self, source);
  Shape shape = Shape::of(self);
  shape.stride.insert(shape.stride.begin() + dim,
                      dim < self->nDimension ? self->size[dim] * self->stride[dim] : 1);
  shape.size.insert(shape.size.begin() + dim, 1);
  shape.assignTo(self);
}

void THCTensor_(expand)(THCState *state, THCTensor *self, THCTensor *source, THLongStorage *sizes) {
  const int added = lengthOf(sizes) - source->nDimension;
  THArgCheck(source->nDimension > 0, 0, "can't expand an empty tensor");
  THArgCheck(added >= 0, 1, "fewer sizes than dimensions");
  Longs strides(sizes->size, 0);
  for (int d = 0; d < source->nDimension; ++d)
    if (source->size[d] == sizes->data[added + d])
      strides[added + d] = source->stride[d];
    else if (source->size[d] != 1)
      THError("cannot expand size %ld to %ld", source->size[d], sizes->data[added + d]);
  THCTensor_(setStorageNd)(state, self, source->storage, source->storageOffset, lengthOf(sizes),
                           sizes->data, strides.data());
}

THCTensor *THCTensor_(newView)(THCState *state, THCTensor *source, THLongStorage *sizes) {
  THArgCheck(THCTensor_(isContiguous)(state, source), 2, "input is not contiguous");
  Longs wanted = listOf(sizes);
  const long count = THCTensor_(nElement)(state, source);
  const long given = THReference_count(lengthOf(sizes), wanted.data());
  if (given < 0)
    std::replace(wanted.begin(), wanted.end(), -1L, count / -given);
  THArgCheck(THReference_count(lengthOf(sizes), wanted.data()) == count, 2, "invalid size");
  THCTensor *self = THCTensor_(new)(state);
  THCTensor_(setStorageNd)(state, self, source->storage, source->storageOffset, lengthOf(sizes),
                           wanted.data(), nullptr);
  return self;
}

// Each of these re-points a new tensor.
#define LIST(...) __VA_ARGS__
#define DEFINE_NEW(name, repoint, parameters, arguments)                                           \
  THCTensor *THCTensor_(name)(THCState * state, LIST parameters) {                                 \
    THCTensor *self = THCTensor_(new)(state);                                                      \
    THCTensor_(repoint)(state, self, LIST arguments);                                              \
    return self;                                                                                   \
  }
DEFINE_NEW(newWithTensor, set, (THCTensor * source), (source))
DEFINE_NEW(newNarrow, narrow, (THCTensor * source, int dim, long first, long size),
           (source, dim, first, size))
DEFINE_NEW(newSelect, select, (THCTensor * source, int dim, long index), (source, dim, index))
DEFINE_NEW(newTranspose, transpose, (THCTensor * source, int dim1, int dim2), (source, dim1, dim2))
DEFINE_NEW(newUnfold, unfold, (THCTensor * source, int dim, long size, long step),
           (source, dim, size, step))
DEFINE_NEW(newExpand, expand, (THCTensor * source, THLongStorage *sizes), (source, sizes))
DEFINE_NEW(newWithStorage, setStorage,
           (THCStorage * storage, ptrdiff_t offset, THLongStorage *sizes, THLongStorage *strides),
           (storage, offset, sizes, strides))
DEFINE_NEW(newWithStorage1d, setStorage1d,
           (THCStorage * storage, ptrdiff_t offset, long size0, long stride0),
           (storage, offset, size0, stride0))
DEFINE_NEW(newWithStorage2d, setStorage2d,
           (THCStorage * storage, ptrdiff_t offset, long size0, long stride0, long size1,
            long stride1),
           (storage, offset, size0, stride0, size1, stride1))
DEFINE_NEW(newWithStorage3d, setStorage3d,
           (THCStorage * storage, ptrdiff_t offset, long size0, long stride0, long size1,
            long stride1, long size2, long stride2),
           (storage, offset, size0, stride0, size1, stride1, size2, stride2))
DEFINE_NEW(newWithStorage4d, setStorage4d,
           (THCStorage * storage, ptrdiff_t offset, long size0, long stride0, long size1,
            long stride1, long size2, long stride2, long size3, long stride3),
           (storage, offset, size0, stride0, size1, stride1, size2, stride2, size3, stride3))
#undef DEFINE_NEW
#undef LIST
// NOLINTEND(misc-definitions-in-headers)
