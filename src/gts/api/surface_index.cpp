// The bridge from a GtsSurface to the index API.
#include "gts/compat/faces.hpp"
#include "index/error.hpp"
#include "index/index.hpp"

using namespace gts_bbox;

GtsBBStatus gts_bb_index_new_surface(GtsSurface* surface, const GtsBBOptions* options,
                                     GtsBBIndex** index, GtsFace*** faces) {
    return guarded(G_STRFUNC, [&] {
        if (faces != nullptr) *faces = nullptr;
        GtsBBIndex*& result = cleared_output(index, "index");
        const Faces all(&required(surface, "surface"));

        Buffer<Triangle> corners(all.size());
        for_each_triangle(all, [&](std::size_t id, const GtsTriangle* face) {
            corners[id] = oriented_corners(face);
        });
        const GtsBBArray vertices{corners.begin(), 3 * all.size(), 0, GTS_BB_DOUBLE};
        auto built = GtsBBIndex::make(Shape::triangle, &vertices, nullptr, options);

        if (faces != nullptr && !all.empty()) {
            *faces = g_try_new(GtsFace*, all.size());
            if (*faces == nullptr) throw std::bad_alloc();
            for (std::size_t id = 0; id < all.size(); ++id)
                (*faces)[id] = static_cast<GtsFace*>(all[id]);
        }
        result = built.release();
    });
}
