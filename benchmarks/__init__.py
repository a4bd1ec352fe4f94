"""Time rparity beside R and other peers: `python -m benchmarks`. See docs/performance.md."""

import os

# Every side runs the BLAS kernel that its library picks for the processor, as after a plain install.
# OpenBLAS reads these when it loads, so they go before NumPy is imported.
for _override in ("OPENBLAS_CORETYPE", "OPENBLAS_L2_SIZE"):
    os.environ.pop(_override, None)
