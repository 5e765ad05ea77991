// Creation, views and element access, declared alike for TH and THC: see THTensor.h.

TH_API TH_STORAGE *TH_FUNCTION(storage, const TH_TENSOR *self);
TH_API ptrdiff_t TH_FUNCTION(storageOffset, const TH_TENSOR *self);
TH_API ptrdiff_t TH_FUNCTION(nElement, const TH_TENSOR *self);
TH_API int TH_FUNCTION(nDimension, const TH_TENSOR *self);
TH_API int TH_FUNCTION(isContiguous, const TH_TENSOR *self);
TH_API long TH_FUNCTION(size, const TH_TENSOR *self, int dim);
TH_API long TH_FUNCTION(stride, const TH_TENSOR *self, int dim);
TH_API THLongStorage *TH_FUNCTION(newSizeOf, TH_TENSOR *self);
TH_API THLongStorage *TH_FUNCTION(newStrideOf, TH_TENSOR *self);
TH_API real *TH_FUNCTION(data, const TH_TENSOR *self);
TH_API int TH_FUNCTION(isSameSizeAs, const TH_TENSOR *self, const TH_TENSOR *other);
TH_API int TH_FUNCTION(isSetTo, const TH_TENSOR *self, const TH_TENSOR *other);
TH_API int TH_FUNCTION(isSize, const TH_TENSOR *self, const THLongStorage *sizes);
TH_API void TH_FUNCTION(setFlag, TH_TENSOR *self, char flag);
TH_API void TH_FUNCTION(clearFlag, TH_TENSOR *self, char flag);

TH_API TH_TENSOR *TH_FUNCTION(newWithTensor, TH_TENSOR *source);
TH_API TH_TENSOR *TH_FUNCTION(newClone, TH_TENSOR *source);
TH_API TH_TENSOR *TH_FUNCTION(newContiguous, TH_TENSOR *source);
TH_API TH_TENSOR *TH_FUNCTION(newWithStorage, TH_STORAGE *storage, ptrdiff_t offset,
                              THLongStorage *sizes, THLongStorage *strides);
TH_API TH_TENSOR *TH_FUNCTION(newWithStorage1d, TH_STORAGE *storage, ptrdiff_t offset, long size0,
                              long stride0);
TH_API TH_TENSOR *TH_FUNCTION(newWithStorage2d, TH_STORAGE *storage, ptrdiff_t offset, long size0,
                              long stride0, long size1, long stride1);
TH_API TH_TENSOR *TH_FUNCTION(newWithStorage3d, TH_STORAGE *storage, ptrdiff_t offset, long size0,
                              long stride0, long size1, long stride1, long size2, long stride2);
TH_API TH_TENSOR *TH_FUNCTION(newWithStorage4d, TH_STORAGE *storage, ptrdiff_t offset, long size0,
                              long stride0, long size1, long stride1, long size2, long stride2,
                              long size3, long stride3);
TH_API TH_TENSOR *TH_FUNCTION(newWithSize, THLongStorage *sizes, THLongStorage *strides);
TH_API TH_TENSOR *TH_FUNCTION(newWithSize1d, long size0);
TH_API TH_TENSOR *TH_FUNCTION(newWithSize2d, long size0, long size1);
TH_API TH_TENSOR *TH_FUNCTION(newWithSize3d, long size0, long size1, long size2);
TH_API TH_TENSOR *TH_FUNCTION(newWithSize4d, long size0, long size1, long size2, long size3);
TH_API TH_TENSOR *TH_FUNCTION(newSelect, TH_TENSOR *source, int dim, long index);
TH_API TH_TENSOR *TH_FUNCTION(newNarrow, TH_TENSOR *source, int dim, long first, long size);
TH_API TH_TENSOR *TH_FUNCTION(newTranspose, TH_TENSOR *source, int dim1, int dim2);
TH_API TH_TENSOR *TH_FUNCTION(newUnfold, TH_TENSOR *source, int dim, long size, long step);
TH_API TH_TENSOR *TH_FUNCTION(newView, TH_TENSOR *source, THLongStorage *sizes);
TH_API TH_TENSOR *TH_FUNCTION(newExpand, TH_TENSOR *source, THLongStorage *sizes);
TH_API void TH_FUNCTION(retain, TH_TENSOR *self);
TH_API void TH_FUNCTION(free, TH_TENSOR *self);
TH_API void TH_FUNCTION(freeCopyTo, TH_TENSOR *self, TH_TENSOR *destination);

TH_API void TH_FUNCTION(resize, TH_TENSOR *self, THLongStorage *sizes, THLongStorage *strides);
TH_API void TH_FUNCTION(resizeAs, TH_TENSOR *self, TH_TENSOR *source);
TH_API void TH_FUNCTION(resizeNd, TH_TENSOR *self, int dims, long *sizes, long *strides);
TH_API void TH_FUNCTION(resize1d, TH_TENSOR *self, long size0);
TH_API void TH_FUNCTION(resize2d, TH_TENSOR *self, long size0, long size1);
TH_API void TH_FUNCTION(resize3d, TH_TENSOR *self, long size0, long size1, long size2);
TH_API void TH_FUNCTION(resize4d, TH_TENSOR *self, long size0, long size1, long size2, long size3);
TH_API void TH_FUNCTION(resize5d, TH_TENSOR *self, long size0, long size1, long size2, long size3,
                        long size4);

TH_API void TH_FUNCTION(set, TH_TENSOR *self, TH_TENSOR *source);
TH_API void TH_FUNCTION(squeeze, TH_TENSOR *self, TH_TENSOR *source);
TH_API void TH_FUNCTION(setStorage, TH_TENSOR *self, TH_STORAGE *storage, ptrdiff_t offset,
                        THLongStorage *sizes, THLongStorage *strides);
TH_API void TH_FUNCTION(setStorageNd, TH_TENSOR *self, TH_STORAGE *storage, ptrdiff_t offset,
                        int dims, long *sizes, long *strides);
TH_API void TH_FUNCTION(setStorage1d, TH_TENSOR *self, TH_STORAGE *storage, ptrdiff_t offset,
                        long size0, long stride0);
TH_API void TH_FUNCTION(setStorage2d, TH_TENSOR *self, TH_STORAGE *storage, ptrdiff_t offset,
                        long size0, long stride0, long size1, long stride1);
TH_API void TH_FUNCTION(setStorage3d, TH_TENSOR *self, TH_STORAGE *storage, ptrdiff_t offset,
                        long size0, long stride0, long size1, long stride1, long size2,
                        long stride2);
TH_API void TH_FUNCTION(setStorage4d, TH_TENSOR *self, TH_STORAGE *storage, ptrdiff_t offset,
                        long size0, long stride0, long size1, long stride1, long size2,
                        long stride2, long size3, long stride3);
TH_API void TH_FUNCTION(narrow, TH_TENSOR *self, TH_TENSOR *source, int dim, long first, long size);
TH_API void TH_FUNCTION(select, TH_TENSOR *self, TH_TENSOR *source, int dim, long index);
TH_API void TH_FUNCTION(transpose, TH_TENSOR *self, TH_TENSOR *source, int dim1, int dim2);
TH_API void TH_FUNCTION(unfold, TH_TENSOR *self, TH_TENSOR *source, int dim, long size, long step);
TH_API void TH_FUNCTION(squeeze1d, TH_TENSOR *self, TH_TENSOR *source, int dim);
TH_API void TH_FUNCTION(unsqueeze1d, TH_TENSOR *self, TH_TENSOR *source, int dim);
TH_API void TH_FUNCTION(expand, TH_TENSOR *self, TH_TENSOR *source, THLongStorage *sizes);

TH_API real TH_FUNCTION(get1d, const TH_TENSOR *self, long i0);
TH_API real TH_FUNCTION(get2d, const TH_TENSOR *self, long i0, long i1);
TH_API real TH_FUNCTION(get3d, const TH_TENSOR *self, long i0, long i1, long i2);
TH_API real TH_FUNCTION(get4d, const TH_TENSOR *self, long i0, long i1, long i2, long i3);
TH_API void TH_FUNCTION(set1d, TH_TENSOR *self, long i0, real value);
TH_API void TH_FUNCTION(set2d, TH_TENSOR *self, long i0, long i1, real value);
TH_API void TH_FUNCTION(set3d, TH_TENSOR *self, long i0, long i1, long i2, real value);
TH_API void TH_FUNCTION(set4d, TH_TENSOR *self, long i0, long i1, long i2, long i3, real value);

TH_API void TH_FUNCTION(copy, TH_TENSOR *self, TH_TENSOR *source);
#define TH_REFERENCE_DECLARE(Type)                                                                 \
  TH_API void TH_FUNCTION(copy##Type, TH_TENSOR *self, struct TH##Type##Tensor *source);
TH_REFERENCE_EACH_TYPE(TH_REFERENCE_DECLARE)
#undef TH_REFERENCE_DECLARE
