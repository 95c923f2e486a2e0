"""deskbell, a phone receptionist in a box. docs/architecture.md is the map."""

import os

# Our matrices are small, and BLAS's idle threads spin on the cores that the models need. It reads this
# when numpy is first imported.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
# Or onnxruntime makes a device id, and reports to Microsoft.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"
