// Reductions, sorting and indexing on downloaded values, written once for all element types.
#pragma once

#include <cstddef>
#include <functional>
#include <vector>

namespace thc_reference {

/// Holds any element exactly, a 64-bit integer included.
using Number = long double;
using Line = std::vector<Number>;
using Sizes = std::vector<long>;

/// Dense, in row-major order. With no sizes it has no elements.
struct Array {
  Sizes sizes;
  Line values;
};

/// `element` is given each place's coordinates.
Array tabulate(const Sizes &sizes, const std::function<Number(const Sizes &)> &element);
Number at(const Array &array, const Sizes &place);

Number sumOf(const Line &line);
Number meanOf(const Line &line);
Number varianceOf(const Line &line, bool biased);
Number normOf(const Line &line, Number power);
/// The first place of the largest or the least value, or of a NaN.
size_t placeOfExtreme(const Line &line, bool largest);
/// The place of the middle value, or of the lower of two.
size_t placeOfMedian(const Line &line);
/// The places of the values in order. Ties keep theirs, and a NaN is the largest.
Line orderOf(const Line &line, bool descending);

/// Replaces each line along `dim`. The new ones must all have one length.
Array mapLines(const Array &array, long dim, const std::function<Line(const Line &)> &change);
Array reduceLines(const Array &array, long dim, const std::function<Number(const Line &)> &reduce);
/// Drops `dim`, whose size is 1, unless it is the only one.
Array squeezed(Array array, long dim, bool keepdim);
Array shifted(Array array, Number by);

// Indices count from 0 here.
Array gathered(const Array &from, long dim, const Array &indices);
Array scattered(Array into, long dim, const Array &indices, const Array &source, bool adds);
/// A list of indices along `dim`, repeated over the other dimensions of `like`.
Array spread(const Array &list, const Array &like, long dim);
Array placesOfNonzeros(const Array &array);
Array masked(const Array &array, const Array &mask);
/// The masked elements become those of `source`, in order.
Array maskedCopy(Array into, const Array &mask, const Line &source);

Array joined(std::vector<Array> parts, long dim);
Array triangle(const Array &matrix, long diagonal, bool upper);
/// A matrix's diagonal, or the matrix that has a vector as its diagonal.
Array diagonalOf(const Array &array, long diagonal);
/// A negative `dim` means the first of size 3.
Array crossed(const Array &a, const Array &b, long dim);
Array renormed(Array array, Number power, long dim, Number limit);

} // namespace thc_reference
