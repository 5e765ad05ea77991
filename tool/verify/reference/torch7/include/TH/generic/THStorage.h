// NOLINTNEXTLINE(modernize-use-using): C sources include this header.
typedef struct THStorage {
  real *data;
  ptrdiff_t size;
  int refcount;
  char flag;
  THAllocator *allocator;
  void *allocatorContext;
  struct THStorage *view;
} THStorage;

TH_API THStorage *THStorage_(new)(void);
TH_API THStorage *THStorage_(newWithSize)(ptrdiff_t size);
TH_API THStorage *THStorage_(newWithSize1)(real a);
TH_API THStorage *THStorage_(newWithSize2)(real a, real b);
TH_API THStorage *THStorage_(newWithSize3)(real a, real b, real c);
TH_API THStorage *THStorage_(newWithSize4)(real a, real b, real c, real d);
TH_API THStorage *THStorage_(newWithData)(real *data, ptrdiff_t size);
TH_API THStorage *THStorage_(newWithAllocator)(ptrdiff_t size, THAllocator *allocator,
                                               void *context);
TH_API THStorage *THStorage_(newWithDataAndAllocator)(real *data, ptrdiff_t size,
                                                      THAllocator *allocator, void *context);
TH_API void THStorage_(retain)(THStorage *self);
TH_API void THStorage_(free)(THStorage *self);

TH_API real *THStorage_(data)(const THStorage *self);
TH_API ptrdiff_t THStorage_(size)(const THStorage *self);
TH_API size_t THStorage_(elementSize)(void);
TH_API real THStorage_(get)(const THStorage *self, ptrdiff_t index);
TH_API void THStorage_(set)(THStorage *self, ptrdiff_t index, real value);
TH_API void THStorage_(setFlag)(THStorage *self, char flag);
TH_API void THStorage_(clearFlag)(THStorage *self, char flag);
TH_API void THStorage_(resize)(THStorage *self, ptrdiff_t size);
TH_API void THStorage_(fill)(THStorage *self, real value);
TH_API void THStorage_(rawCopy)(THStorage *self, real *source);
TH_API void THStorage_(copy)(THStorage *self, THStorage *source);

#define TH_REFERENCE_DECLARE(Type)                                                                 \
  TH_API void THStorage_(copy##Type)(THStorage * self, struct TH##Type##Storage * source);
TH_REFERENCE_EACH_TYPE(TH_REFERENCE_DECLARE)
#undef TH_REFERENCE_DECLARE
