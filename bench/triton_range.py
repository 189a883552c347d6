"""The range job as one fused Triton kernel, for peers.py."""

import triton
import triton.language as tl


@triton.jit  # type: ignore[untyped-decorator]
def count_inside(
    count: tl.tensor,
    seed: tl.tensor,
    growth: tl.tensor,
    deviation: tl.tensor,
    shared: tl.tensor,
    own: tl.tensor,
    lower: tl.tensor,
    upper: tl.tensor,
    steps: tl.constexpr,
    block: tl.constexpr,
) -> None:
    path = tl.program_id(0) * block + tl.arange(0, block)
    a = tl.full((block,), 1, tl.float32)
    b = tl.full((block,), 1, tl.float32)
    # One call of Philox serves two steps.
    for pair in range(steps // 2):
        z0, z1, z2, z3 = tl.randn4x(seed, path * (steps // 2) + pair)
        a *= (growth + deviation * z0) * (growth + deviation * z2)
        b *= (growth + deviation * (shared * z0 + own * z1)) * (growth + deviation * (shared * z2 + own * z3))
    tl.atomic_add(count, tl.sum(((a > lower) & (a < upper) & (b > lower) & (b < upper)).to(tl.int32)))
