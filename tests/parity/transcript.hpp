// Parity is checked by running one script against each library, and comparing all that it saw.
//
// GTS_BBOX_TEST_FROZEN=1 makes the scripts freeze their trees.
// GTS_BBOX_TEST_LAST_BITS names the figures of a GtsRange that this libgts rounds otherwise, as in
// "sum2 stddev". They must then differ somewhere, but only in their last bits.
#pragma once

#include "support/capture.hpp"
#include "support/harness.hpp"
#include "support/libraries.hpp"

namespace gts_bbox::test {

class Transcript {
public:
    explicit Transcript(const Library& library) : api(library) {}

    const Library& api;

    /// Ends the current step, with the criticals it logged.
    void end_step(const char* name);

    void note(double value);
    void note(const void* address) { words_.push_back(reinterpret_cast<std::uintptr_t>(address)); }
    void note(const std::string& text);
    void note(const GtsRange& range);
    /// A leaf is known by its `bounded` and its coordinates, since each library has its own.
    void note_box(const GtsBBox* box);
    /// Whether they overlap. For libgts, a true contact that it loses counts too.
    void note_overlap(GtsBBox* box, GtsTriangle* triangle);
    void note_overlap(GtsBBox* box, GtsSegment* segment);
    void note_and_free(GSList* leaves);
    void note_tree(GNode* tree);

    /// Callbacks that note each call in the transcript being written, then defer to `function`.
    static GtsBBoxDistFunc spying_on(GtsBBoxDistFunc function);

    /// Freezes a tree of ours, if this run is the frozen one.
    void settle(GNode* tree) const;
    /// Must come before any change to a tree or its objects.
    void unsettle(GNode* tree) const;

    using Script = std::function<void(Transcript&)>;
    friend void expect_parity(const Script& script);

private:
    /// A number, and the size of the terms that it was rounded from.
    struct Rounded {
        double value;
        double scale;
    };
    struct Step {
        std::string name;
        std::vector<std::uint64_t> words;
        std::vector<Rounded> rounded;
        std::vector<std::string> criticals;
    };

    static std::vector<Step> record(const Library& library, const Script& script);

    LogCapture log_;
    std::vector<std::uint64_t> words_;
    std::vector<Rounded> rounded_;
    std::vector<Step> steps_;
};

void expect_parity(const Transcript::Script& script);

inline GtsBBox* box_at(const GNode* node) {
    return static_cast<GtsBBox*>(node->data);
}

/// A tree over these boxes, whose list is freed.
GNode* tree_over(const Library& api, const std::vector<GtsBBox*>& boxes);

GtsBBox* new_box(const Library& api, const void* bounded, const Box3& box);

}  // namespace gts_bbox::test
