// NOLINTNEXTLINE(modernize-use-using): C sources include this header.
typedef struct THCStorage {
  real *data;
  ptrdiff_t size;
  int refcount;
  char flag;
  THCDeviceAllocator *allocator;
  void *allocatorContext;
  struct THCStorage *view;
  int device;
} THCStorage;

THC_API THCStorage *THCStorage_(new)(THCState *state);
THC_API THCStorage *THCStorage_(newWithSize)(THCState *state, ptrdiff_t size);
THC_API THCStorage *THCStorage_(newWithSize1)(THCState *state, real a);
THC_API THCStorage *THCStorage_(newWithSize2)(THCState *state, real a, real b);
THC_API THCStorage *THCStorage_(newWithSize3)(THCState *state, real a, real b, real c);
THC_API THCStorage *THCStorage_(newWithSize4)(THCState *state, real a, real b, real c, real d);
THC_API THCStorage *THCStorage_(newWithData)(THCState *state, real *data, ptrdiff_t size);
THC_API void THCStorage_(retain)(THCState *state, THCStorage *self);
THC_API void THCStorage_(free)(THCState *state, THCStorage *self);

THC_API real *THCStorage_(data)(THCState *state, const THCStorage *self);
THC_API ptrdiff_t THCStorage_(size)(THCState *state, const THCStorage *self);
THC_API int THCStorage_(elementSize)(THCState *state);
THC_API int THCStorage_(getDevice)(THCState *state, const THCStorage *self);
THC_API real THCStorage_(get)(THCState *state, const THCStorage *self, ptrdiff_t index);
THC_API void THCStorage_(set)(THCState *state, THCStorage *self, ptrdiff_t index, real value);
THC_API void THCStorage_(setFlag)(THCState *state, THCStorage *self, char flag);
THC_API void THCStorage_(clearFlag)(THCState *state, THCStorage *self, char flag);
THC_API void THCStorage_(resize)(THCState *state, THCStorage *self, ptrdiff_t size);
THC_API void THCStorage_(fill)(THCState *state, THCStorage *self, real value);
THC_API void THCStorage_(rawCopy)(THCState *state, THCStorage *self, real *source);
THC_API void THCStorage_(copy)(THCState *state, THCStorage *self, THCStorage *source);
THC_API void THCStorage_(copyCuda)(THCState *state, THCStorage *self, THCStorage *source);
THC_API void THCStorage_(copyCPU)(THCState *state, THCStorage *self, THStorage *source);
THC_API void THStorage_(copyCuda)(THCState *state, THStorage *self, THCStorage *source);

#define TH_REFERENCE_DECLARE(Type)                                                                 \
  THC_API void THCStorage_(copy##Type)(THCState * state, THCStorage * self,                        \
                                       TH##Type##Storage * source);
TH_REFERENCE_EACH_TYPE(TH_REFERENCE_DECLARE)
#undef TH_REFERENCE_DECLARE
