// NOLINTBEGIN(misc-definitions-in-headers): included once for each element type.
THStorage *THStorage_(new)() { return THStorage_(newWithSize)(0); }

THStorage *THStorage_(newWithSize)(ptrdiff_t size) {
  auto *self = new THStorage{};
  self->refcount = 1;
  self->flag = TH_STORAGE_REFCOUNTED | TH_STORAGE_RESIZABLE | TH_STORAGE_FREEMEM;
  THStorage_(resize)(self, size);
  return self;
}

static THStorage *THStorage_(newWithValues)(std::initializer_list<real> values) {
  THStorage *self = THStorage_(newWithSize)(static_cast<ptrdiff_t>(values.size()));
  std::copy(values.begin(), values.end(), self->data);
  return self;
}

THStorage *THStorage_(newWithSize1)(real a) { return THStorage_(newWithValues)({a}); }
THStorage *THStorage_(newWithSize2)(real a, real b) { return THStorage_(newWithValues)({a, b}); }
THStorage *THStorage_(newWithSize3)(real a, real b, real c) {
  return THStorage_(newWithValues)({a, b, c});
}
THStorage *THStorage_(newWithSize4)(real a, real b, real c, real d) {
  return THStorage_(newWithValues)({a, b, c, d});
}

void THStorage_(retain)(THStorage *self) {
  if (self)
    ++self->refcount;
}

void THStorage_(free)(THStorage *self) {
  if (!self || --self->refcount > 0)
    return;
  if (self->flag & TH_STORAGE_FREEMEM)
    THFree(self->data);
  delete self;
}

real *THStorage_(data)(const THStorage *self) { return self->data; }
ptrdiff_t THStorage_(size)(const THStorage *self) { return self->size; }
size_t THStorage_(elementSize)() { return sizeof(real); }

real THStorage_(get)(const THStorage *self, ptrdiff_t index) {
  THArgCheck(index >= 0 && index < self->size, 2, "out of bounds");
  return self->data[index];
}

void THStorage_(set)(THStorage *self, ptrdiff_t index, real value) {
  THArgCheck(index >= 0 && index < self->size, 2, "out of bounds");
  self->data[index] = value;
}

void THStorage_(resize)(THStorage *self, ptrdiff_t size) {
  auto *block = static_cast<real *>(THAlloc(size * static_cast<long>(sizeof(real))));
  std::copy_n(self->data, std::min(size, self->size), block);
  if (self->flag & TH_STORAGE_FREEMEM)
    THFree(self->data);
  self->flag |= TH_STORAGE_FREEMEM;
  self->data = block;
  self->size = size;
}

void THStorage_(fill)(THStorage *self, real value) { std::fill_n(self->data, self->size, value); }
void THStorage_(rawCopy)(THStorage *self, real *source) {
  std::copy_n(source, self->size, self->data);
}

void THStorage_(copy)(THStorage *self, THStorage *source) {
  THArgCheck(self->size == source->size, 2, "size mismatch");
  THStorage_(rawCopy)(self, source->data);
}
// NOLINTEND(misc-definitions-in-headers)
