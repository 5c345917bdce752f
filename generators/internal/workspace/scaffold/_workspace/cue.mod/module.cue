module: "fleet.example"
language: version: "v0.12.0"

// The workspace's format, by which a later bowsprit knows how to read it.
custom: "bowsprit.dev": format: 3
