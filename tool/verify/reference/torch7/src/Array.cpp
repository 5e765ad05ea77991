#include "Array.h"

#include "THGeneral.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <tuple>

namespace thc_reference {
namespace {

long rankOf(const Array &array) { return static_cast<long>(array.sizes.size()); }

void checkDim(const Array &array, long dim) {
  THArgCheck(dim >= 0 && dim < rankOf(array), 3, "dimension out of range");
}

void forEachPlace(const Sizes &sizes, const std::function<void(const Sizes &)> &visit) {
  const long count = std::accumulate(sizes.begin(), sizes.end(), 1L, std::multiplies<>());
  Sizes place(sizes.size());
  for (long i = 0; i < count && !sizes.empty(); ++i) {
    visit(place);
    for (size_t d = sizes.size(); d-- > 0;) {
      if (++place[d] < sizes[d])
        break;
      place[d] = 0;
    }
  }
}

size_t offsetOf(const Array &array, const Sizes &place) {
  THArgCheck(place.size() == array.sizes.size(), 2, "dimensions do not match");
  size_t offset = 0;
  for (size_t d = 0; d < place.size(); ++d) {
    THArgCheck(place[d] >= 0 && place[d] < array.sizes[d], 2, "index out of range");
    offset = offset * array.sizes[d] + place[d];
  }
  return offset;
}

Sizes with(Sizes sizes, long dim, Number value) {
  sizes[dim] = static_cast<long>(value);
  return sizes;
}

} // namespace

Array tabulate(const Sizes &sizes, const std::function<Number(const Sizes &)> &element) {
  Array array{sizes, {}};
  forEachPlace(sizes, [&](const Sizes &place) { array.values.push_back(element(place)); });
  return array;
}

Number at(const Array &array, const Sizes &place) { return array.values[offsetOf(array, place)]; }

Number sumOf(const Line &line) { return std::accumulate(line.begin(), line.end(), Number()); }

Number meanOf(const Line &line) {
  THArgCheck(!line.empty(), 1, "empty Tensor");
  return sumOf(line) / line.size();
}

Number varianceOf(const Line &line, bool biased) {
  const Number mean = meanOf(line);
  Number squares = 0;
  for (const Number value : line)
    squares += (value - mean) * (value - mean);
  return squares / (line.size() - !biased);
}

Number normOf(const Line &line, Number power) {
  Number total = 0;
  for (const Number value : line)
    if (std::isinf(power))
      total = std::max(total, std::abs(value));
    else
      total += power == 0 ? value != 0 : std::pow(std::abs(value), power);
  return power == 0 || std::isinf(power) ? total : std::pow(total, 1 / power);
}

size_t placeOfExtreme(const Line &line, bool largest) {
  THArgCheck(!line.empty(), 1, "tensor must have one dimension");
  size_t best = 0;
  for (size_t i = 1; i < line.size() && !std::isnan(line[best]); ++i)
    if (std::isnan(line[i]) || (largest ? line[i] > line[best] : line[i] < line[best]))
      best = i;
  return best;
}

size_t placeOfMedian(const Line &line) {
  THArgCheck(!line.empty(), 1, "tensor must have one dimension");
  return static_cast<size_t>(orderOf(line, false)[(line.size() - 1) / 2]);
}

Line orderOf(const Line &line, bool descending) {
  std::vector<size_t> places(line.size());
  std::iota(places.begin(), places.end(), 0);
  const auto key = [&](size_t i) {
    const bool isNan = std::isnan(line[i]);
    return std::tuple(isNan != descending, isNan ? 0 : line[i] * (descending ? -1 : 1), i);
  };
  std::sort(places.begin(), places.end(), [&](size_t i, size_t j) { return key(i) < key(j); });
  return {places.begin(), places.end()};
}

Array mapLines(const Array &array, long dim, const std::function<Line(const Line &)> &change) {
  checkDim(array, dim);
  const Array starts{with(array.sizes, dim, 1), {}};
  std::vector<Line> lines;
  forEachPlace(starts.sizes, [&](Sizes place) {
    Line line;
    for (; place[dim] < array.sizes[dim]; ++place[dim])
      line.push_back(at(array, place));
    lines.push_back(change(line));
  });
  const size_t length = lines.empty() ? 0 : lines[0].size();
  return tabulate(with(array.sizes, dim, length), [&](const Sizes &place) {
    return lines[offsetOf(starts, with(place, dim, 0))][place[dim]];
  });
}

Array reduceLines(const Array &array, long dim, const std::function<Number(const Line &)> &reduce) {
  return mapLines(array, dim, [&](const Line &line) { return Line{reduce(line)}; });
}

Array squeezed(Array array, long dim, bool keepdim) {
  if (!keepdim && rankOf(array) > 1)
    array.sizes.erase(array.sizes.begin() + dim);
  return array;
}

Array shifted(Array array, Number by) {
  for (Number &value : array.values)
    value += by;
  return array;
}

Array gathered(const Array &from, long dim, const Array &indices) {
  checkDim(indices, dim);
  return tabulate(indices.sizes, [&](const Sizes &place) {
    return at(from, with(place, dim, at(indices, place)));
  });
}

Array scattered(Array into, long dim, const Array &indices, const Array &source, bool adds) {
  checkDim(indices, dim);
  forEachPlace(indices.sizes, [&](const Sizes &place) {
    Number &element = into.values[offsetOf(into, with(place, dim, at(indices, place)))];
    element = adds ? element + at(source, place) : at(source, place);
  });
  return into;
}

Array spread(const Array &list, const Array &like, long dim) {
  checkDim(like, dim);
  THArgCheck(rankOf(list) == 1, 3, "Index is supposed to be a vector");
  return tabulate(with(like.sizes, dim, list.sizes[0]),
                  [&](const Sizes &place) { return list.values[place[dim]]; });
}

Array placesOfNonzeros(const Array &array) {
  Array places{{0, rankOf(array)}, {}};
  forEachPlace(array.sizes, [&](const Sizes &place) {
    if (at(array, place) != 0) {
      ++places.sizes[0];
      places.values.insert(places.values.end(), place.begin(), place.end());
    }
  });
  return places;
}

Array masked(const Array &array, const Array &mask) {
  THArgCheck(mask.values.size() == array.values.size(), 2, "sizes do not match");
  Line kept;
  for (size_t i = 0; i < mask.values.size(); ++i)
    if (mask.values[i] != 0)
      kept.push_back(array.values[i]);
  return {{static_cast<long>(kept.size())}, kept};
}

Array maskedCopy(Array into, const Array &mask, const Line &source) {
  THArgCheck(masked(into, mask).values.size() <= source.size(), 3, "the source is too short");
  for (size_t i = 0, next = 0; i < mask.values.size(); ++i)
    if (mask.values[i] != 0)
      into.values[i] = source[next++];
  return into;
}

Array joined(std::vector<Array> parts, long dim) {
  const auto isEmpty = [](const Array &part) { return part.values.empty(); };
  parts.erase(std::remove_if(parts.begin(), parts.end(), isEmpty), parts.end());
  long rank = std::max(dim + 1, 1L);
  for (const Array &part : parts)
    rank = std::max(rank, rankOf(part));
  // Lua's -1 reached TH as -2, and PyTorch's as -1.
  THArgCheck(dim >= -2, 4, "invalid dimension");
  dim = dim < 0 ? rank - 1 : dim;
  long length = 0;
  for (Array &part : parts) {
    part.sizes.resize(rank, 1);
    THArgCheck(with(part.sizes, dim, 0) == with(parts[0].sizes, dim, 0), 2,
               "inconsistent tensor sizes");
    length += part.sizes[dim];
  }
  return tabulate(length ? with(parts[0].sizes, dim, length) : Sizes(), [&](Sizes place) {
    auto part = parts.begin();
    for (; place[dim] >= part->sizes[dim]; ++part)
      place[dim] -= part->sizes[dim];
    return at(*part, place);
  });
}

Array triangle(const Array &matrix, long diagonal, bool upper) {
  THArgCheck(rankOf(matrix) == 2, 1, "expected a matrix");
  return tabulate(matrix.sizes, [&](const Sizes &place) {
    const long above = place[1] - place[0] - diagonal;
    return (upper ? above >= 0 : above <= 0) ? at(matrix, place) : 0;
  });
}

Array diagonalOf(const Array &array, long diagonal) {
  const long row = std::max(-diagonal, 0L);
  const long column = std::max(diagonal, 0L);
  if (rankOf(array) == 1)
    return tabulate(Sizes(2, array.sizes[0] + row + column), [&](const Sizes &place) {
      return place[1] - place[0] == diagonal ? array.values[place[0] - row] : 0;
    });
  THArgCheck(rankOf(array) == 2, 1, "matrix or a vector expected");
  return tabulate(
      {std::min(array.sizes[0] - row, array.sizes[1] - column)},
      [&](const Sizes &place) { return at(array, {row + place[0], column + place[0]}); });
}

Array crossed(const Array &a, const Array &b, long dim) {
  THArgCheck(a.sizes == b.sizes, 2, "inconsistent tensor sizes");
  if (dim < 0)
    dim = std::find(a.sizes.begin(), a.sizes.end(), 3) - a.sizes.begin();
  THArgCheck(dim < rankOf(a) && a.sizes[dim] == 3, 3, "no dimension of size 3");
  return tabulate(a.sizes, [&](const Sizes &place) {
    const Sizes next = with(place, dim, (place[dim] + 1) % 3);
    const Sizes last = with(place, dim, (place[dim] + 2) % 3);
    return at(a, next) * at(b, last) - at(a, last) * at(b, next);
  });
}

Array renormed(Array array, Number power, long dim, Number limit) {
  checkDim(array, dim);
  THArgCheck(power > 0 && rankOf(array) > 1, 2, "need a positive norm and 2 dimensions");
  std::vector<Line> slices(array.sizes[dim]);
  forEachPlace(array.sizes,
               [&](const Sizes &place) { slices[place[dim]].push_back(at(array, place)); });
  Line scales;
  for (const Line &slice : slices) {
    const Number norm = normOf(slice, power);
    scales.push_back(norm > limit ? limit / (norm + 1e-7) : 1);
  }
  forEachPlace(array.sizes, [&](const Sizes &place) {
    array.values[offsetOf(array, place)] *= scales[place[dim]];
  });
  return array;
}

} // namespace thc_reference
