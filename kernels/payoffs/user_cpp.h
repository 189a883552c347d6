/* On a GPU a payoff file is compiled as C++, inside the namespace user_file, where its names hide the
 * compiler's own. This joins its functions to the kernel, and defines what src/user/translate.c writes. */
#ifndef GPUMC_USER_CPP_H
#define GPUMC_USER_CPP_H

#include "kernels/payoffs/user_math.h"

template <class T> struct user_identity {
    typedef T type;
};
template <class T> using user_type = typename user_identity<T>::type;

template <class T> constexpr void user_assign(T &target, const user_type<T> &value) {
    target = value;
}

template <class T, int length>
constexpr void user_assign(T (&target)[length], const user_type<T[length]> &value) {
    for (int i = 0; i < length; i++)
        user_assign(target[i], value[i]);
}

/* Converts to any struct, whose members are zero but for those that `assign_members` sets. */
template <class F> struct user_initializer {
    F assign_members;
    template <class T> constexpr operator T() const {
        T target{};
        assign_members(target);
        return target;
    }
};

template <class F> constexpr user_initializer<F> user_initialize(F assign_members) {
    return {assign_members};
}

#define USER_FORWARD(type, name, signature, arguments)                                                       \
    namespace user_file {                                                                                    \
    GPU_PLAIN_FUNCTION type own_##name signature;                                                            \
    }                                                                                                        \
    GPU_PLAIN_FUNCTION type name signature {                                                                 \
        return user_file::own_##name arguments;                                                              \
    }

USER_FORWARD(state, user_begin, (parameters p), (p))
USER_FORWARD(real, on_date, (parameters p, state *s, fixing now), (p, s, now))
USER_FORWARD(real, at_maturity, (parameters p, state *s), (p, s))
#if WALK != WALK_TO_END
USER_FORWARD(real, on_exercise, (parameters p, state *s, fixing now), (p, s, now))
#endif
#define user_begin own_user_begin
#define on_date own_on_date
#define at_maturity own_at_maturity
#define on_exercise own_on_exercise

#endif
