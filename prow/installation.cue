package prow

_bucket: "example-prow-logs"

// All of Prow, on the service cluster. clusters/service/ adds to it and patches it.
installation: bucket: _bucket
