// The tree, the solid and its surface as they lie in memory, so that an opened index can use them
// where they are. Reading checks all that keeps a query within its arrays and finite. It does not
// check that the answers are right: only the checksum speaks for that.
#pragma once

#include "model/model.hpp"
#include "model/saved/stream.hpp"

namespace gts_bbox::saved {

/// It differs for every release, byte order and word size.
std::uint64_t cache_version();

/// Null stands for what is not worked out. A surface needs its solid.
void write_cache(const RefittableBvh& tree, const Solid* solid, const Surface* surface,
                 Writer& writer);

struct Cache {
    RefittableBvh::Arrays tree;
    std::optional<SolidData> solid;
    std::optional<SurfaceData> surface;
};

/// What the tree must be of.
struct Expected {
    Shape shape;
    std::size_t primitives;
    std::size_t rows;
    bool has_indices;
};
Cache read_cache(Reader& reader, const Expected& expected);

}  // namespace gts_bbox::saved
