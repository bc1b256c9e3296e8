// Checking and converting the arguments of the index API. Each function fails the call, naming the
// argument, if that is bad.
#pragma once

#include <gts-bbox/index.h>

#include "bvh/match.hpp"

namespace gts_bbox {

/// Rows of `width` doubles or floats.
struct RealRows {
    RealRows(const GtsBBArray& array, std::size_t width, const char* name);

    [[nodiscard]] double at(std::size_t row, std::size_t column = 0) const {
        return is_float ? read_unaligned<float>(data + row * stride, column)
                        : read_unaligned<double>(data + row * stride, column);
    }

    const std::byte* data;
    std::size_t stride;
    bool is_float;
};

/// Rows of one integer. Those that cannot be an id, such as -1, read as `no_id`.
class IdRows {
public:
    IdRows(const GtsBBArray& array, const char* name);

    [[nodiscard]] Id at(std::size_t row) const {
        const std::byte* bytes = data_ + row * stride_;
        return std::min<std::uint64_t>(size_ == 4 ? read_unaligned<std::uint32_t>(bytes)
                                                  : read_unaligned<std::uint64_t>(bytes),
                                       no_id);
    }

private:
    const std::byte* data_;
    std::size_t size_;
    std::size_t stride_;
};

/// Rows of one point, or of a box's two. Their values are not checked.
struct PointRows {
    Coordinates points;
    std::size_t count;
};

PointRows point_rows(const GtsBBArray* array, const char* name);
PointRows box_rows(const GtsBBArray* array, const char* name);

/// Rows of `width` indices below `vertex_count`, one after another.
Buffer<std::uint32_t> read_indices(const GtsBBArray& array, std::size_t width,
                                   std::size_t vertex_count, const char* name);

/// For a struct that starts with its size. A later release's may be larger, if the rest is 0.
void check_size(const void* given, std::uint32_t size, std::size_t smallest, std::size_t known,
                const char* name);

template <class Struct>
void check_size(const Struct* given, const char* name) {
    if (given->size != sizeof(Struct))
        check_size(given, given->size, sizeof(Struct), sizeof(Struct), name);
}

void check_primitive_count(std::size_t count, const char* name);

/// Infinity passes.
void check_not_negative(double value, const char* name);
void check_positive(double value, const char* name);

}  // namespace gts_bbox
