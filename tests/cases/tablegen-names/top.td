include "base.td"
include "ops.td"
