// Arithmetic, declared alike for TH and THC: see THTensor.h.

TH_API void TH_FUNCTION(fill, TH_TENSOR *self, real value);
TH_API void TH_FUNCTION(zero, TH_TENSOR *self);
TH_API void TH_FUNCTION(zeros, TH_TENSOR *out, THLongStorage *sizes);
TH_API void TH_FUNCTION(ones, TH_TENSOR *out, THLongStorage *sizes);
TH_API void TH_FUNCTION(reshape, TH_TENSOR *out, TH_TENSOR *in, THLongStorage *sizes);
TH_API ptrdiff_t TH_FUNCTION(numel, TH_TENSOR *self);
TH_API int TH_FUNCTION(equal, TH_TENSOR *a, TH_TENSOR *b);
TH_API void TH_FUNCTION(cat, TH_TENSOR *out, TH_TENSOR *a, TH_TENSOR *b, int dim);
TH_API void TH_FUNCTION(catArray, TH_TENSOR *out, TH_TENSOR **inputs, int count, int dim);
TH_API void TH_FUNCTION(nonzero, TH_INDICES *out, TH_TENSOR *in);
TH_API void TH_FUNCTION(tril, TH_TENSOR *out, TH_TENSOR *in, long diagonal);
TH_API void TH_FUNCTION(triu, TH_TENSOR *out, TH_TENSOR *in, long diagonal);
TH_API void TH_FUNCTION(diag, TH_TENSOR *out, TH_TENSOR *in, long diagonal);
TH_API void TH_FUNCTION(eye, TH_TENSOR *out, long rows, long columns);
TH_API void TH_FUNCTION(linspace, TH_TENSOR *out, real first, real last, long count);
TH_API void TH_FUNCTION(logspace, TH_TENSOR *out, real first, real last, long count);
TH_API void TH_FUNCTION(range, TH_TENSOR *out, accreal first, accreal last, accreal step);
TH_API void TH_FUNCTION(arange, TH_TENSOR *out, accreal first, accreal last, accreal step);

#define TH_REFERENCE_DECLARE(NAME) TH_API void TH_FUNCTION(NAME, TH_TENSOR *out, TH_TENSOR *in);
TH_REFERENCE_DECLARE(abs)
TH_REFERENCE_DECLARE(acos)
TH_REFERENCE_DECLARE(asin)
TH_REFERENCE_DECLARE(atan)
TH_REFERENCE_DECLARE(ceil)
TH_REFERENCE_DECLARE(cinv)
TH_REFERENCE_DECLARE(cos)
TH_REFERENCE_DECLARE(cosh)
TH_REFERENCE_DECLARE(erf)
TH_REFERENCE_DECLARE(erfc)
TH_REFERENCE_DECLARE(exp)
TH_REFERENCE_DECLARE(expm1)
TH_REFERENCE_DECLARE(floor)
TH_REFERENCE_DECLARE(frac)
TH_REFERENCE_DECLARE(lgamma)
TH_REFERENCE_DECLARE(log)
TH_REFERENCE_DECLARE(log10)
TH_REFERENCE_DECLARE(log1p)
TH_REFERENCE_DECLARE(log2)
TH_REFERENCE_DECLARE(neg)
TH_REFERENCE_DECLARE(onesLike)
TH_REFERENCE_DECLARE(round)
TH_REFERENCE_DECLARE(rsqrt)
TH_REFERENCE_DECLARE(sigmoid)
TH_REFERENCE_DECLARE(sign)
TH_REFERENCE_DECLARE(sin)
TH_REFERENCE_DECLARE(sinh)
TH_REFERENCE_DECLARE(sqrt)
TH_REFERENCE_DECLARE(tan)
TH_REFERENCE_DECLARE(tanh)
TH_REFERENCE_DECLARE(trunc)
TH_REFERENCE_DECLARE(zerosLike)
#undef TH_REFERENCE_DECLARE

#define TH_REFERENCE_DECLARE(NAME)                                                                 \
  TH_API void TH_FUNCTION(NAME, TH_TENSOR *out, TH_TENSOR *in, real value);
TH_REFERENCE_DECLARE(add)
TH_REFERENCE_DECLARE(sub)
TH_REFERENCE_DECLARE(mul)
TH_REFERENCE_DECLARE(div)
TH_REFERENCE_DECLARE(pow)
TH_REFERENCE_DECLARE(fmod)
TH_REFERENCE_DECLARE(remainder)
TH_REFERENCE_DECLARE(lshift)
TH_REFERENCE_DECLARE(rshift)
TH_REFERENCE_DECLARE(cmaxValue)
TH_REFERENCE_DECLARE(cminValue)
TH_REFERENCE_DECLARE(ltValueT)
TH_REFERENCE_DECLARE(leValueT)
TH_REFERENCE_DECLARE(gtValueT)
TH_REFERENCE_DECLARE(geValueT)
TH_REFERENCE_DECLARE(eqValueT)
TH_REFERENCE_DECLARE(neValueT)
#undef TH_REFERENCE_DECLARE

#define TH_REFERENCE_DECLARE(NAME)                                                                 \
  TH_API void TH_FUNCTION(NAME, TH_TENSOR *out, TH_TENSOR *a, TH_TENSOR *b);
TH_REFERENCE_DECLARE(cmul)
TH_REFERENCE_DECLARE(cdiv)
TH_REFERENCE_DECLARE(cpow)
TH_REFERENCE_DECLARE(cmax)
TH_REFERENCE_DECLARE(cmin)
TH_REFERENCE_DECLARE(cfmod)
TH_REFERENCE_DECLARE(cremainder)
TH_REFERENCE_DECLARE(atan2)
TH_REFERENCE_DECLARE(cbitand)
TH_REFERENCE_DECLARE(cbitor)
TH_REFERENCE_DECLARE(cbitxor)
TH_REFERENCE_DECLARE(ltTensorT)
TH_REFERENCE_DECLARE(leTensorT)
TH_REFERENCE_DECLARE(gtTensorT)
TH_REFERENCE_DECLARE(geTensorT)
TH_REFERENCE_DECLARE(eqTensorT)
TH_REFERENCE_DECLARE(neTensorT)
#undef TH_REFERENCE_DECLARE

#define TH_REFERENCE_DECLARE(NAME)                                                                 \
  TH_API void TH_FUNCTION(NAME, TH_MASK *out, TH_TENSOR *in, real value);
TH_REFERENCE_DECLARE(ltValue)
TH_REFERENCE_DECLARE(leValue)
TH_REFERENCE_DECLARE(gtValue)
TH_REFERENCE_DECLARE(geValue)
TH_REFERENCE_DECLARE(eqValue)
TH_REFERENCE_DECLARE(neValue)
#undef TH_REFERENCE_DECLARE

#define TH_REFERENCE_DECLARE(NAME)                                                                 \
  TH_API void TH_FUNCTION(NAME, TH_MASK *out, TH_TENSOR *a, TH_TENSOR *b);
TH_REFERENCE_DECLARE(ltTensor)
TH_REFERENCE_DECLARE(leTensor)
TH_REFERENCE_DECLARE(gtTensor)
TH_REFERENCE_DECLARE(geTensor)
TH_REFERENCE_DECLARE(eqTensor)
TH_REFERENCE_DECLARE(neTensor)
#undef TH_REFERENCE_DECLARE

TH_API void TH_FUNCTION(tpow, TH_TENSOR *out, real base, TH_TENSOR *exponent);
TH_API void TH_FUNCTION(clamp, TH_TENSOR *out, TH_TENSOR *in, real low, real high);
TH_API void TH_FUNCTION(lerp, TH_TENSOR *out, TH_TENSOR *from, TH_TENSOR *to, real weight);
TH_API void TH_FUNCTION(cross, TH_TENSOR *out, TH_TENSOR *a, TH_TENSOR *b, int dim);
TH_API void TH_FUNCTION(cadd, TH_TENSOR *out, TH_TENSOR *a, real scale, TH_TENSOR *b);
TH_API void TH_FUNCTION(csub, TH_TENSOR *out, TH_TENSOR *a, real scale, TH_TENSOR *b);
TH_API void TH_FUNCTION(addcmul, TH_TENSOR *out, TH_TENSOR *in, real scale, TH_TENSOR *a,
                        TH_TENSOR *b);
TH_API void TH_FUNCTION(addcdiv, TH_TENSOR *out, TH_TENSOR *in, real scale, TH_TENSOR *a,
                        TH_TENSOR *b);

TH_API accreal TH_FUNCTION(dot, TH_TENSOR *a, TH_TENSOR *b);

#define TH_REFERENCE_DECLARE(NAME)                                                                 \
  TH_API void TH_FUNCTION(NAME, TH_TENSOR *out, real beta, TH_TENSOR *in, real alpha,              \
                          TH_TENSOR *a, TH_TENSOR *b);
TH_REFERENCE_DECLARE(addmv)
TH_REFERENCE_DECLARE(addmm)
TH_REFERENCE_DECLARE(addr)
TH_REFERENCE_DECLARE(addbmm)
TH_REFERENCE_DECLARE(baddbmm)
#undef TH_REFERENCE_DECLARE

TH_API void TH_FUNCTION(sum, TH_TENSOR *out, TH_TENSOR *in, long dim,
                        int keepdim TH_REFERENCE_DEFAULT(1));
TH_API void TH_FUNCTION(prod, TH_TENSOR *out, TH_TENSOR *in, long dim,
                        int keepdim TH_REFERENCE_DEFAULT(1));
TH_API void TH_FUNCTION(mean, TH_TENSOR *out, TH_TENSOR *in, long dim,
                        int keepdim TH_REFERENCE_DEFAULT(1));
TH_API void TH_FUNCTION(min, TH_TENSOR *values, TH_INDICES *indices, TH_TENSOR *in, long dim,
                        int keepdim TH_REFERENCE_DEFAULT(1));
TH_API void TH_FUNCTION(max, TH_TENSOR *values, TH_INDICES *indices, TH_TENSOR *in, long dim,
                        int keepdim TH_REFERENCE_DEFAULT(1));
TH_API void TH_FUNCTION(median, TH_TENSOR *values, TH_INDICES *indices, TH_TENSOR *in, long dim,
                        int keepdim TH_REFERENCE_DEFAULT(1));
TH_API void TH_FUNCTION(std, TH_TENSOR *out, TH_TENSOR *in, long dim,
                        int biased TH_REFERENCE_DEFAULT(0), int keepdim TH_REFERENCE_DEFAULT(1));
TH_API void TH_FUNCTION(var, TH_TENSOR *out, TH_TENSOR *in, long dim,
                        int biased TH_REFERENCE_DEFAULT(0), int keepdim TH_REFERENCE_DEFAULT(1));
TH_API void TH_FUNCTION(norm, TH_TENSOR *out, TH_TENSOR *in, real power, long dim,
                        int keepdim TH_REFERENCE_DEFAULT(1));
TH_API void TH_FUNCTION(renorm, TH_TENSOR *out, TH_TENSOR *in, real power, long dim, real limit);
TH_API void TH_FUNCTION(cumsum, TH_TENSOR *out, TH_TENSOR *in, long dim);
TH_API void TH_FUNCTION(cumprod, TH_TENSOR *out, TH_TENSOR *in, long dim);
TH_API accreal TH_FUNCTION(sumall, TH_TENSOR *self);
TH_API accreal TH_FUNCTION(prodall, TH_TENSOR *self);
TH_API accreal TH_FUNCTION(meanall, TH_TENSOR *self);
TH_API real TH_FUNCTION(minall, TH_TENSOR *self);
TH_API real TH_FUNCTION(maxall, TH_TENSOR *self);
TH_API real TH_FUNCTION(medianall, TH_TENSOR *self);
TH_API accreal TH_FUNCTION(stdall, TH_TENSOR *self, int biased TH_REFERENCE_DEFAULT(0));
TH_API accreal TH_FUNCTION(varall, TH_TENSOR *self, int biased TH_REFERENCE_DEFAULT(0));
TH_API accreal TH_FUNCTION(normall, TH_TENSOR *self, real power);
TH_API accreal TH_FUNCTION(dist, TH_TENSOR *a, TH_TENSOR *b, real power);
TH_API accreal TH_FUNCTION(trace, TH_TENSOR *self);
TH_API void TH_FUNCTION(sort, TH_TENSOR *values, TH_INDICES *indices, TH_TENSOR *in, int dim,
                        int descending);
TH_API void TH_FUNCTION(topk, TH_TENSOR *values, TH_INDICES *indices, TH_TENSOR *in, long k,
                        int dim, int largest, int sorted);

TH_API void TH_FUNCTION(indexSelect, TH_TENSOR *out, TH_TENSOR *in, int dim, TH_INDICES *indices);
TH_API void TH_FUNCTION(gather, TH_TENSOR *out, TH_TENSOR *in, int dim, TH_INDICES *indices);

#define TH_REFERENCE_DECLARE(NAME)                                                                 \
  TH_API void TH_FUNCTION(NAME, TH_TENSOR *self, int dim, TH_INDICES *indices, TH_TENSOR *source);
TH_REFERENCE_DECLARE(indexCopy)
TH_REFERENCE_DECLARE(indexAdd)
TH_REFERENCE_DECLARE(scatter)
TH_REFERENCE_DECLARE(scatterAdd)
#undef TH_REFERENCE_DECLARE

TH_API void TH_FUNCTION(indexFill, TH_TENSOR *self, int dim, TH_INDICES *indices, real source);
TH_API void TH_FUNCTION(scatterFill, TH_TENSOR *self, int dim, TH_INDICES *indices, real source);
TH_API void TH_FUNCTION(maskedFill, TH_TENSOR *self, TH_MASK *mask, real value);
TH_API void TH_FUNCTION(maskedCopy, TH_TENSOR *self, TH_MASK *mask, TH_TENSOR *source);
TH_API void TH_FUNCTION(maskedSelect, TH_TENSOR *out, TH_TENSOR *in, TH_MASK *mask);
