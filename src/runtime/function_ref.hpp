#pragma once

#include <concepts>

namespace gts_bbox {

template <class Signature>
class FunctionRef;

/// A borrowed callable, for parameters: two pointers, and no allocation.
template <class Result, class... Arguments>
class FunctionRef<Result(Arguments...)> {
public:
    template <std::invocable<Arguments...> Callable>
    FunctionRef(const Callable& callable)
        : callable_(&callable), call_([](const void* erased, Arguments... arguments) -> Result {
              return (*static_cast<const Callable*>(erased))(arguments...);
          }) {}

    Result operator()(Arguments... arguments) const { return call_(callable_, arguments...); }

private:
    const void* callable_;
    Result (*call_)(const void*, Arguments...);
};

}  // namespace gts_bbox
