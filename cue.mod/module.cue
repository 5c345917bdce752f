// With this name, the import "bowsprit.dev/schemas" is the schemas/ folder itself.
module: "bowsprit.dev"
language: version: "v0.12.0"

custom: "bowsprit.dev": format: 3
