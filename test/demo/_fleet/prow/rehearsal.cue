package prow

rehearsal: required: true
