// Package terraform renders the OpenTofu and Terraform module. Its HCL, in module/, is the same for every fleet. All that
// comes from the CUE is in one JSON file which the HCL decodes, so no text of a user's is ever read as an expression.
package terraform

import (
	"embed"
	"fmt"
	"path"

	"github.com/bowsprit-ci/bowsprit/generators/internal/base/paths"
	"github.com/bowsprit-ci/bowsprit/generators/internal/fleet"
	"github.com/bowsprit-ci/bowsprit/generators/internal/output"
	"github.com/bowsprit-ci/bowsprit/generators/internal/render/encode"
)

//go:embed module/*
var module embed.FS

// Files takes a fleet that has an account and a home.
func Files(model *fleet.Fleet) []encode.File {
	files := []encode.File{encode.JSON(paths.ModuleData, Of(model))}
	add := func(name string, text []byte) {
		files = append(files, encode.File{Path: path.Join(paths.Module, name), Encode: func() ([]byte, error) {
			return append([]byte(output.YAMLMark+". Do not edit.\n\n"), text...), nil
		}})
	}
	entries, _ := module.ReadDir("module") // They are embedded.
	for _, entry := range entries {
		text, _ := module.ReadFile("module/" + entry.Name())
		add(entry.Name(), text)
	}
	add(".gitignore", []byte(ignored))
	if !model.AWS.AsChild {
		add("root.tf", root(model.AWS))
	}
	return files
}

// A plan holds a copy of the state.
const ignored = `.terraform/
*.tfstate*
*.tfvars*
*.tfplan
tfplan
crash*.log
`

// root has the only settings that cannot be data. The schemas allow none of HCL's special characters in them.
func root(account *fleet.AWS) []byte {
	text := []byte(`provider "aws" {
  region              = local.fleet.region
  allowed_account_ids = [local.fleet.account]
}
`)
	if account.State == nil {
		return text
	}
	return fmt.Appendf(text, `
terraform {
  backend "s3" {
    bucket       = %q
    region       = %q
    key          = %q
    encrypt      = true
    use_lockfile = true
  }
}
`, account.State.Bucket, account.State.Region, account.Name+".tfstate")
}
