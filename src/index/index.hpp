// The objects behind the API's handles.
#pragma once

#include <atomic>

#include "index/call.hpp"
#include "index/error.hpp"
#include "index/input.hpp"
#include "mechanism/mechanism.hpp"
#include "scene/scene.hpp"

namespace gts_bbox {

/// Marks an object as half changed while it lives. A child that is forked meanwhile sees the mark
/// for good, and so gets errors in place of wrong answers.
class Change {
public:
    explicit Change(std::atomic<bool>& is_changing) : is_changing_(is_changing) {
        is_changing = true;
    }
    Change(const Change&) = delete;
    Change& operator=(const Change&) = delete;
    ~Change() { is_changing_ = false; }

    static void require_none(const std::atomic<bool>& is_changing, const char* what) {
        if (is_changing.load(std::memory_order_relaxed))
            fail(GTS_BB_ERROR_ARGUMENT,
                 "the %s is being changed, or was when this process was forked", what);
    }

private:
    std::atomic<bool>& is_changing_;
};

/// An object that is edited under a `Change`.
template <class Object>
class Editable {
public:
    /// `name` is for messages.
    template <class... Arguments>
    explicit Editable(const char* name, Arguments... arguments)
        : object_(std::move(arguments)...), name_(name) {}

    [[nodiscard]] bool is_changing() const { return is_changing_; }
    [[nodiscard]] const Object& get() const {
        Change::require_none(is_changing_, name_);
        return object_;
    }

    template <class Edit>
    void edit(Edit edit) {
        Change::require_none(is_changing_, name_);
        const Change change(is_changing_);
        edit(object_);
    }

private:
    Object object_;
    const char* name_;
    std::atomic<bool> is_changing_ = false;
};

}  // namespace gts_bbox

struct GtsBBIndex {
public:
    /// Fails the call if the input is bad. `elements` is null if the corners are consecutive.
    static std::unique_ptr<GtsBBIndex> make(gts_bbox::Shape shape, const GtsBBArray* coordinates,
                                            const GtsBBArray* elements, const GtsBBOptions* options,
                                            gts_bbox::Rule rule = gts_bbox::Rule::automatic);

    explicit GtsBBIndex(std::shared_ptr<gts_bbox::Model> model)
        : model_(std::move(model)), count_(model_->bvh().size) {}

    /// Changes nothing if it fails.
    void refit(const GtsBBArray* coordinates, const GtsBBOptions* options);

    [[nodiscard]] const gts_bbox::Model& model() const {
        gts_bbox::Change::require_none(is_changing_, "index");
        return *model_;
    }
    /// For a scene to keep.
    [[nodiscard]] std::shared_ptr<const gts_bbox::Model> shared_model() const {
        return {model_, &model()};
    }
    /// The model, for a query that needs triangles. `name` is the argument to blame otherwise.
    [[nodiscard]] const gts_bbox::Model& mesh(const char* name = "index") const {
        if (bvh().shape != gts_bbox::Shape::triangle) reject_kind(name);
        return *model_;
    }

    [[nodiscard]] const gts_bbox::Bvh& bvh() const { return model().bvh(); }
    [[nodiscard]] const gts_bbox::Bvh& triangles() const { return mesh().bvh(); }
    [[nodiscard]] const gts_bbox::Solid& solid() const { return mesh().solid(); }
    [[nodiscard]] const gts_bbox::Surface& surface() const { return mesh().surface(); }
    /// Null unless the call takes its signs from normals.
    [[nodiscard]] const gts_bbox::NormalSign* normals_for(const gts_bbox::Call& call) const {
        return call.options().sign == GTS_BB_SIGN_NORMAL ? &mesh().normal_sign() : nullptr;
    }

    [[nodiscard]] std::size_t count() const { return count_; }
    [[nodiscard]] std::size_t bytes() const {
        return is_changing_ ? 0 : sizeof *this + model_->bytes();
    }

private:
    [[noreturn]] void reject_kind(const char* name) const;

    std::shared_ptr<gts_bbox::Model> model_;
    std::size_t count_;
    std::atomic<bool> is_changing_ = false;
};

struct GtsBBScene : gts_bbox::Editable<gts_bbox::Scene> {
    GtsBBScene() : Editable("scene") {}

    [[nodiscard]] const gts_bbox::Scene& parts() const { return get(); }
    [[nodiscard]] std::size_t count() const { return is_changing() ? 0 : get().size(); }
    [[nodiscard]] std::size_t bytes() const { return is_changing() ? 0 : get().bytes(); }
};

struct GtsBBMechanism : gts_bbox::Editable<gts_bbox::Mechanism> {
    explicit GtsBBMechanism(std::vector<gts_bbox::Link> links)
        : Editable("mechanism", std::move(links)),
          count(get().size()),
          joint_count(get().coordinate_count()) {}

    const std::size_t count;
    const std::size_t joint_count;
};
