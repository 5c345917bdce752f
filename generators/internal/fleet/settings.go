package fleet

import (
	"github.com/bowsprit-ci/bowsprit/generators/internal/base/paths"
	"github.com/bowsprit-ci/bowsprit/internal/base/diag"
	"github.com/bowsprit-ci/bowsprit/internal/base/tree"
)

func (b *builder) addSettings(pkg *tree.Node) {
	shapes().settings.Check(pkg, b.findings.About(diag.Subject{}))
	b.fleet.Partial = isUnreadable(pkg) || pkg.Get("config").Broken()
	section := func(key string) *tree.Node {
		if n := pkg.Get(key); n.Is(tree.Map) {
			return n
		}
		return &tree.Node{Kind: tree.Map, Key: key, Pos: diag.Pos{File: paths.Prow}}
	}
	b.fleet.Config, b.fleet.Plugins = section("config"), section("plugins")
	b.fleet.WrittenConfig, b.fleet.WrittenPlugins = b.fleet.Config, b.fleet.Plugins
	b.fleet.OwnersFormat = OwnersFormat(orDefault(pkg, shapes().settings, "ownersFormat").Text)
}
