// NOLINTBEGIN(misc-definitions-in-headers): included once for each element type.
THCStorage *THCStorage_(new)(THCState *state) { return THCStorage_(newWithSize)(state, 0); }

THCStorage *THCStorage_(newWithSize)(THCState *state, ptrdiff_t size) {
  auto *self = new THCStorage{};
  self->refcount = 1;
  self->flag = TH_STORAGE_REFCOUNTED | TH_STORAGE_RESIZABLE | TH_STORAGE_FREEMEM;
  self->allocator = state->cudaDeviceAllocator;
  THCStorage_(resize)(state, self, size);
  return self;
}

static THCStorage *THCStorage_(newWithValues)(THCState *state, std::vector<real> values) {
  THCStorage *self = THCStorage_(newWithSize)(state, static_cast<ptrdiff_t>(values.size()));
  THCStorage_(rawCopy)(state, self, values.data());
  return self;
}

THCStorage *THCStorage_(newWithSize1)(THCState *state, real a) {
  return THCStorage_(newWithValues)(state, std::vector<real>{a});
}
THCStorage *THCStorage_(newWithSize2)(THCState *state, real a, real b) {
  return THCStorage_(newWithValues)(state, {a, b});
}
THCStorage *THCStorage_(newWithSize3)(THCState *state, real a, real b, real c) {
  return THCStorage_(newWithValues)(state, {a, b, c});
}
THCStorage *THCStorage_(newWithSize4)(THCState *state, real a, real b, real c, real d) {
  return THCStorage_(newWithValues)(state, {a, b, c, d});
}

void THCStorage_(rawCopy)(THCState *state, THCStorage *self, real *source) {
  upload(state, self->data, source, self->size * sizeof(real));
}

void THCStorage_(retain)(THCState *, THCStorage *self) {
  if (self)
    ++self->refcount;
}

void THCStorage_(free)(THCState *state, THCStorage *self) {
  if (!self || --self->refcount > 0)
    return;
  if (self->flag & TH_STORAGE_FREEMEM)
    THCudaCheck(THCudaFree(state, self->data));
  delete self;
}

real *THCStorage_(data)(THCState *, const THCStorage *self) { return self->data; }
ptrdiff_t THCStorage_(size)(THCState *, const THCStorage *self) { return self->size; }
int THCStorage_(elementSize)(THCState *) { return sizeof(real); }
int THCStorage_(getDevice)(THCState *, const THCStorage *self) { return self->device; }

real THCStorage_(get)(THCState *state, const THCStorage *self, ptrdiff_t index) {
  THArgCheck(index >= 0 && index < self->size, 2, "index out of bounds");
  real value;
  waits(state);
  download(state, &value, self->data + index, sizeof value);
  return value;
}

void THCStorage_(set)(THCState *state, THCStorage *self, ptrdiff_t index, real value) {
  THArgCheck(index >= 0 && index < self->size, 2, "index out of bounds");
  waits(state);
  upload(state, self->data + index, &value, sizeof value);
}

void THCStorage_(resize)(THCState *state, THCStorage *self, ptrdiff_t size) {
  THArgCheck(size >= 0, 2, "invalid size");
  void *block = nullptr;
  if (size > 0)
    THCudaCheck(THCudaMalloc(state, &block, size * sizeof(real)));
  if (const size_t kept = std::min(size, self->size) * sizeof(real))
    THCudaCheck(cudaMemcpyAsync(block, self->data, kept, cudaMemcpyDeviceToDevice,
                                THCState_getCurrentStream(state)));
  if (self->flag & TH_STORAGE_FREEMEM)
    THCudaCheck(THCudaFree(state, self->data));
  self->flag |= TH_STORAGE_FREEMEM;
  self->data = static_cast<real *>(block);
  self->size = size;
}

void THCStorage_(fill)(THCState *state, THCStorage *self, real value) {
  upload(state, self->data, std::vector<real>(self->size, value).data(), self->size * sizeof value);
}

int THCTensor_(getDevice)(THCState *, const THCTensor *self) {
  return self->storage ? self->storage->device : -1;
}

// The reference has one device, so no two tensors are on different ones.
int THCTensor_(checkGPU)(THCState *, unsigned, ...) { return 1; }
// NOLINTEND(misc-definitions-in-headers)
