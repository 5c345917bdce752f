package aws

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/bowsprit-ci/bowsprit/test/internal/operator"
	"github.com/bowsprit-ci/bowsprit/test/internal/sites"
)

const inModule = "-chdir=generated/aws"

func (s *shell) copyExample() {
	must(s, operator.CopyExample(s.dir))
	must(s, operator.Bowsprit(s.Context(), s.dir, "generate"))
}

// Each fleet passes the module's own test, and a run of ours with the same mock.
func TestModuleIsValidAndPassesItsTests(t *testing.T) {
	for _, fleet := range []string{"example", sites.AutoMode, sites.EveryOption} {
		t.Run(fleet, func(t *testing.T) {
			s := newShell(t)
			if fleet == "example" {
				s.copyExample()
			} else {
				must(t, sites.Make(t.Context(), s.dir, fleet))
			}
			s.mustTofu(inModule, "fmt", "-check", "-diff")
			file := filepath.Join(s.dir, "generated", "aws", "fleet.tftest.hcl")
			own, err := os.ReadFile(file)
			must(t, err)
			ours, err := os.ReadFile(filepath.Join("testdata", fleet+".tftest.hcl"))
			must(t, err)
			must(t, os.WriteFile(file, append(own, ours...), 0o600))
			s.mustTofu(inModule, "validate")
			if output := s.mustTofu(inModule, "test"); !strings.Contains(output, "2 passed, 0 failed") {
				t.Error(output)
			}
		})
	}
}

func TestSitesOwnTerraformCanCallTheModule(t *testing.T) {
	s := newShell(t)
	must(t, sites.Make(t.Context(), s.dir, sites.Istio))
	must(t, os.WriteFile(filepath.Join(s.dir, "main.tf"), []byte(`
provider "aws" { alias = "ci" }
module "prow" {
  source    = "./generated/aws"
  count     = 1
  providers = { aws = aws.ci }
}
output "jobs" { value = module.prow[0].role_arns["bowsprit-prow-jobs"] }
`), 0o600))
	s.mustTofu("get")
	s.mustTofu("validate")
}
