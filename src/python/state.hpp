// What the package needs for its sizes and its pickles, beyond the C API.
#pragma once

#include <string>

#include "index/index.hpp"
#include "index/parts.hpp"
#include "model/saved/file.hpp"

namespace gts_bbox::python {

/// (count, bytes, a key that tells it from others)
inline GtsBBStatus index_facts(const GtsBBIndex* index, std::uint64_t* facts) {
    return guarded(__func__, [&] {
        std::ranges::copy(
            std::array<std::uint64_t, 3>{index->count(), index->bytes(),
                                         reinterpret_cast<std::uintptr_t>(&index->model())},
            facts);
    });
}

/// A saved index without its cache.
inline GtsBBStatus index_geometry(const GtsBBIndex* index, std::string* bytes) {
    return guarded(__func__, [&] {
        saved::write_model(
            index->model(), saved::Contents::geometry, [&](std::span<const std::byte> more) {
                bytes->append(reinterpret_cast<const char*>(more.data()), more.size());
            });
    });
}

/// (count, bytes, the next id)
inline GtsBBStatus scene_facts(const GtsBBScene* scene, std::uint64_t* facts) {
    return guarded(__func__, [&] {
        std::ranges::copy(
            std::array<std::uint64_t, 3>{scene->count(), scene->bytes(),
                                         static_cast<std::uint64_t>(scene->parts().next_id())},
            facts);
    });
}

template <class T>
void append(std::string& bytes, const T& value) {
    bytes.append(reinterpret_cast<const char*>(&value), sizeof value);
}

/// For each part, its id, the key of its index and its pose of 3 by 4.
inline GtsBBStatus scene_parts(const GtsBBScene* scene, std::string* bytes) {
    return guarded(__func__, [&] {
        for (const Part& part : scene->parts().slots()) {
            if (part.model == nullptr) continue;
            append(*bytes, part.id);
            append<std::uint64_t>(*bytes, reinterpret_cast<std::uintptr_t>(part.model.get()));
            const auto& [rows, shift] = *part.posed.pose();
            for (std::size_t i = 0; i < 3; ++i)
                append(*bytes, std::array{rows[i][0], rows[i][1], rows[i][2], shift[i]});
        }
    });
}

/// The key of a part's index.
inline GtsBBStatus scene_key(const GtsBBScene* scene, std::int64_t part, std::uint64_t* key) {
    return guarded(__func__, [&] {
        read_parts({&part, 1, 0, GTS_BB_INT64}, 1, scene->parts(), "part");
        *key = reinterpret_cast<std::uintptr_t>(scene->parts().part(part).model.get());
    });
}

inline GtsBBStatus scene_ignored(const GtsBBScene* scene, std::string* bytes) {
    return guarded(__func__, [&] {
        for (const PartPair& pair : scene->parts().ignored()) {
            if (pair[0] < pair[1]) append(*bytes, pair);
        }
    });
}

/// Passes over the ids of parts that were removed.
inline GtsBBStatus scene_skip_ids(GtsBBScene* scene, std::size_t next) {
    return guarded(__func__, [&] { scene->edit([&](Scene& own) { own.skip_ids_below(next); }); });
}

}  // namespace gts_bbox::python
